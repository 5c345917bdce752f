package compose

import (
	"slices"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Defaults reach jobs that are yet to be written, so they get only what is harmless to inherit
// unawares. Privileges, credentials and triggers go to templates, which a job asks for.
var harmless = [][]string{
	{"repo"}, {"cluster"}, {"decorate"}, {"path_alias"}, {"clone_uri"}, {"image"}, {"imagePullPolicy"}, {"size"},
	{"decoration_config", "timeout"}, {"decoration_config", "grace_period"},
}

// usualFields returns defaults for the group's jobs, or nil.
func (g *group) usualFields() *tree.Node {
	defaults := tree.NewMap("")
	for _, keys := range harmless {
		if field := g.usual(g.units, keys); field != nil {
			defaults = overlaid(defaults, tree.Under(field, keys...))
			continue
		}
		for _, kind := range job.Kinds {
			ofKind := slices.DeleteFunc(slices.Clone(g.units), func(u *unit) bool { return u.kind != kind })
			if field := g.usual(ofKind, keys); field != nil {
				defaults = overlaid(defaults, tree.NewMap(string(kind), tree.Under(field, keys...)))
			}
		}
	}
	if len(defaults.Children) == 0 {
		return nil
	}
	return defaults
}

// usual returns the value that two thirds of the jobs give a field, if all of them set it and it is not
// inherited. It returns null for an inherited field that none of them wants.
func (g *group) usual(units []*unit, keys []string) *tree.Node {
	if len(units) < 2 {
		return nil
	}
	var values []*tree.Node
	for _, u := range units {
		if value := u.fields.Get(keys...); value != nil {
			values = append(values, value)
		}
	}
	inherited := g.Defaults[units[0].kind].Get(keys...)
	if len(values) == 0 && inherited != nil {
		return &tree.Node{Kind: tree.Null}
	}
	same := majority(values, tree.Equal)
	if len(values) < len(units) || 3*len(same) < 2*len(units) || tree.Equal(same[0], inherited) {
		return nil
	}
	isTrustedCluster := keys[0] == "cluster" && slices.ContainsFunc(units, func(u *unit) bool {
		return u.cells[0].job.Trusted && tree.Equal(u.fields.Get(keys...), same[0])
	})
	if isTrustedCluster {
		return nil
	}
	return withUsualComments(same)
}

// majority returns the values that are alike, if they are more than half (Boyer and Moore's vote).
func majority(values []*tree.Node, alike func(a, b *tree.Node) bool) []*tree.Node {
	var candidate *tree.Node
	lead := 0
	for _, v := range values {
		switch {
		case lead == 0:
			candidate, lead = v, 1
		case alike(candidate, v):
			lead++
		default:
			lead--
		}
	}
	most := slices.DeleteFunc(slices.Clone(values), func(v *tree.Node) bool { return !alike(candidate, v) })
	if 2*len(most) <= len(values) {
		return nil
	}
	return most
}

// withUsualComments returns one of some equal values. It has comments only if most have the same.
func withUsualComments(values []*tree.Node) *tree.Node {
	if usual := majority(values, func(a, b *tree.Node) bool { return slices.Equal(tree.CommentsIn(a), tree.CommentsIn(b)) }); usual != nil {
		return usual[0]
	}
	return values[0].Uncommented()
}

// overlaid returns a struct with one more field, which it merges with a struct of that name. Unlike job.Merge it keeps nulls.
func overlaid(into, field *tree.Node) *tree.Node {
	if present := into.Get(field.Key); present.Is(tree.Map) && field.Kind == tree.Map {
		for _, child := range field.Children {
			present = overlaid(present, child)
		}
		field = present
	}
	into = into.Without()
	into.Set(field)
	return into
}
