package main

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/format"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/shape"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/schema"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

const linkedHeader = "// Code generated from the Go types of Prow, Kubernetes and Tekton by `make codegen`. DO NOT EDIT." + `

package schemas

// Each field is a pattern, which CUE evaluates only where the field is set. It would evaluate an
// optional field, and all below it, for every job. The language server does not follow patterns, so
// "if false" repeats the names for it. Beside that, {} keeps the value a struct.
`

// linkedTypes writes the Go types that the schemas refer to as CUE. `cue get go` would not do: here
// every field is optional and may be null, since a job gives only what it does not inherit.
func linkedTypes() ([]byte, error) {
	var roots []reflect.Type
	for _, definition := range schema.Definitions() {
		definition.Walk(func(t *schema.Type) {
			if t.Kind == schema.Linked {
				roots = append(roots, t.GoType)
			}
		})
	}
	structs := schema.Reachable(roots...)
	slices.SortFunc(structs, func(a, b reflect.Type) int { return cmp.Compare(schema.LinkedName(a), schema.LinkedName(b)) })
	text := []byte(linkedHeader)
	for _, t := range structs {
		text = fmt.Appendf(text, "\n// %s.%s\n%s: %s\n", t.PkgPath(), t.Name(), schema.LinkedName(t), cueStruct(t))
	}
	return format.Source(text)
}

func cueStruct(t reflect.Type) string {
	var fields, hints []string
	for _, field := range shape.JSONFields(t) {
		label, fieldType := cueLabel(field.Name), cueType(field.Type)
		fields = append(fields, fmt.Sprintf("[%q]: %s | null\n", field.Name, fieldType))
		if !strings.HasPrefix(fieldType, "_#") {
			fieldType = "_"
		}
		hints = append(hints, label+"?: "+fieldType)
	}
	return "{\n" + strings.Join(fields, "") + "{}, if false {[{" + strings.Join(hints, ", ") + "}][0]}\n}"
}

// A bare label would hide the type or keyword of that name from the fields beside it.
var cueWords = []string{"bool", "number", "string", "null", "true", "false", "if", "for", "let", "in", "package", "import"}

func cueLabel(name string) string {
	if ast.StringLabelNeedsQuoting(name) || slices.Contains(cueWords, name) {
		return strconv.Quote(name)
	}
	return name
}

// cueType follows the shape that bowsprit reads from the same Go type.
func cueType(t reflect.Type) string {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch s := shape.OfType(t); {
	case s == shape.Quantity:
		return "#Quantity"
	case s == shape.Duration:
		return "#Duration"
	case s.Kinds == nil: // A bare _ would be closed along with the struct around it.
		return "{...} | [...] | string | number | bool"
	case s.Fields != nil && t.Name() != "":
		return schema.LinkedName(t)
	case s.Fields != nil:
		return cueStruct(t)
	case s.Kinds[0] == tree.Map:
		return "{[string]: " + cueType(t.Elem()) + " | null}"
	case s.Kinds[0] == tree.List:
		if s.Elem.Kinds == nil {
			return "[...]"
		}
		return "[..." + cueType(t.Elem()) + "]"
	case s.Kinds[0] == tree.Number && reflect.Zero(t).CanFloat():
		return "number"
	case s.Kinds[0] == tree.Number:
		return "int" + strconv.Itoa(t.Bits())
	}
	return t.Kind().String()
}
