package tree

import (
	"slices"
	"strings"
)

// CommentsIn returns every comment in the trees, in order.
func CommentsIn(nodes ...*Node) []string {
	var comments []string
	for _, n := range nodes {
		n.Walk(func(n *Node) { comments = append(comments, n.Comments...) })
	}
	return comments
}

// Uncommented returns a copy without comments.
func (n *Node) Uncommented() *Node {
	if n == nil {
		return nil
	}
	n = n.Clone()
	n.Walk(func(n *Node) { n.Comments = nil })
	return n
}

// CommentsWithout returns the comments that are not among the others, keeping the blank lines between them.
func CommentsWithout(comments, others []string) []string {
	taken := map[string]bool{}
	for _, line := range others {
		taken[line] = line != ""
	}
	rest := slices.Compact(slices.DeleteFunc(slices.Clone(comments), func(line string) bool { return taken[line] }))
	if text := strings.Trim(strings.Join(rest, "\n"), "\n"); text != "" {
		return strings.Split(text, "\n")
	}
	return nil
}
