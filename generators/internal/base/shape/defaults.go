package shape

import (
	"cmp"

	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Defaulting returns a copy with a value for when none is given.
func (s *Shape) Defaulting(value *tree.Node) *Shape {
	c := *s
	c.Default = value
	return &c
}

// WithDefaults returns a copy of a value, which has no nulls and may be nil, with the defaults in
// place of what it lacks. A struct's default fills in key by key. A struct that is missing is made
// from its fields' defaults, unless it has a required field.
func (s *Shape) WithDefaults(n *tree.Node) *tree.Node {
	n = over(s.Default, n)
	switch {
	case n == nil && s.Required != nil, n != nil && n.Kind != tree.Map:
		return n
	case s.Fields != nil:
		return s.withFieldDefaults(n)
	case s.Elem != nil && n != nil:
		filled := n.Holding(tree.Map)
		for _, entry := range n.Children {
			filled.Children = append(filled.Children, s.Elem.WithDefaults(entry))
		}
		return filled
	}
	return n
}

func (s *Shape) withFieldDefaults(n *tree.Node) *tree.Node {
	filled := cmp.Or(n.Without(), tree.NewMap(""))
	for _, name := range s.Names() {
		filled.Set(s.Fields[name].WithDefaults(n.Get(name)).As(name))
	}
	if n == nil && len(filled.Children) == 0 {
		return nil
	}
	return filled
}

func over(base, n *tree.Node) *tree.Node {
	if !base.Is(tree.Map) || !n.Is(tree.Map) {
		return cmp.Or(n, base)
	}
	merged := n.Without()
	for _, field := range base.Children {
		merged.Set(over(field, n.Get(field.Key)))
	}
	return merged
}
