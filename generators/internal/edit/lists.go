package edit

import (
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/cuetext"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// replaceValue changes a plain list item by item, which keeps the comments in it.
func (s *source) replaceValue(old ast.Expr, was, value *tree.Node) {
	list, isList := old.(*ast.ListLit)
	hasPlainItems := isList && len(list.Elts) > 0 && len(list.Elts) == len(was.Each()) && !slices.ContainsFunc(list.Elts, isComputedItem)
	wantsItems := value.Kind == tree.List && len(value.Children) > 0
	if !hasPlainItems || !wantsItems {
		s.replace(old, cuetext.Value(value))
		return
	}
	if len(list.Elts) == len(value.Children) {
		for i, item := range list.Elts {
			if !job.Same(was.Children[i], value.Children[i]) {
				s.replace(item, cuetext.Item(value.Children[i]))
			}
		}
		return
	}
	// What is not wanted next goes, and the rest is added at the end.
	wanted := value.Children
	for i, item := range list.Elts {
		if len(wanted) > 0 && job.Same(was.Children[i], wanted[0]) {
			wanted = wanted[1:]
		} else {
			s.cut(item)
		}
	}
	s.addItems(list, wanted)
}

func (s *source) addItems(list *ast.ListLit, items []*tree.Node) {
	last := list.Elts[len(list.Elts)-1]
	end := list.Rbrack.Offset()
	if len(items) == 0 {
		return
	}
	between := s.text[last.End().Offset():end]
	if !strings.HasPrefix(strings.TrimSpace(between), ",") && !s.replaced[last] {
		s.insert(last.End().Offset(), ",")
	}
	for i, item := range items {
		if strings.Contains(between, "\n") {
			s.insert(s.startOfLine(end), s.indentAt(last.Pos().Offset())+cuetext.Item(item)+",\n")
		} else if i == 0 {
			s.insert(end, " "+cuetext.Item(item))
		} else {
			s.insert(end, ", "+cuetext.Item(item))
		}
	}
}

func isComputedItem(item ast.Expr) bool {
	switch item.(type) {
	case *ast.Comprehension, *ast.Ellipsis:
		return true
	}
	return false
}
