// Package shape checks a tree strictly against the form it should have, which it can read from a
// Go type. Unlike a decoder it finds every mistake, and knows the line of each.
package shape

import (
	"maps"
	"slices"

	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Shape is the form that a value should have. The zero Shape accepts anything.
type Shape struct {
	// Kinds are the kinds of node allowed, and Want says so in words.
	Kinds []tree.Kind
	Want  string
	// Fields are the only keys that a map may have; when nil, it may have any.
	Fields map[string]*Shape
	// Required are the keys that a map must have.
	Required []string
	// Advice explains keys that people reasonably try but that do not belong here.
	Advice map[string]string
	// Elem is the shape of a list's items, or of the values of a map without Fields.
	Elem *Shape
	// Either holds alternatives, told apart by their Kinds.
	Either []*Shape
	// Rule returns what is wrong with a value of the right kind, if anything.
	Rule func(*tree.Node) error
	// Default is the value when none is given, or nil.
	Default *tree.Node
}

// The plain shapes.
var (
	Any    = &Shape{}
	Bool   = &Shape{Kinds: []tree.Kind{tree.Bool}, Want: "true or false"}
	String = &Shape{Kinds: []tree.Kind{tree.String}, Want: "a string"}
	Number = &Shape{Kinds: []tree.Kind{tree.Number}, Want: "a number"}
)

// Fields maps a struct's keys to their shapes.
type Fields = map[string]*Shape

// Struct is a map with the given keys and no others.
func Struct(fields Fields, required ...string) *Shape {
	return &Shape{Kinds: []tree.Kind{tree.Map}, Want: "a struct", Fields: fields, Required: required}
}

// MapOf is a map with any keys.
func MapOf(elem *Shape) *Shape {
	return &Shape{Kinds: []tree.Kind{tree.Map}, Want: "a struct of name: value", Elem: elem}
}

// ListOf is a list.
func ListOf(elem *Shape) *Shape {
	return &Shape{Kinds: []tree.Kind{tree.List}, Want: "a list", Elem: elem}
}

// Either accepts any of the alternatives, which must differ in kind.
func Either(want string, alternatives ...*Shape) *Shape {
	s := &Shape{Want: want, Either: alternatives}
	for _, a := range alternatives {
		s.Kinds = append(s.Kinds, a.Kinds...)
	}
	return s
}

// Text is a string that must pass a test.
func Text(test func(string) error) *Shape {
	return String.Where(func(n *tree.Node) error { return test(n.Text) })
}

// Where returns a copy with a rule.
func (s *Shape) Where(rule func(*tree.Node) error) *Shape {
	c := *s
	c.Rule = rule
	return &c
}

// And returns a copy with a further rule, for the values that pass its own.
func (s *Shape) And(rule func(*tree.Node) error) *Shape {
	if s.Rule == nil {
		return s.Where(rule)
	}
	return s.Where(func(n *tree.Node) error {
		if err := s.Rule(n); err != nil {
			return err
		}
		return rule(n)
	})
}

// Wanting returns a copy that describes itself in other words.
func (s *Shape) Wanting(want string) *Shape {
	c := *s
	c.Want = want
	return &c
}

// Requiring returns a copy of a struct that must have the keys.
func (s *Shape) Requiring(keys ...string) *Shape {
	c := *s
	c.Required = keys
	return &c
}

// With returns a copy of a struct with fields added or replaced.
func (s *Shape) With(fields Fields) *Shape {
	c := *s
	c.Fields = maps.Clone(s.Fields)
	maps.Copy(c.Fields, fields)
	return &c
}

// Refusing returns a copy of a struct without the keys, each with advice on what to write instead.
func (s *Shape) Refusing(advice map[string]string) *Shape {
	c := s.With(nil)
	c.Advice = maps.Clone(advice)
	maps.Copy(c.Advice, s.Advice)
	for key := range advice {
		delete(c.Fields, key)
	}
	return c
}

// Names returns a struct's keys, sorted.
func (s *Shape) Names() []string { return slices.Sorted(maps.Keys(s.Fields)) }
