package compose

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/cuetext"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

const (
	// A job stays out of a loop if its override would be more than this share of it.
	largestOverride = 0.25
	mostColumns     = 4
)

// loop runs over some items of an axis.
type loop struct {
	*axis
	over []string
}

// cell is a job that a unit stands for, and its item in each of the unit's loops.
type cell struct {
	key   string
	job   *Job
	file  *File
	items []string
}

// fold replaces the jobs of each family by the body of a loop, where the first of them stood.
func (g *group) fold(clansOf func([]*unit) []clan) {
	bodies := map[*unit]*unit{}
	for _, c := range clansOf(g.units) {
		c.chooseColumns()
		var made []*unit
		for _, rest := range c.families {
			for len(rest) > 0 {
				var body *unit
				var folded family
				if body, folded, rest = c.foldNewest(rest); c.isWorthALoop(folded) {
					made = append(made, body)
					for _, m := range folded {
						bodies[m.unit] = body
					}
				}
			}
		}
		if len(made) > 0 {
			c.keepUsed(made)
			g.axes = append(g.axes, c.axis)
		}
	}
	var units []*unit
	placed := map[*unit]bool{}
	for _, u := range g.units {
		if u = cmp.Or(bodies[u], u); !placed[u] {
			placed[u] = true
			units = append(units, u)
		}
	}
	g.units = units
}

// isWorthALoop lets in a single job of the newest release, so that adding the next to the list gives it all of them.
func (c clan) isWorthALoop(f family) bool {
	hasOthers := slices.ContainsFunc(c.families, func(other family) bool { return len(other) > 1 })
	return len(f) > 1 || c.isOfBranches() && f[0].item == c.newest() && hasOthers
}

// foldNewest makes a body of the newest member, and returns the members that it can stand for, and the rest.
func (a *axis) foldNewest(f family) (body *unit, folded, rest family) {
	newest := f[len(f)-1]
	body = &unit{kind: newest.kind, repo: newest.repo, file: newest.file, group: newest.group, key: a.generalized(newest.key, newest.item)}
	body.fields = a.bestFit(f, f.fields())
	for _, m := range f {
		b := a.bind(m.item)
		differs := float64(length(job.Delta(m.fields.Uncommented(), b.apply(body.fields).As(m.fields.Key))))
		if m != newest && (b.text(body.key) != m.key || differs > largestOverride*float64(length(m.fields.Uncommented()))) {
			rest = append(rest, m)
			continue
		}
		folded = append(folded, m)
		for _, c := range m.cells {
			c.items = append(slices.Clip(c.items), m.item)
			body.cells = append(body.cells, c)
		}
	}
	body.fields = a.bestFit(folded, folded.fields())
	body.loops = append(slices.Clip(newest.loops), loop{a, folded.items()})
	return body, folded, rest
}

func (f family) fields() (all []*tree.Node) {
	for _, m := range f {
		all = append(all, m.fields)
	}
	return all
}

// counterparts returns what stands in each of the values where a child stands in the last.
func counterparts(values []*tree.Node, child int) []*tree.Node {
	last := values[len(values)-1]
	found := make([]*tree.Node, len(values))
	for i, value := range values {
		if last.Kind == tree.Map {
			found[i] = value.Get(last.Children[child].Key)
		} else if len(value.Each()) == len(last.Children) {
			found[i] = value.Children[child]
		}
	}
	return found
}

// bestFit returns the newest member's value, with each text in the form that is right for most members.
func (a *axis) bestFit(f family, values []*tree.Node) *tree.Node {
	newest := values[len(values)-1]
	if len(newest.Children) > 0 {
		fit := newest.Without()
		for i := range fit.Children {
			fit.Children[i] = a.bestFit(f, counterparts(values, i))
		}
		return fit
	}
	general := newest.As(newest.Key)
	if newest.Kind == tree.String || newest.Kind == tree.Expression {
		general.Text = a.generalized(newest.Text, f[len(f)-1].item)
	}
	choices := []*tree.Node{general, newest}
	for _, c := range a.columns {
		coversAll := !slices.ContainsFunc(f, func(m member) bool { return c.values[m.item] == nil })
		if c.key == newest.Key && coversAll && tree.Equal(c.values[f[len(f)-1].item], newest) {
			reference := newest.As(newest.Key)
			reference.Kind, reference.Text = tree.String, cuetext.Variable(a.cell(c))
			choices = append(choices, reference)
		}
	}
	if len(choices) == 2 && general.Text == newest.Text {
		return newest
	}
	return slices.MaxFunc(choices, func(x, y *tree.Node) int { return cmp.Compare(a.fits(x, f, values), a.fits(y, f, values)) })
}

