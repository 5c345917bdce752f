package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
	"github.com/bowsprit-ci/bowsprit/internal/base/treediff"
)

// subject is a job or setting with its changes.
type subject struct {
	name    string
	changes []treediff.Change
}

// group is some changes, and all that they are made to.
type group struct{ names, lines []string }

// groupChanges has each change once, together with the others that reach the same subjects. The widest come first.
func groupChanges(subjects []subject) []*group {
	type reach struct {
		lines    []string
		subjects []int
	}
	var reaches []*reach
	byText := map[string]*reach{}
	for i, s := range subjects {
		times := map[string]int{} // an argument can be added twice
		for _, change := range s.changes {
			lines := changeLines(change)
			text := strings.Join(lines, "\n")
			times[text]++
			text += strconv.Itoa(times[text])
			if byText[text] == nil {
				byText[text] = &reach{lines: lines}
				reaches = append(reaches, byText[text])
			}
			byText[text].subjects = append(byText[text].subjects, i)
		}
	}
	var groups []*group
	bySubjects := map[string]*group{}
	for _, r := range reaches {
		key := fmt.Sprint(r.subjects)
		if bySubjects[key] == nil {
			g := &group{}
			for _, i := range r.subjects {
				g.names = append(g.names, subjects[i].name)
			}
			bySubjects[key] = g
			groups = append(groups, g)
		}
		bySubjects[key].lines = append(bySubjects[key].lines, r.lines...)
	}
	slices.SortStableFunc(groups, func(a, b *group) int { return cmp.Compare(len(b.names), len(a.names)) })
	return groups
}

func changeLines(c treediff.Change) (lines []string) {
	if c.Before.Is(tree.String) && c.After.Is(tree.String) && strings.Contains(c.Before.Text+c.After.Text, "\n") {
		before, after := differingLines(strings.Split(c.Before.Text, "\n"), strings.Split(c.After.Text, "\n"))
		return slices.Concat([]string{"  " + c.Field + ", in its lines:"}, prefixed("-   | ", before), prefixed("+   | ", after))
	}
	label := ""
	if c.Field != "" {
		label = c.Field + ": "
	}
	if c.Before != nil {
		lines = append(lines, "- "+label+c.Before.Inline())
	}
	if c.After != nil {
		lines = append(lines, "+ "+label+c.After.Inline())
	}
	return lines
}

// differingLines leaves out the lines with which both scripts begin and end.
func differingLines(a, b []string) (before, after []string) {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return a, b
}

// fieldLines writes a field as YAML, as `bowsprit explain` does.
func fieldLines(field *tree.Node) []string {
	text, err := tree.NewMap("", field).YAML()
	if err != nil {
		return []string{field.Key + ": " + field.Inline()}
	}
	return strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")
}
