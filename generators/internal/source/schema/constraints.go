package schema

import (
	"regexp"
	"strconv"
	"time"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/token"

	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

var builtInTypes = map[string]struct {
	kind Kind
	bits int
}{
	"_": {kind: Any}, "bool": {kind: Bool}, "number": {kind: Number}, "string": {kind: String},
	"int": {kind: Int}, "int32": {Int, 32}, "int64": {Int, 64},
	"time.Duration": {kind: Duration}, "regexp.Valid": {kind: Regexp},
}

var lengths = map[string]time.Duration{"0": 0, "time.Second": time.Second, "time.Minute": time.Minute, "time.Hour": time.Hour}

// constrain narrows t by an expression.
func (r *reader) constrain(t *Type, expression ast.Expr) {
	if builtIn, ok := builtInTypes[nameOf(expression)]; ok {
		t.Kind, t.Bits = builtIn.kind, builtIn.bits
		return
	}
	switch e := expression.(type) {
	case *ast.Ident:
		r.constrainByDefinition(t, e)
	case *ast.Alias:
		r.constrain(t, e.Expr)
	case *ast.StructLit:
		r.constrainByStruct(t, e)
	case *ast.CallExpr:
		r.constrainByCall(t, e)
	case *ast.ListLit:
		r.constrainByList(t, e)
	case *ast.BasicLit:
		r.constrainByLiteral(t, e)
	case *ast.UnaryExpr:
		r.constrainByBound(t, e)
	case *ast.BinaryExpr:
		r.constrainByBoth(t, e)
	default:
		r.failf(e, "bowsprit cannot derive a check from this")
	}
}

// nameOf returns an identifier, a package's member or a literal as it is written, and otherwise "".
func nameOf(expression ast.Node) string {
	switch e := expression.(type) {
	case *ast.Ident:
		return e.Name
	case *ast.BasicLit:
		return e.Value
	case *ast.SelectorExpr:
		return nameOf(e.X) + "." + nameOf(e.Sel)
	}
	return ""
}

// constrainByCall reads `matchIf(null, _, TYPE)`, which is another way to write `TYPE | null`.
func (r *reader) constrainByCall(t *Type, call *ast.CallExpr) {
	if nameOf(call.Fun) != "matchIf" || len(call.Args) != 3 || nameOf(call.Args[0]) != "null" || nameOf(call.Args[1]) != "_" {
		r.failf(call, "bowsprit cannot derive a check from this")
		return
	}
	r.constrain(t, call.Args[2])
	t.Nullable = true
}

func (r *reader) constrainByList(t *Type, list *ast.ListLit) {
	var rest *ast.Ellipsis
	if len(list.Elts) == 1 {
		rest, _ = list.Elts[0].(*ast.Ellipsis)
	}
	if rest == nil || rest.Type == nil {
		r.failf(list, "write a list as [...TYPE]")
		return
	}
	t.Kind, t.Elem = List, &Type{}
	r.constrain(t.Elem, rest.Type)
}

func (r *reader) constrainByLiteral(t *Type, literal *ast.BasicLit) {
	switch value := r.literal(literal); value.Kind {
	case tree.String:
		t.Kind, t.Choices = String, []string{value.Text}
	case tree.Bool:
		t.Kind, t.Choices = Bool, []string{value.Text}
	default:
		r.failf(literal, "only strings, true and false can be choices; give a number bounds")
	}
}

func (r *reader) constrainByBound(t *Type, bound *ast.UnaryExpr) {
	if bound.Op == token.MUL {
		r.failf(bound, "write a default as @default(VALUE)")
		return
	}
	operand := r.literal(bound.X).Text
	number, notANumber := strconv.Atoi(operand)
	switch {
	case bound.Op == token.MAT && t.Pattern == nil:
		pattern, err := regexp.Compile(operand)
		if err != nil {
			r.failf(bound, "%v", err)
		}
		t.Kind, t.Pattern = String, pattern
	case bound.Op == token.GEQ && t.Kind == Int && notANumber == nil:
		t.Min = &number
	case bound.Op == token.LEQ && t.Kind == Int && notANumber == nil:
		t.Max = &number
	default:
		r.failf(bound, "bowsprit knows one =~ for a string, and >= and <= after int")
	}
}

// constrainLength reads `time.ParseDuration(D) & >=LENGTH`.
func (r *reader) constrainLength(t *Type, expression ast.Expr) {
	if both, ok := expression.(*ast.BinaryExpr); ok {
		if bound, ok := both.Y.(*ast.UnaryExpr); ok && bound.Op == token.GEQ {
			if shortest, ok := lengths[nameOf(bound.X)]; ok {
				t.Shortest = &shortest
				return
			}
		}
	}
	r.failf(expression, "a length can be at least 0, time.Second, time.Minute or time.Hour")
}

func (r *reader) constrainByBoth(t *Type, both *ast.BinaryExpr) {
	switch both.Op {
	case token.AND:
		r.constrain(t, both.X)
		r.constrain(t, both.Y)
	case token.OR:
		r.constrainByAlternatives(t, alternativesOf(both))
	default:
		r.failf(both, "bowsprit cannot derive a check from this")
	}
}

func alternativesOf(expression ast.Expr) []ast.Expr {
	if both, ok := expression.(*ast.BinaryExpr); ok && both.Op == token.OR {
		return append(alternativesOf(both.X), alternativesOf(both.Y)...)
	}
	return []ast.Expr{expression}
}

func (r *reader) constrainByAlternatives(t *Type, expressions []ast.Expr) {
	var alternatives []*Type
	var choices []string
	nullable := false
	for _, expression := range expressions {
		if nameOf(expression) == "null" {
			nullable = true
			continue
		}
		alternative := &Type{}
		r.constrain(alternative, expression)
		alternatives = append(alternatives, alternative)
		if _, isLiteral := expression.(*ast.BasicLit); isLiteral && alternative.Kind == String {
			choices = append(choices, alternative.Choices...)
		}
	}
	switch {
	case len(choices) == len(alternatives):
		t.Kind, t.Choices = String, choices
	case len(alternatives) == 1:
		*t = *alternatives[0]
	default:
		t.Kind, t.Alternatives = Either, alternatives
	}
	t.Nullable = nullable
}
