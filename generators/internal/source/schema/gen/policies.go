package main

import (
	"fmt"
	"go/format"
	"strconv"
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/source/schema"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// policyTypes writes the Go types in which the controllers receive their policies.
func policyTypes() ([]byte, error) {
	text := "// " + notice + "\n\npackage v1alpha1\n\nimport (\n\"k8s.io/apimachinery/pkg/api/resource\"\nmetav1 \"k8s.io/apimachinery/pkg/apis/meta/v1\"\n)\n"
	text += goStruct(schema.Definition("#DrainPolicy"), resolved, "is how the nodes of one group are removed, with every default applied.",
		"// Min is the group's minimum in the workspace. The higher of this and AWS's applies.\nMin int32 `json:\"min\"`\n")
	text += goStruct(schema.Definition("#RevivalPolicy"), layer, "is one layer of settings. What is unset is inherited.", "")
	return format.Source([]byte(text))
}

// style says how a field of a struct is declared: whether it is a pointer, and when JSON leaves it out.
type style func(schema.Field) (pointer bool, omit string)

// resolved is for a policy that has had its defaults applied.
func resolved(field schema.Field) (pointer bool, omit string) {
	if field.Required || field.Type.Default != nil {
		return false, ""
	}
	return field.Type.Elem == nil, ",omitempty"
}

// layer is for a policy in which unset differs from zero, and from an empty list.
func layer(field schema.Field) (pointer bool, omit string) {
	if field.Type.Elem != nil || field.Type.Kind == schema.Struct {
		return false, ",omitzero"
	}
	return true, ",omitempty"
}

// goStruct declares a struct, and then those within it.
func goStruct(t *schema.Type, declare style, doc, firstFields string) string {
	text := "\n" + comment(t.GoName+" "+doc) + "type " + t.GoName + " struct {\n" + firstFields
	nested := ""
	for _, field := range t.Fields {
		name, declared := goName(field.Name), goType(field.Type)
		pointer, omit := declare(field)
		if pointer {
			declared = "*" + declared
		}
		text += fmt.Sprintf("%s%s %s `json:%q`\n", comment(field.Doc), name, declared, field.Name+omit)

		inner := field.Type
		for inner.Elem != nil {
			inner = inner.Elem
		}
		if inner.Kind == schema.Struct {
			nested += goStruct(inner, declare, "is part of "+t.GoName+"."+name+".", "")
		}
	}
	return text + "}\n" + nested
}

func goName(field string) string { return strings.ToUpper(field[:1]) + field[1:] }

func goType(t *schema.Type) string {
	switch {
	case t.GoName != "":
		return t.GoName
	case t.Kind == schema.Bool:
		return "bool"
	case t.Kind == schema.String, t.Kind == schema.Regexp:
		return "string"
	case t.Kind == schema.Int && t.Bits == 0:
		return "int"
	case t.Kind == schema.Int:
		return "int" + strconv.Itoa(t.Bits)
	case t.Kind == schema.Number:
		return "float64"
	case t.Kind == schema.Duration:
		return "metav1.Duration"
	case t.Kind == schema.List:
		return "[]" + goType(t.Elem)
	case t.Kind == schema.Map:
		return "map[string]" + goType(t.Elem)
	}
	panic("a policy's field of this type needs a @goType")
}

func comment(text string) string {
	const width = 110
	lines := []string{"//"}
	for word := range strings.FieldsSeq(text) {
		if len(lines[len(lines)-1])+len(word) > width {
			lines = append(lines, "//")
		}
		lines[len(lines)-1] += " " + word
	}
	return strings.Join(lines, "\n") + "\n"
}

// revivalDefaults writes what the revival controller needs of the schemas. It applies the defaults
// itself, since a job's own policy reaches it as an annotation.
func revivalDefaults() ([]byte, error) {
	fields := ""
	for _, field := range schema.Definition("#RevivalPolicy").Fields {
		if value := field.Type.Default; value != nil {
			fields += goName(field.Name) + ": " + goValue(field.Type, value) + ",\n"
		}
	}
	return format.Source(fmt.Appendf(nil, `// %s

package revivalpolicy

import "github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"

// MostRevivals bounds each budget.
const MostRevivals = %d

// Defaults is the layer below the fleet's.
var Defaults = v1alpha1.RevivalPolicy{
%s}
`, notice, *schema.Definition("#Revivals").Max, fields))
}

func goValue(t *schema.Type, value *tree.Node) string {
	if value.Kind != tree.List {
		return "new(" + string(value.JSON()) + ")"
	}
	items := ""
	for _, item := range value.Children {
		items += string(item.JSON()) + ",\n"
	}
	return goType(t) + "{\n" + items + "}"
}
