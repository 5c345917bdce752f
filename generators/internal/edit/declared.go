package edit

import (
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/literal"

	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Declared returns the fields that a folder's CUE spells out in the struct at a path, hidden ones too.
// It evaluates nothing: each is a String if it is a plain one, and else an empty Expression.
func (d *Draft) Declared(dir string, keys ...string) (fields []*tree.Node, _ error) {
	add := func(declarations []ast.Decl) {
		for name, field := range plainFields(declarations) {
			n := &tree.Node{Kind: tree.Expression, Key: name, Pos: diag.Pos{File: field.Pos().Filename(), Line: int32(field.Pos().Line())}}
			if value, ok := field.Value.(*ast.BasicLit); ok {
				if text, err := literal.Unquote(value.Value); err == nil {
					n.Kind, n.Text = tree.String, text
				}
			}
			fields = append(fields, n)
		}
	}
	if len(keys) == 0 {
		files, err := d.folder(dir)
		for _, s := range files {
			add(s.syntax.Decls)
		}
		return fields, err
	}
	pieces, err := d.piecesAt(dir, keys...)
	for _, p := range pieces {
		if nested := literalOf(p.Value); nested != nil {
			add(nested.Elts)
		}
	}
	return fields, err
}

// Settle lets Read and Declared see the changes so far.
func (d *Draft) Settle() { d.settle() }

// Extend is Append for declarations that may begin with an import, which goes to the top unless the file has it.
func (d *Draft) Extend(name string, declarations ...*tree.Node) error {
	s, err := d.openOrCreate(name)
	if err != nil {
		return err
	}
	if len(declarations) > 0 && strings.HasPrefix(declarations[0].Text, "import ") {
		isPresent := false
		for spec := range s.syntax.ImportSpecs() {
			isPresent = isPresent || "import "+spec.Path.Value == declarations[0].Text && spec.Name == nil
		}
		if preamble := s.syntax.Preamble(); !isPresent {
			s.insert(preamble[len(preamble)-1].End().Offset(), "\n\n"+declarations[0].Text)
		}
		declarations = declarations[1:]
	}
	return d.Append(name, declarations...)
}
