package repo

import (
	"cmp"
	"slices"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/shape"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

const (
	fleetLevel = iota
	orgLevel
	repoLevel
)

// layers are one setting at each level. Any may be nil.
type layers [repoLevel + 1]*tree.Node

// below goes down to a field. A null stays, since it drops every field below it.
func (l layers) below(key string) layers {
	for i, layer := range l {
		if !layer.Is(tree.Null) {
			l[i] = layer.Get(key)
		}
	}
	return l
}

// with adds what prow/ says at each level to what the folders say there.
func (l layers) with(raw layers, report diag.Reporter) layers {
	for i := range l {
		l[i] = unite(raw[i], l[i], report)
	}
	return l
}

func (l layers) merged() (merged *tree.Node) {
	for _, layer := range l {
		merged = overlay(merged, layer, replaceList)
	}
	return merged
}

// overlay merges structs by key. Plain values replace, and null drops.
func overlay(base, over *tree.Node, lists func(base, over *tree.Node) *tree.Node) *tree.Node {
	switch {
	case over == nil:
		return base
	case over.Kind == tree.Null:
		return nil
	case over.Kind == tree.List:
		return lists(base, over)
	case over.Kind != tree.Map:
		return over
	}
	merged := over.Holding(tree.Map)
	if base.Is(tree.Map) {
		merged.Children = slices.Clone(base.Children)
	}
	for _, field := range over.Children {
		if value := overlay(base.Get(field.Key), field, lists); value != nil {
			merged.Set(value.As(field.Key))
		} else {
			merged.Delete(field.Key)
		}
	}
	return merged
}

func replaceList(_, over *tree.Node) *tree.Node { return over }

// joinLists takes the later of two equal items, so that findings point at the folder's.
func joinLists(base, over *tree.Node) *tree.Node {
	joined := over.Holding(tree.List, base.Each()...)
	for _, item := range over.Children {
		if i := slices.IndexFunc(joined.Children, func(had *tree.Node) bool { return tree.Equal(had, item) }); i >= 0 {
			joined.Children[i] = item
		} else {
			joined.Children = append(joined.Children, item)
		}
	}
	return joined
}

// unite joins two statements about one level, neither of which goes over the other.
func unite(raw, own *tree.Node, report diag.Reporter) *tree.Node {
	switch {
	case raw == nil || raw.Kind == tree.Null:
		return own
	case own == nil:
		return raw
	case raw.Kind == tree.List && own.Kind == tree.List:
		return joinLists(raw, own)
	case raw.Kind == tree.Map && own.Kind == tree.Map:
		united := raw.Without()
		for _, field := range own.Children {
			united.Set(unite(raw.Get(field.Key), field, report.Under(tree.Path{tree.Key(field.Key)}.String())))
		}
		return united
	case !tree.Equal(raw, own):
		contradict(own, raw, report)
	}
	return raw
}

func contradict(own, raw *tree.Node, report diag.Reporter) {
	report.Errorf(own.Pos, "", "this is %s, but %s makes it %s; remove one of the two", shape.Describe(own), raw.Pos, shape.Describe(raw))
}

// put sets a value below a tree that the caller owns, and makes the structs on the way.
func put(root, value *tree.Node, keys ...string) {
	for _, key := range keys[:len(keys)-1] {
		if !root.Get(key).Is(tree.Map) {
			root.Set(&tree.Node{Kind: tree.Map, Key: key, Pos: value.Pos})
		}
		root = root.Get(key)
	}
	root.Set(value.As(keys[len(keys)-1]).Clone())
}

// stated returns nil for null, which in prow/ means the same as leaving a field out.
func stated(n *tree.Node) *tree.Node {
	if n.Is(tree.Null) {
		return nil
	}
	return n
}

func text(value string, at diag.Pos) *tree.Node {
	return &tree.Node{Kind: tree.String, Text: value, Pos: at}
}

func texts(list *tree.Node) []string {
	var all []string
	for _, item := range list.Each() {
		all = append(all, item.Text)
	}
	return all
}

func find(list *tree.Node, value string) *tree.Node {
	if i := slices.Index(texts(list), value); i >= 0 {
		return list.Children[i]
	}
	return nil
}

// include adds an item to a list of a struct that the caller owns.
func include(owner *tree.Node, key string, item *tree.Node) {
	if list := owner.Get(key); find(list, item.Text) == nil {
		owner.Set(cmp.Or(list, item).Holding(tree.List, append(slices.Clone(list.Each()), item)...).As(key))
	}
}

// remove is the reverse of include. It leaves no empty list.
func remove(owner *tree.Node, key string, unwanted func(string) bool) {
	if list := owner.Get(key); slices.ContainsFunc(texts(list), unwanted) {
		list.Children = slices.DeleteFunc(list.Children, func(item *tree.Node) bool { return unwanted(item.Text) })
		if len(list.Children) == 0 {
			owner.Delete(key)
		}
	}
}

func is(value string) func(string) bool { return func(other string) bool { return other == value } }

// pos is where the nearest layer is written.
func (l layers) pos() diag.Pos { return cmp.Or(l[repoLevel], l[orgLevel], l[fleetLevel]).Pos }