func (a *axis) fits(choice *tree.Node, f family, values []*tree.Node) (count int) {
	for i, m := range f {
		if tree.Equal(a.bind(m.item).apply(choice), values[i]) {
			count++
		}
	}
	return count
}

// chooseColumns finds the fields that vary with the item in the same way in several families.
func (c clan) chooseColumns() {
	var candidates ordered[string, *column]
	for _, f := range c.families {
		c.findVarying(f, f.fields(), func(found *column) {
			signature := found.key
			for _, item := range c.items {
				signature += "\n" + found.values[item].Value()
			}
			candidates.add(signature, found)
		})
	}
	slices.SortStableFunc(candidates.keys, func(a, b string) int {
		return cmp.Compare(len(candidates.values[b])*len(candidates.values[b][0].values), len(candidates.values[a])*len(candidates.values[a][0].values))
	})
	for _, signature := range candidates.keys {
		found := candidates.values[signature][0]
		recurs := len(candidates.values[signature]) > 1 || len(c.families) == 1
		if known := slices.IndexFunc(c.columns, found.agreesWith); known >= 0 {
			maps.Copy(c.columns[known].values, found.values)
		} else if recurs && len(c.columns) < mostColumns {
			found.name = paths.Unique(cmp.Or(strings.TrimLeft(identifier(found.key), "0123456789"), "value"), "", func(name string) bool {
				return cuetext.Label(name) != name || slices.ContainsFunc(c.columns, func(other *column) bool { return other.name == name })
			})
			c.columns = append(c.columns, found)
		}
	}
}

func (c *column) agreesWith(other *column) bool {
	shared := 0
	for item, value := range c.values {
		if other.values[item] != nil && !tree.Equal(value, other.values[item]) {
			return false
		} else if other.values[item] != nil {
			shared++
		}
	}
	return c.key == other.key && shared > 1
}

// findVarying passes over what only the trunk has differently: a new release should not have to state that.
func (a *axis) findVarying(f family, values []*tree.Node, report func(*column)) {
	newest := values[len(values)-1]
	for i := range newest.Children {
		a.findVarying(f, counterparts(values, i), report)
	}
	isNoCell := func(v *tree.Node) bool {
		return v == nil || v.Text == "" || cuetext.HasVariable(v.Text) || strings.Contains(v.Text, "\n")
	}
	if newest.Key == "" || slices.ContainsFunc(values, isNoCell) {
		return
	}
	first := slices.IndexFunc(f, func(m member) bool { return !isTrunk(m.item) })
	bare := &axis{variable: a.variable, prefix: a.prefix}
	if releases := f[first:]; bare.fits(bare.bestFit(releases, values[first:]), releases, values[first:]) < len(releases) {
		found := &column{key: newest.Key, values: map[string]*tree.Node{}}
		for i, m := range f {
			found.values[m.item] = values[i]
		}
		report(found)
	}
}

// keepUsed drops the items and columns that no loop needs.
func (a *axis) keepUsed(bodies []*unit) {
	items, variables := map[string]bool{}, map[string]bool{}
	for _, body := range bodies {
		body.noteVariables(variables)
		for _, item := range body.loops[len(body.loops)-1].over {
			items[item] = true
		}
	}
	a.items = slices.DeleteFunc(a.items, func(item string) bool { return !items[item] })
	a.columns = slices.DeleteFunc(a.columns, func(c *column) bool { return !variables[a.cell(c)] })
}

func (u *unit) noteVariables(used map[string]bool) {
	note := func(text string) {
		cuetext.Rewrite(text, nil, func(name string) string {
			used[name] = true
			return ""
		})
	}
	note(u.key)
	u.fields.Walk(func(n *tree.Node) { note(n.Text) })
}

func (u *unit) usesReservedName() (found bool) {
	u.fields.Walk(func(n *tree.Node) { found = found || slices.Contains(reserved, n.Key) })
	return found
}

// header is the same for the units that can stand in the same loops.
func (u *unit) header() (text string) {
	for _, l := range u.loops {
		text += fmt.Sprintf("%p%q", l.axis, l.over)
	}
	return text
}

// override returns what a job has that the body does not give it, or nil.
func (u *unit) override(c cell) *tree.Node {
	made := u.fields
	for i, l := range u.loops {
		made = l.bind(c.items[i]).apply(made)
	}
	override := job.Delta(c.job.Fields.Uncommented(), made)
	if len(override.Children) == 0 {
		return nil
	}
	return override
}
