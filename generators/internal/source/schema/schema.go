// Package schema reads schemas/ as syntax, once, and derives the checks that run on plain data.
// Unifying each job with the schemas would cost ten times the CPU, and give CUE's messages.
package schema

//go:generate go run ./gen ../../../..

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
	"github.com/bowsprit-ci/bowsprit/schemas"
)

// Kind is the sort of value that a Type allows.
type Kind int

// The kinds.
const (
	Any Kind = iota
	Bool
	Int
	Number
	String
	Duration
	Regexp
	List
	Map
	Struct
	Either
	// Linked is a struct of Prow's or Kubernetes's, whose fields come from its Go type.
	Linked
)

// Type is what the schemas say of a value.
type Type struct {
	Kind Kind
	// Name is the definition that it refers to, if any, and Doc that definition's comment.
	Name, Doc string
	// Base is the definition that this one narrows, if any.
	Base     string
	Nullable bool

	// Choices are the only values of a String or Bool.
	Choices []string
	// Pattern is for a String, or for the keys of a Map that are not among its Fields.
	Pattern *regexp.Regexp
	// Bits is 32 or 64 for an Int that states its size.
	Bits     int
	Min, Max *int
	Shortest *time.Duration

	Elem         *Type
	Fields       []Field
	Alternatives []*Type
	GoType       reflect.Type
	// Embeds names the definitions that a Struct has its first Fields from.
	Embeds []string

	Attributes
}

// Field is a field of a Struct.
type Field struct {
	Name, Doc string
	Type      *Type
	Required  bool
	// Embedded means that it comes from one of the Struct's Embeds.
	Embedded bool
	// ForCUE marks a definition, such as #job. It is documented, and never reaches the data.
	ForCUE bool
}

// Attributes are what CUE cannot say. schemas/common.cue explains each.
type Attributes struct {
	Default                     *tree.Node
	Checks                      []string
	Also, Want, Message, GoName string
	Refused                     map[string]string
}

// Field returns the type of a struct's field, or nil.
func (t *Type) Field(name string) *Type {
	if i := slices.IndexFunc(t.Fields, func(f Field) bool { return f.Name == name }); i >= 0 {
		return t.Fields[i].Type
	}
	return nil
}

// FieldNames returns those of a struct, in the order of the schema.
func (t *Type) FieldNames() (names []string) {
	for _, field := range t.Fields {
		names = append(names, field.Name)
	}
	return names
}

// Walk visits t and every type within it, parents first.
func (t *Type) Walk(visit func(*Type)) {
	visit(t)
	for _, field := range t.Fields {
		field.Type.Walk(visit)
	}
	for _, alternative := range t.Alternatives {
		alternative.Walk(visit)
	}
	if t.Elem != nil {
		t.Elem.Walk(visit)
	}
}

// Definitions returns every definition that is written by hand, file by file. The schemas are part
// of the program, so it panics on one that it cannot read.
var Definitions = sync.OnceValue(func() []*Type {
	definitions, err := read(schemas.Files)
	if err != nil {
		panic(err)
	}
	return definitions
})

// Definition returns one by its name, such as "#Cluster".
func Definition(name string) *Type {
	i := slices.IndexFunc(Definitions(), func(t *Type) bool { return t.Name == name })
	if i < 0 {
		panic(fmt.Sprintf("the schemas do not define %s", name))
	}
	return Definitions()[i]
}
