// Package tree holds plain data with what a Go map loses: field order, source positions and comments.
package tree

import (
	"slices"
	"strconv"

	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

// Kind is the type of a Node.
type Kind uint8

// The kinds. Invalid stands for a value whose error has been reported already.
const (
	Null Kind = iota
	Bool
	Number
	String
	List
	Map
	Invalid
	// Expression is CUE to be written as it is. Only package cuetext reads it.
	Expression
)

// Node is a value, and the key it has in its parent if that is a Map. Trees share nodes, so a
// node that came from elsewhere is copied before it is changed. Readers accept a nil Node.
type Node struct {
	Kind     Kind
	OneLine  bool // asks for a list to be written as [a, b]
	Key      string
	Text     string // a scalar: the string itself, or a number or bool as JSON writes it
	Children []*Node
	Pos      diag.Pos
	Comments []string // lines, without their marker
}

// NewString returns a string under a key.
func NewString(key, text string) *Node { return &Node{Kind: String, Key: key, Text: text} }

// NewBool returns a bool under a key.
func NewBool(key string, value bool) *Node {
	return &Node{Kind: Bool, Key: key, Text: strconv.FormatBool(value)}
}

// NewInt returns a whole number under a key.
func NewInt(key string, value int) *Node {
	return &Node{Kind: Number, Key: key, Text: strconv.Itoa(value)}
}

// Under returns value below a chain of structs, the outermost of which has the first key.
func Under(value *Node, keys ...string) *Node {
	value = value.As(keys[len(keys)-1])
	for _, key := range slices.Backward(keys[:len(keys)-1]) {
		value = NewMap(key, value)
	}
	return value
}

// NewMap returns a map of the fields that are not nil.
func NewMap(key string, fields ...*Node) *Node {
	return &Node{Kind: Map, Key: key, Children: withoutNil(fields)}
}

// NewList returns a list of the items that are not nil.
func NewList(key string, items ...*Node) *Node {
	return &Node{Kind: List, Key: key, Children: withoutNil(items)}
}

func withoutNil(nodes []*Node) []*Node {
	return slices.DeleteFunc(slices.Clone(nodes), func(n *Node) bool { return n == nil })
}

// Is reports whether n exists and has the kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// Get follows keys down through maps, and returns nil if one is missing.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		i := n.index(key)
		if i < 0 {
			return nil
		}
		n = n.Children[i]
	}
	return n
}

func (n *Node) index(key string) int {
	if !n.Is(Map) {
		return -1
	}
	return slices.IndexFunc(n.Children, func(c *Node) bool { return c.Key == key })
}

// Each returns the fields or items.
func (n *Node) Each() []*Node {
	if n == nil {
		return nil
	}
	return n.Children
}

// Keys returns a map's keys in order.
func (n *Node) Keys() []string {
	keys := make([]string, len(n.Each()))
	for i, c := range n.Each() {
		keys[i] = c.Key
	}
	return keys
}

// Value returns a scalar's text, or "".
func (n *Node) Value() string {
	if n == nil {
		return ""
	}
	return n.Text
}

// True reports whether n is the bool true.
func (n *Node) True() bool { return n.Is(Bool) && n.Text == "true" }

// As returns a copy under another key.
func (n *Node) As(key string) *Node {
	if n == nil {
		return nil
	}
	c := *n
	c.Key = key
	return &c
}

// Clone returns a copy that shares no nodes.
func (n *Node) Clone() *Node {
	c := *n
	c.Children = make([]*Node, len(n.Children))
	for i, child := range n.Children {
		c.Children[i] = child.Clone()
	}
	return &c
}

// Holding returns a node with n's key, position and comments, and other contents.
func (n *Node) Holding(kind Kind, children ...*Node) *Node {
	return &Node{Kind: kind, Key: n.Key, Pos: n.Pos, Comments: n.Comments, Children: withoutNil(children)}
}

// Without returns a copy of a map that lacks the keys.
func (n *Node) Without(keys ...string) *Node {
	if n == nil {
		return nil
	}
	c := n.Holding(n.Kind, n.Children...)
	c.Delete(keys...)
	return c
}

// Set replaces the field that has the same key, or appends it. A nil field is ignored.
func (n *Node) Set(field *Node) {
	if field == nil {
		return
	}
	if i := n.index(field.Key); i >= 0 {
		n.Children[i] = field
	} else {
		n.Children = append(n.Children, field)
	}
}

// Delete removes fields.
func (n *Node) Delete(keys ...string) {
	n.Children = slices.DeleteFunc(n.Children, func(c *Node) bool { return slices.Contains(keys, c.Key) })
}

// Walk visits n and everything below it, parents first.
func (n *Node) Walk(visit func(*Node)) {
	if n == nil {
		return
	}
	visit(n)
	for _, c := range n.Children {
		c.Walk(visit)
	}
}

// Broken reports whether anything in the tree is Invalid.
func (n *Node) Broken() bool {
	return n.Is(Invalid) || slices.ContainsFunc(n.Each(), (*Node).Broken)
}
