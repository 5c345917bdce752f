package schema

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"strconv"
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/shape"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Check is what a @check names. It turns the shape that the CUE gives into the one to use.
type Check func(*shape.Shape) *shape.Shape

// Checks holds them by name.
type Checks map[string]Check

// Rule is a Check for values that have passed all that the CUE says.
func Rule(rule func(*tree.Node) error) Check {
	return func(s *shape.Shape) *shape.Shape { return s.And(rule) }
}

// Text is a Rule for strings.
func Text(test func(string) error) Check {
	return Rule(func(n *tree.Node) error { return test(n.Text) })
}

// Instead is a Check that puts another shape in place of the CUE's. It must be at least as strict,
// unless something else refuses the rest.
func Instead(s *shape.Shape) Check { return func(*shape.Shape) *shape.Shape { return s } }

// With returns these checks and more.
func (c Checks) With(more Checks) Checks {
	all := maps.Clone(c)
	maps.Copy(all, more)
	return all
}

// Shape derives the shape of a definition. It panics on a @check that is not among these.
func (c Checks) Shape(definition string) *shape.Shape { return c.shapeOf(Definition(definition)) }

func (c Checks) shapeOf(t *Type) *shape.Shape {
	s := c.shapeOfKind(t)
	if t.Want != "" {
		s = s.Wanting(t.Want)
	}
	if t.Message != "" {
		s = withMessage(s, t.Message)
	}
	for _, name := range t.Checks {
		if c[name] == nil {
			panic("nothing implements @check(" + name + ")")
		}
		s = c[name](s)
	}
	if len(t.Refused) > 0 {
		s = s.Refusing(t.Refused)
	}
	if t.Default != nil {
		s = s.Defaulting(t.Default)
	}
	return s
}

func (c Checks) shapeOfKind(t *Type) *shape.Shape {
	switch t.Kind {
	case Bool:
		return boolShape(t)
	case Int:
		return intShape(t)
	case Number:
		return shape.Number
	case String:
		return stringShape(t)
	case Duration:
		if t.Shortest != nil {
			return shape.DurationFrom(*t.Shortest)
		}
		return shape.Duration
	case Regexp:
		return shape.Regexp
	case List:
		return shape.ListOf(c.shapeOf(t.Elem))
	case Map:
		if t.Pattern != nil && t.Checks == nil {
			panic("a struct with a pattern for its keys needs a @check that holds them to it")
		}
		return shape.MapOf(c.shapeOf(t.Elem))
	case Struct:
		return c.structShape(t)
	case Either:
		return c.eitherShape(t)
	case Linked:
		return shape.OfType(t.GoType)
	}
	return shape.Any
}

func boolShape(t *Type) *shape.Shape {
	if t.Choices == nil {
		return shape.Bool
	}
	return shape.Bool.Where(func(n *tree.Node) error {
		if n.Text != t.Choices[0] {
			return fmt.Errorf("it can only be %s", t.Choices[0])
		}
		return nil
	})
}

func intShape(t *Type) *shape.Shape {
	unbounded, least, most := shape.Of[int64](), math.MinInt64, math.MaxInt64
	if t.Bits == 32 {
		unbounded, least, most = shape.Of[int32](), math.MinInt32, math.MaxInt32
	}
	if t.Min == nil && t.Max == nil {
		return unbounded
	}
	return shape.Between(*cmp.Or(t.Min, &least), *cmp.Or(t.Max, &most))
}

func stringShape(t *Type) *shape.Shape {
	switch {
	case t.Choices != nil:
		var quoted []string
		for _, choice := range t.Choices {
			quoted = append(quoted, strconv.Quote(choice))
		}
		return shape.Enum(t.Choices...).Wanting(OneOf(quoted))
	case t.Pattern != nil:
		return shape.Matching(t.Pattern, cmp.Or(t.Want, "a string that matches "+t.Pattern.String()))
	}
	return shape.String
}

// OneOf joins words as in "a, b or c".
func OneOf(words []string) string {
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " or " + words[last]
}

func (c Checks) structShape(t *Type) *shape.Shape {
	s := shape.Struct(shape.Fields{})
	for _, field := range t.Fields {
		if field.ForCUE {
			continue
		}
		s.Fields[field.Name] = c.shapeOf(field.Type)
		if field.Required {
			s.Required = append(s.Required, field.Name)
		}
	}
	return s
}

func (c Checks) eitherShape(t *Type) *shape.Shape {
	var alternatives []*shape.Shape
	var wants []string
	for _, alternative := range t.Alternatives {
		s := c.shapeOf(alternative)
		alternatives = append(alternatives, s)
		wants = append(wants, s.Want)
	}
	return shape.Either(OneOf(wants), alternatives...)
}

func withMessage(s *shape.Shape, message string) *shape.Shape {
	return s.Where(func(n *tree.Node) error {
		if s.Rule(n) != nil {
			return errors.New(message)
		}
		return nil
	})
}
