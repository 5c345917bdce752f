package job

import (
	"slices"

	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Delta returns the least that a job must state so that, merged over what it inherits, it is want.
func Delta(want, inherited *tree.Node) *tree.Node {
	if inherited == nil {
		return want.Without()
	}
	inherited = inherited.Without()
	for _, field := range want.Children {
		if !Says(inherited.Get(field.Key), field) {
			inherited.Delete(Displaced(field)...)
		}
	}
	return deltaFields(want, inherited, func(want, inherited *tree.Node) *tree.Node {
		switch {
		case slices.Contains(NamedLists, want.Key):
			return deltaNamed(want, inherited)
		case want.Key == "extraContainers":
			return deltaFields(want, inherited, Delta)
		}
		return deltaDeep(want, inherited)
	})
}

// Says reports whether inherited holds all that want does: its data, in order, and its comments.
func Says(inherited, want *tree.Node) bool {
	if !tree.Equal(inherited, want) {
		return false
	}
	if IsOrdered(want.Key) && !slices.Equal(inherited.Keys(), want.Keys()) {
		return false
	}
	return len(missingComments(want, inherited)) == 0
}

// missingComments returns the comments in n that none of the others has.
func missingComments(n *tree.Node, others ...*tree.Node) []string {
	comments := tree.CommentsIn(n)
	if len(comments) == 0 {
		return nil
	}
	kept := tree.CommentsIn(others...)
	return slices.DeleteFunc(comments, func(line string) bool { return line == "" || slices.Contains(kept, line) })
}

func deltaDeep(want, inherited *tree.Node) *tree.Node { return deltaFields(want, inherited, deltaDeep) }

func deltaFields(want, inherited *tree.Node, deltaStruct func(want, inherited *tree.Node) *tree.Node) *tree.Node {
	out := want.Holding(tree.Map)
	for _, field := range want.Children {
		base := inherited.Get(field.Key)
		if Says(base, field) {
			continue
		}
		if field.Kind == tree.Map && base.Is(tree.Map) {
			// A struct that differs only by a comment of its own is stated whole, to carry the comment.
			if smaller := deltaStruct(field, base); len(smaller.Children) > 0 {
				field = smaller
			}
		}
		out.Children = append(out.Children, field)
	}
	return withDrops(out, want, inherited)
}

func withDrops(out, want, inherited *tree.Node) *tree.Node {
	for _, field := range inherited.Each() {
		if want.Get(field.Key) == nil {
			out.Children = append(out.Children, &tree.Node{Kind: tree.Null, Key: field.Key})
		}
	}
	return out
}

// deltaNamed leaves out the leading entries that are inherited as they are, if the order survives.
func deltaNamed(want, inherited *tree.Node) *tree.Node {
	leading := 0
	for leading < len(want.Children) && Says(inherited.Get(want.Children[leading].Key), want.Children[leading]) {
		leading++
	}
	for ; ; leading-- {
		out := withDrops(want.Holding(tree.Map, want.Children[leading:]...), want, inherited)
		merged := Merge(tree.NewMap("", inherited), tree.NewMap("", out)).Get(want.Key)
		if leading == 0 || slices.Equal(merged.Keys(), want.Keys()) {
			return out
		}
	}
}

// Same reports whether two values are equal, with their variables and the like in one order.
func Same(a, b *tree.Node) bool { return tree.Equal(a, b) && sameOrder(a, b) }

func sameOrder(a, b *tree.Node) bool {
	for i, child := range a.Each() {
		other := b.Children[i]
		if a.Kind == tree.Map && other.Key != child.Key {
			if IsOrdered(a.Key) {
				return false
			}
			other = b.Get(child.Key)
		}
		if !sameOrder(child, other) {
			return false
		}
	}
	return true
}
