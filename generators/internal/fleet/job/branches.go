package job

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// BranchFields are the fields that hold branches.
var BranchFields = []string{"branches", "skip_branches"}

func checkBranchName(name string) error {
	// Git forbids most of these in a branch, and nobody uses the rest: the writer meant a pattern.
	if name == "" || strings.ContainsAny(name, `^*?[\~: |()$`) || strings.Contains(name, ".+") {
		return fmt.Errorf("%q does not look like the name of a branch; for a regular expression write {pattern: ...}", name)
	}
	return nil
}

// BranchRegexp returns the expression that Prow needs for an item of branches or skip_branches.
func BranchRegexp(branch *tree.Node) string {
	if branch.Kind == tree.String {
		return exactly(branch.Text)
	}
	return branch.Get("pattern").Value()
}

func exactly(text string) string { return "^" + regexp.QuoteMeta(text) + "$" }

// Branch is the inverse of BranchRegexp: a name where that gives the same expression, else a pattern.
func Branch(expression string) *tree.Node {
	name := strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(expression, "^"), "$"), `\`, "")
	if exactly(name) == expression && checkBranchName(name) == nil {
		return tree.NewString("", name)
	}
	return tree.NewMap("", tree.NewString("pattern", expression))
}

// SkipSibling returns job, changed if need be so that Prow can see that it skips the branches of
// a sibling with the same name or context. Prow decides that by matching skip_branches against the
// text of the sibling's expressions, which fails once names are anchored and escaped. So this also
// skips that text, which no real branch can be called.
func SkipSibling(job, sibling *tree.Node) *tree.Node {
	skip := job.Get("skip_branches")
	if len(skip.Each()) == 0 || len(job.Get("branches").Each()) > 0 {
		return job
	}
	skip = skip.Holding(tree.List, skip.Children...)
	for _, branch := range sibling.Get("branches").Each() {
		text := BranchRegexp(branch)
		skipsByName := branch.Kind == tree.String && matches(skip, branch.Text)
		meant := skipsByName || lists(skip, text)
		if meant && !matches(skip, text) {
			skip.Children = append(skip.Children, tree.NewMap("", tree.NewString("pattern", exactly(text))))
		}
	}
	job = job.Without()
	job.Set(skip)
	return job
}

// BranchAlsoMatched returns a branch that job names and that a pattern of other's matches too, or
// nil. Prow compares the two as text, and so takes them for different branches.
func BranchAlsoMatched(job, other *tree.Node) *tree.Node {
	for _, branch := range job.Get("branches").Each() {
		matchedByPattern := branch.Kind == tree.String && matches(other.Get("branches"), branch.Text) && !lists(other.Get("branches"), BranchRegexp(branch))
		if matchedByPattern && !matches(other.Get("skip_branches"), branch.Text) && !matches(job.Get("skip_branches"), branch.Text) {
			return branch
		}
	}
	return nil
}

func lists(branches *tree.Node, expression string) bool {
	return slices.ContainsFunc(branches.Each(), func(branch *tree.Node) bool { return BranchRegexp(branch) == expression })
}

func matches(branches *tree.Node, text string) bool {
	return slices.ContainsFunc(branches.Each(), func(branch *tree.Node) bool {
		if branch.Kind == tree.String {
			return branch.Text == text
		}
		matched, _ := regexp.MatchString(BranchRegexp(branch), text) // checked when read
		return matched
	})
}
