package yamlsource

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

var yamlError = regexp.MustCompile(`yaml: (?:line (\d+): )?(.*)`)

// SyntaxError turns a YAML parser's error into a finding with a line.
func SyntaxError(name string, data []byte, err error) diag.List {
	at, message := diag.Pos{File: name, Line: 1}, err.Error()
	lines := strings.Split(Normalized(data), "\n")
	lineWith := func(test func(string) bool) int32 { return max(1, 1+int32(slices.IndexFunc(lines, test))) }
	match := yamlError.FindStringSubmatch(message)
	if match != nil {
		message = match[2]
	}
	switch anchor, unknown := strings.CutPrefix(message, "unknown anchor '"); {
	case match != nil && match[1] != "":
		line, _ := strconv.ParseInt(match[1], 10, 32)
		at.Line = int32(line)
	case unknown:
		anchor, _, _ = strings.Cut(anchor, "'")
		at.Line = lineWith(func(line string) bool { return strings.Contains(line, "*"+anchor) })
	case strings.Contains(message, "UTF-8"), strings.Contains(message, "control characters"):
		at.Line = lineWith(func(line string) bool { return !utf8.ValidString(line) || strings.ContainsFunc(line, isControl) })
		message += "; save the file as UTF-8 text"
	}
	near := lines[min(max(int(at.Line)-2, 0), len(lines)):min(int(at.Line)+1, len(lines))]
	for _, habit := range habits {
		if slices.ContainsFunc(near, habit.line.MatchString) {
			message += "; " + habit.advice
		}
	}
	var findings diag.List
	findings.Errorf(at, "malformed YAML: %s", message)
	return findings
}

// habits are causes that the parser's message does not name.
var habits = []struct {
	line   *regexp.Regexp
	advice string
}{
	{regexp.MustCompile(`^ *\t`), "YAML is indented with spaces, not tabs"},
	{regexp.MustCompile("\u00a0"), "a space here is a no-break space"},
	{regexp.MustCompile("^```"), "remove the Markdown fence"},
}

func isControl(r rune) bool { return r < ' ' && r != '\t' || r >= 0x7f && r < 0xa0 }
