package schema

import (
	"strconv"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/literal"
	"cuelang.org/go/cue/parser"
	"cuelang.org/go/cue/token"

	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

func (r *reader) addAttribute(t *Type, attribute *ast.Attribute) {
	name, body := attribute.Split()
	parsed, err := parser.ParseExpr(attribute.Pos().String(), "["+ofThisBuild.Replace(body)+"]")
	if err != nil || body == "" {
		r.failf(attribute, "an attribute takes CUE values, with commas between them")
		return
	}
	arguments := r.literal(parsed).Children
	last := arguments[len(arguments)-1]
	switch name {
	case "default":
		t.Default = last
	case "check":
		t.Checks = append(t.Checks, last.Text)
	case "also":
		t.Also = last.Text
	case "want":
		t.Want = last.Text
	case "message":
		t.Message = last.Text
	case "goType":
		t.GoName = last.Text
	case "refuse":
		for _, key := range arguments[:len(arguments)-1] {
			t.refuse(map[string]string{key.Text: last.Text})
		}
	default:
		r.failf(attribute, "no attribute is called %s; schemas/common.cue lists them", name)
	}
}

// literal reads plain data. A bare word counts as a string.
func (r *reader) literal(expression ast.Expr) *tree.Node {
	switch e := expression.(type) {
	case *ast.Ident:
		return tree.NewString("", e.Name)
	case *ast.UnaryExpr:
		if e.Op == token.SUB {
			return &tree.Node{Kind: tree.Number, Text: "-" + r.literal(e.X).Text}
		}
	case *ast.BasicLit:
		if text, err := literal.Unquote(e.Value); err == nil {
			return tree.NewString("", text)
		}
		if number, err := strconv.Atoi(strings.ReplaceAll(e.Value, "_", "")); err == nil {
			return &tree.Node{Kind: tree.Number, Text: strconv.Itoa(number)}
		}
		if e.Kind == token.TRUE || e.Kind == token.FALSE {
			return &tree.Node{Kind: tree.Bool, Text: e.Value}
		}
	case *ast.ListLit:
		list := tree.NewList("")
		for _, item := range e.Elts {
			list.Children = append(list.Children, r.literal(item))
		}
		return list
	case *ast.StructLit:
		fields := tree.NewMap("")
		for _, declaration := range e.Elts {
			if field, ok := declaration.(*ast.Field); ok {
				name, _, _ := ast.LabelName(field.Label)
				fields.Set(r.literal(field.Value).As(name))
			}
		}
		return fields
	}
	r.failf(expression, "write a string, a whole number, true, false, or a list or struct of those")
	return &tree.Node{Kind: tree.Invalid}
}
