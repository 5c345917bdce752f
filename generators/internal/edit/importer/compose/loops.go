package compose

import (
	"path"
	"slices"
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/source/cuetext"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// inLoops puts all the clauses on one comprehension, so that nesting adds no indentation.
func inLoops(loops []loop, used map[string]bool, body []*tree.Node) []*tree.Node {
	if loops == nil {
		return body
	}
	var clauses []string
	var lets []*tree.Node
	for _, l := range loops {
		clauses = append(clauses, l.clause())
		lets = append(lets, l.lets(used)...)
	}
	return []*tree.Node{cuetext.Clause(strings.Join(clauses, " "), append(lets, body...)...)}
}

// clause names the items that the loop skips if it has the newest, so that it runs for the next one too.
func (l loop) clause() string {
	variable, item := l.variable, l.variable
	if len(l.columns) > 0 {
		variable, item = l.row, l.row+"."+l.variable
	}
	operator, joiner, named := " == ", " || ", l.over
	if slices.Contains(l.over, l.newest()) {
		operator, joiner = " != ", " && "
		named = slices.DeleteFunc(slices.Clone(l.items), func(item string) bool { return slices.Contains(l.over, item) })
	}
	var conditions []string
	for _, other := range named {
		conditions = append(conditions, item+operator+cuetext.Value(tree.NewString("", other)))
	}
	clause := "for " + variable + " in " + l.name
	if conditions != nil {
		clause += " if " + strings.Join(conditions, joiner)
	}
	return clause
}

// lets declares only the forms in use, as CUE refuses the others.
func (l loop) lets(used map[string]bool) (lets []*tree.Node) {
	forms := l.forms(l.newest())
	for i, f := range forms {
		// The other forms are made from the first.
		isNeeded := used[f.name]
		if i == 0 {
			isNeeded = len(l.columns) > 0 && slices.ContainsFunc(forms, func(f form) bool { return used[f.name] })
		}
		if isNeeded {
			lets = append(lets, cuetext.Clause("let "+f.name+" = "+f.expression))
		}
	}
	return lets
}

// declare names the list after its repo, or after the jobs that run through it.
func (a *axis) declare(names *Names, dir string, users []*unit) *tree.Node {
	subject, noun := path.Base(a.repo), "branches"
	if !a.isOfBranches() {
		before, _, _ := strings.Cut(users[0].key, cuetext.Variable(a.variable)[:len(a.variable)+1])
		last := words(before)
		subject, noun = strings.Join(last[max(0, len(last)-2):], "-"), "versions"
	}
	a.name = names.claimFirst(dir, Hidden, "", []string{
		"_" + identifier(subject, noun), "_" + identifier(users[0].kind.Noun(), subject, noun), "_" + identifier(path.Base(dir), subject, noun),
	})
	list := tree.NewList("")
	for _, item := range a.items {
		entry := tree.NewString("", item)
		if len(a.columns) > 0 {
			entry = tree.NewMap("", entry.As(a.variable))
			for _, c := range a.columns {
				entry.Set(c.values[item].Uncommented().As(c.name))
			}
		}
		list.Children = append(list.Children, entry)
	}
	return cuetext.Hidden(a.name, list)
}
