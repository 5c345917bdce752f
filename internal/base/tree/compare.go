package tree

import (
	"regexp"
	"strconv"
)

// Equal compares data, ignoring positions, comments and the order of a map's fields.
func Equal(a, b *Node) bool { return Difference(a, b) == nil }

// Difference returns the path to the first place where the data differ, or nil.
func Difference(a, b *Node) Path {
	switch {
	case a == b:
		return nil
	case a == nil, b == nil, a.Kind != b.Kind, a.Text != b.Text:
		return Path{}
	case a.Kind == List && len(a.Children) != len(b.Children):
		return Path{}
	}
	for i, c := range a.Children {
		if a.Kind == List {
			if below := Difference(c, b.Children[i]); below != nil {
				return append(Path{Index(i)}, below...)
			}
		} else if below := Difference(c, b.Get(c.Key)); below != nil {
			return append(Path{Key(c.Key)}, below...)
		}
	}
	if len(b.Children) > len(a.Children) {
		return Path{Key(b.Without(a.Keys()...).Children[0].Key)}
	}
	return nil
}

// Step is one move down a tree: a map's key, or a list's index if Index is not negative.
type Step struct {
	Key   string
	Index int
}

// Key is the step to a map's field.
func Key(key string) Step { return Step{key, -1} }

// Index is the step to a list's item.
func Index(i int) Step { return Step{Index: i} }

// Path leads from a node to one below it.
type Path []Step

var plainKey = regexp.MustCompile(`^[A-Za-z_][\w-]*$`)

// String writes a path as messages name a field: extra_refs[0].org.
func (p Path) String() string {
	s := ""
	for _, step := range p {
		switch {
		case step.Index >= 0:
			s += "[" + strconv.Itoa(step.Index) + "]"
			continue
		case s != "":
			s += "."
		}
		if plainKey.MatchString(step.Key) {
			s += step.Key
		} else {
			s += strconv.Quote(step.Key)
		}
	}
	return s
}
