package edit

import (
	"path"
	"slices"
	"sort"

	"cuelang.org/go/cue/ast"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// isComputed reports whether a job would still be there without its plain declarations.
func (d *Draft) isComputed(j *fleet.Job) (bool, error) {
	pieces, err := d.piecesAt(j.Scope.Dir, keysOf(j)...)
	if err != nil || len(pieces) == 0 {
		return true, err
	}
	loops, err := d.loopsOf(j)
	return len(loops) > 0, err
}

// loopsOf returns the comprehensions that declare a job, or some of its fields.
func (d *Draft) loopsOf(j *fleet.Job) (loops []*ast.Comprehension, _ error) {
	pieces, err := d.piecesAt(j.Scope.Dir, keysOf(j)...)
	if err != nil {
		return nil, err
	}
	unwritten := slices.DeleteFunc(slices.Clone(j.Own.Children), func(field *tree.Node) bool { return len(piecesIn(pieces, field.Key)) > 0 })
	if len(pieces) == 0 {
		unwritten = append(unwritten, j.Own)
	}
	for _, n := range unwritten {
		if path.Dir(n.Pos.File) != j.Scope.Dir {
			continue
		}
		s, err := d.open(n.Pos.File)
		if err != nil {
			return nil, err
		}
		around, _ := loopsAround(s.syntax.Decls, string(j.Kind), s.offsetOf(n.Pos))
		loops = append(loops, around...)
	}
	return loops, nil
}

// loopsAround goes down to the job at an offset, through the field of its section. Within that field, section is empty.
func loopsAround(declarations []ast.Decl, section string, offset int) (loops []*ast.Comprehension, isJob bool) {
	i := sort.Search(len(declarations), func(i int) bool { return declarations[i].End().Offset() > offset })
	if i == len(declarations) {
		return nil, false
	}
	switch declaration := declarations[i].(type) {
	case *ast.Comprehension:
		if body := literalOf(declaration.Value); body != nil {
			if inner, isJob := loopsAround(body.Elts, section, offset); isJob {
				return append(inner, declaration), true
			}
		}
	case *ast.Field:
		if _, isPattern := declaration.Label.(*ast.ListLit); section == "" {
			return nil, !isPattern
		}
		if name, _, _ := ast.LabelName(declaration.Label); name == section && literalOf(declaration.Value) != nil {
			return loopsAround(literalOf(declaration.Value).Elts, "", offset)
		}
	}
	return nil, false
}

// loopItem is an item of a list, or a field of a struct, that a comprehension goes over.
type loopItem struct {
	in *source
	ast.Node
}

// itemsBehind returns the items that the jobs' loops go over, and that hold a string which is wanted.
func (d *Draft) itemsBehind(jobs []*fleet.Job, wanted func(string) bool) (items []loopItem, _ error) {
	seen := map[ast.Node]bool{}
	for _, j := range jobs {
		loops, err := d.loopsOf(j)
		if err != nil {
			return nil, err
		}
		for _, loop := range loops {
			if seen[loop] {
				continue
			}
			seen[loop] = true
			visible, err := d.visibleFrom(j.Scope.Dir)
			if err != nil {
				return nil, err
			}
			for _, item := range visible.itemsOf(loop) {
				if !seen[item] && holdsString(item, wanted) {
					seen[item] = true
					items = append(items, loopItem{d.opened[item.Pos().Filename()], item})
				}
			}
		}
	}
	return items, nil
}

func (v variables) itemsOf(loop *ast.Comprehension) (items []ast.Node) {
	for _, clause := range loop.Clauses {
		each, ok := clause.(*ast.ForClause)
		if !ok {
			continue
		}
		for _, value := range v.resolve(each.Source, map[ast.Expr]bool{}) {
			switch value := value.(type) {
			case *ast.ListLit:
				for _, item := range value.Elts {
					items = append(items, item)
				}
			case *ast.StructLit:
				// Without braces, the struct would have no text left.
				for _, field := range plainFields(value.Elts) {
					if value.Lbrace.IsValid() {
						items = append(items, field)
					}
				}
			}
		}
	}
	return items
}

func holdsString(n ast.Node, wanted func(string) bool) (holds bool) {
	ast.Walk(n, func(n ast.Node) bool {
		if text, ok := stringIn(n); ok && wanted(text) {
			holds = true
		}
		return !holds
	}, nil)
	return holds
}
