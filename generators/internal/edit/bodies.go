package edit

import (
	"slices"

	"cuelang.org/go/cue/ast"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// RestateBody takes all the jobs of one comprehension's body, and for each what Restate takes. It makes in
// that body the changes that they have in common, if it can. The rest is left for Restate.
func (d *Draft) RestateBody(jobs []*fleet.Job, wants []*tree.Node) error {
	var was, want []*tree.Node
	for i, j := range jobs {
		was, want = append(was, j.Own), append(want, restated(j.Own, j.Inherited(), wants[i]))
	}
	at := jobs[0].Pos
	s, err := d.open(at.File)
	if err != nil {
		return err
	}
	var body []piece
	ast.Walk(s.syntax, func(n ast.Node) bool {
		if field, ok := n.(*ast.Field); ok && field.Pos().Line() == int(at.Line) && field.Pos().Column() == int(at.Column) {
			body = append(body, piece{s, field})
		}
		return n.Pos().Line() <= int(at.Line) && body == nil
	}, nil)
	var steps assignment
	if steps.plan(body, was[0], withCommonChanges(was, want)) {
		for _, step := range steps {
			step()
		}
	}
	return nil
}

// withCommonChanges returns the first of was, changed only where all were alike and all are to be alike.
func withCommonChanges(was, want []*tree.Node) *tree.Node {
	alike := func(values []*tree.Node) bool {
		return !slices.ContainsFunc(values, func(v *tree.Node) bool { return !job.Same(v, values[0]) })
	}
	if alike(was) && alike(want) {
		return want[0]
	}
	if !was[0].Is(tree.Map) || !want[0].Is(tree.Map) || job.IsOrdered(was[0].Key) {
		return was[0]
	}
	fieldsOf := func(structs []*tree.Node, key string) (fields []*tree.Node) {
		for _, s := range structs {
			fields = append(fields, s.Get(key))
		}
		return fields
	}
	changed := was[0].Holding(tree.Map)
	for _, key := range slices.Concat(was[0].Keys(), want[0].Keys()) {
		changed.Set(withCommonChanges(fieldsOf(was, key), fieldsOf(want, key)))
	}
	return changed
}
