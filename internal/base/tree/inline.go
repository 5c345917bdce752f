package tree

import (
	"strconv"
	"strings"
)

// Inline writes the data on one line, as CUE would.
func (n *Node) Inline() string {
	var parts []string
	for _, child := range n.Children {
		if n.Kind == Map {
			parts = append(parts, Path{Key(child.Key)}.String()+": "+child.Inline())
		} else {
			parts = append(parts, child.Inline())
		}
	}
	switch n.Kind {
	case Map:
		return "{" + strings.Join(parts, ", ") + "}"
	case List:
		return "[" + strings.Join(parts, ", ") + "]"
	case String:
		return strconv.Quote(n.Text)
	}
	return string(n.JSON())
}
