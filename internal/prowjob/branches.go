package prowjob

import (
	"regexp"
	"strings"
)

// PlainBranches returns the names that a job's branches, or the like, spell out. It leaves out true patterns.
func PlainBranches(expressions []string) (names []string) {
	for _, expression := range expressions {
		name := strings.ReplaceAll(strings.Trim(expression, "^$"), `\`, "")
		if !strings.ContainsAny(name, "*+?()[]{}|") {
			names = append(names, name)
		}
	}
	return names
}

// SiblingSkip returns the entry of skip_branches by which Prow sees that a job skips a sibling's expression,
// or "" if that could match a real branch.
func SiblingSkip(expression string) string {
	if !strings.ContainsAny(expression, `^*?[\`) {
		return ""
	}
	return "^" + regexp.QuoteMeta(expression) + "$"
}
