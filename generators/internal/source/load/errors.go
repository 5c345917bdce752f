package load

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	cueerrors "cuelang.org/go/cue/errors"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// errorf reports on the value being converted.
func (c *converter) errorf(at diag.Pos, format string, args ...any) {
	c.errorAt(c.path, at, fmt.Sprintf(format, args...))
}

func (c *converter) errorAt(path tree.Path, at diag.Pos, message string) {
	var subject diag.Subject
	switch {
	case len(path) < 2:
	case slices.Contains(jobSections, path[0].Key):
		subject, path = diag.Job(path[1].Key), path[2:]
	case path[0].Key == paths.Clusters:
		subject, path = diag.Subject{Kind: "cluster", Name: path[1].Key}, path[2:]
	}
	c.findings.About(subject).Errorf(at, path.String(), "%s", message)
}

// report turns CUE's errors into findings at the user's own lines.
func (c *converter) report(err error, fallback diag.Pos) {
	all := cueerrors.Errors(err)
	if len(all) > 1 && strings.Contains(messageOf(all[0]), "empty disjunction") {
		c.reportDisjunction(all[1:], fallback)
		return
	}
	var previous diag.Pos
	for _, e := range all {
		places := c.placesOf(e)
		if len(places) == 0 {
			places = []diag.Pos{fallback}
		}
		at, message := places[0], messageOf(e)
		switch {
		case len(c.path) == 0 && len(e.Path()) == 0 && syntaxError.MatchString(message):
			// What follows a file's first syntax error is usually its echo.
			if at.File != previous.File {
				c.findings.Errorf(at, "syntax error: %s%s", message, c.syntaxAdvice(at, message))
			}
			previous = at
		case conflict.MatchString(message) && len(places) > 1:
			slices.SortFunc(places, diag.Pos.Compare)
			c.errorAt(c.pathOf(e), places[len(places)-1], fmt.Sprintf(
				"%s: this is also set at %s; CUE merges a folder's files and never overrides, so keep one", message, places[0]))
		default:
			c.errorAt(c.pathOf(e), at, message+adviceOn(message))
		}
	}
}

// reportDisjunction reports the alternative that came closest, which is the one that failed deepest.
func (c *converter) reportDisjunction(causes []cueerrors.Error, at diag.Pos) {
	closeness := func(e cueerrors.Error) int {
		switch message := messageOf(e); {
		case strings.Contains(message, "empty disjunction"):
			return 0
		case strings.Contains(message, "mismatched types"):
			return 2 * len(e.Path())
		}
		return 2*len(e.Path()) + 1
	}
	cause := slices.MaxFunc(causes, func(a, b cueerrors.Error) int { return closeness(a) - closeness(b) })
	if places := c.placesOf(cause); len(places) > 0 {
		at = slices.MaxFunc(places, diag.Pos.Compare) // the field, and not the job around it
	}
	message := messageOf(cause)
	if message != notAllowed {
		message = "this is none of the values that its definition allows; see the schema for what it takes"
	}
	c.errorAt(pathOf(cause), at, message+adviceOn(message))
}

const notAllowed = "field not allowed"

var (
	syntaxError = regexp.MustCompile(`^(expected |missing |illegal |unexpected |unknown escape|unmatched |invalid (char|whitespace|syntax)|non-matching whitespace|found )|not terminated|nesting`)
	conflict    = regexp.MustCompile(`^(conflicting values|incompatible list lengths)`)
	bareHyphen  = regexp.MustCompile(`(?:^|[\s{])([A-Za-z0-9_]+[-./][\w./-]*):`)
	bareUnit    = regexp.MustCompile(`:\s*(\d[\d.]*(?:m|h|s|GB|MB|[hm]\d+[ms]))\b`)
)

func adviceOn(message string) string {
	switch {
	case strings.HasPrefix(message, "reference ") && strings.HasSuffix(message, "not found"):
		return "; put it in quotes if it is text, or define it"
	case message == notAllowed:
		return "; check its spelling against the definition that it is unified with"
	case strings.HasPrefix(message, "imported and not used"):
		return "; remove the import"
	}
	return ""
}

// syntaxAdvice knows the habits that people bring from YAML and the shell.
func (c *converter) syntaxAdvice(at diag.Pos, message string) string {
	data, _ := os.ReadFile(filepath.Join(c.root, at.File)) // the advice is optional
	lines := strings.Split(string(data), "\n")
	if at.Line < 1 || int(at.Line) > len(lines) {
		return ""
	}
	line := lines[at.Line-1]
	switch {
	case strings.Contains(message, "escape"):
		return `; double the backslash, or use a raw string: #"..."#`
	case strings.HasPrefix(strings.TrimSpace(line), "# "):
		return "; comments start with //"
	case strings.ContainsAny(line, "“”‘’"):
		return "; the line has curly quotes"
	case strings.Contains(message, "EOF"):
		return "; a bracket above is not closed"
	}
	for _, bare := range []*regexp.Regexp{bareHyphen, bareUnit} {
		if match := bare.FindStringSubmatch(line); match != nil {
			return fmt.Sprintf("; write %q in quotes", match[1])
		}
	}
	return ""
}

// messageOf returns an error's text with its causes, but without its path and position.
func messageOf(err error) string {
	var parts []string
	for ; err != nil; err = errors.Unwrap(err) {
		cueErr, ok := err.(cueerrors.Error) //nolint:errorlint // each layer is read in turn
		if !ok {
			parts = append(parts, err.Error())
			break
		}
		if format, args := cueErr.Msg(); format != "" {
			parts = append(parts, fmt.Sprintf(format, args...))
		}
	}
	return strings.Join(slices.Compact(parts), ": ")
}

func (c *converter) placesOf(e cueerrors.Error) []diag.Pos {
	var places []diag.Pos
	for _, p := range cueerrors.Positions(e) {
		if at := c.pos(p); isUsers(at) {
			places = append(places, at)
		}
	}
	return places
}

// pathOf prefers the converter's own path, which is empty for errors found before evaluation.
func (c *converter) pathOf(e cueerrors.Error) tree.Path {
	if len(c.path) > 0 {
		return c.path
	}
	return pathOf(e)
}

func pathOf(e cueerrors.Error) tree.Path {
	var path tree.Path
	for _, key := range e.Path() {
		path = append(path, tree.Key(strings.Trim(key, `"`)))
	}
	return path
}
