package edit

import (
	"errors"
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/cuetext"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// ErrComputed means that there is no text to change.
var ErrComputed = errors.New("it is not written out, but comes from a comprehension or another value")

// Assign changes the value at a path in a folder's CUE from was to want, and touches only the text of what
// differs. A nil want removes it. After ErrComputed nothing has changed.
func (d *Draft) Assign(dir string, keys []string, was, want *tree.Node) error {
	pieces, err := d.piecesAt(dir, keys...)
	if err != nil {
		return err
	}
	var steps assignment
	if !steps.plan(pieces, was, want) {
		return ErrComputed
	}
	for _, step := range steps {
		step()
	}
	return nil
}

// assignment is changes to the text, held back until all of them are known to be possible.
type assignment []func()

func (a *assignment) do(step func()) { *a = append(*a, step) }

func (a *assignment) plan(pieces []piece, was, want *tree.Node) (possible bool) {
	if job.Same(was, want) {
		return true
	} else if len(pieces) == 0 {
		return false
	}
	if want != nil {
		first := pieces[0]
		a.do(func() { first.in.comment(first.Field, want.Comments) })
		home := slices.IndexFunc(pieces, func(p piece) bool { return literalOf(p.Value) != nil })
		if home >= 0 && changesByField(was, want) {
			return a.planFields(pieces, pieces[home], was, want)
		}
		a.do(func() { first.in.replaceValue(first.Value, was, first.in.withCommentsOf(first.Field, want)) })
		pieces = pieces[1:]
	}
	for _, p := range pieces {
		a.do(func() { p.in.remove(p.Field) })
	}
	return true
}

// changesByField reports whether one struct can become another without being written afresh. New fields go first.
func changesByField(was, want *tree.Node) bool {
	if !was.Is(tree.Map) || !want.Is(tree.Map) {
		return false
	}
	added := want.Without(was.Keys()...).Keys()
	kept := slices.DeleteFunc(was.Keys(), func(key string) bool { return want.Get(key) == nil })
	keepsOrder := !job.IsOrdered(want.Key) || slices.Equal(slices.Concat(added, kept), want.Keys())
	return keepsOrder && (len(kept) > 0 || len(added) > 0)
}

func (a *assignment) planFields(pieces []piece, home piece, was, want *tree.Node) (possible bool) {
	added := want.Without(was.Keys()...).Children
	// Where the other fields come from a constraint, this struct is all that makes them apply.
	isWritten := func(key string) bool { return len(piecesIn(pieces, key)) > 0 }
	losesAllText := len(added) == 0 && !slices.ContainsFunc(want.Keys(), isWritten)
	// Changes at one offset keep their order, and an inner struct can end where this one does.
	var closing func()
	a.do(func() { closing = home.in.add(literalOf(home.Value), added) })
	for _, field := range was.Children {
		wanted := want.Get(field.Key)
		if !job.Same(field, wanted) && !a.plan(piecesIn(pieces, field.Key), field, wanted) {
			return false
		}
	}
	a.do(func() { closing() })
	if losesAllText {
		a.do(func() { home.in.keepEmpty(literalOf(home.Value)) })
	}
	return true
}

// comment puts above a field those of the lines that are not there yet.
func (s *source) comment(field *ast.Field, lines []string) {
	at := s.startOfLine(field.Pos().Offset())
	for _, line := range tree.CommentsWithout(lines, s.commentsAbove(at)) {
		s.insert(at, s.indentAt(at)+"// "+tree.Printable(line)+"\n")
	}
}

// withCommentsOf gives a struct that is written afresh the comments that stood above its fields.
func (s *source) withCommentsOf(old *ast.Field, want *tree.Node) *tree.Node {
	nested := literalOf(old.Value)
	if nested == nil || want.Kind != tree.Map {
		return want
	}
	want = want.Without()
	for name, field := range plainFields(nested.Elts) {
		if kept := want.Get(name).As(name); kept != nil && field.Pos().Line() != old.Pos().Line() {
			above := s.commentsAbove(s.startOfLine(field.Pos().Offset()))
			kept.Comments = append(above, tree.CommentsWithout(kept.Comments, above)...)
			want.Set(kept)
		}
	}
	return want
}

// add puts fields first in a struct, which it gives braces and lines of its own if it lacks them.
func (s *source) add(into *ast.StructLit, fields []*tree.Node) (closing func()) {
	if len(fields) == 0 {
		return func() {}
	}
	s.kept[into] = true
	start, end := into.Pos().Offset(), into.End().Offset()
	outer := s.indentAt(start)
	indent := outer + "\t"
	spansLines := into.Lbrace.IsValid() && strings.Contains(s.text[start:end], "\n")
	fieldsHaveOwnLines := spansLines && len(into.Elts) > 0 && into.Elts[0].Pos().Line() != into.Lbrace.Line()
	if fieldsHaveOwnLines {
		indent = s.indentAt(into.Elts[0].Pos().Offset())
	}
	var lines string
	for line := range strings.Lines(cuetext.Fields(fields...)) {
		lines += indent + line
	}
	switch {
	case !into.Lbrace.IsValid():
		s.insert(start, "{\n"+lines+indent)
		return func() { s.insert(end, "\n"+outer+"}") }
	case fieldsHaveOwnLines:
		// After any comment on the line of the brace.
		s.insert(start+strings.IndexByte(s.text[start:], '\n')+1, lines)
	case len(into.Elts) == 0:
		s.insert(start+1, "\n"+lines+outer)
	default:
		s.insert(start+1, "\n"+lines+indent)
		return func() { s.insert(end-1, "\n"+outer) }
	}
	return func() {}
}
