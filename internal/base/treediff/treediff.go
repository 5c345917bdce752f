// Package treediff lists the fields in which two trees differ. It names them so that one edit reads
// the same in every tree that it reaches: list items go by name or value, not by position.
package treediff

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Change is one difference. Before is nil for what is added, and After for what is removed.
type Change struct {
	Field         string
	Before, After *tree.Node
}

// Compare returns no changes exactly when the trees hold the same data. The order of a map's fields
// does not count, nor how a Kubernetes quantity is spelt.
func Compare(before, after *tree.Node) []Change {
	var d differ
	d.compare("", before, after)
	return d.changes
}

type differ struct{ changes []Change }

func (d *differ) add(field string, before, after *tree.Node) {
	d.changes = append(d.changes, Change{field, before, after})
}

func (d *differ) compare(field string, before, after *tree.Node) {
	switch {
	case tree.Equal(before, after), sameQuantity(field, before, after):
	case both(tree.Map, before, after):
		for _, key := range slices.Compact(slices.Sorted(slices.Values(append(before.Keys(), after.Keys()...)))) {
			d.compare(strings.TrimPrefix(field+"."+tree.Path{tree.Key(key)}.String(), "."), before.Get(key), after.Get(key))
		}
	case both(tree.List, before, after):
		d.compareLists(field, before.Each(), after.Each())
	default:
		d.add(field, before, after)
	}
}

// both takes a missing value for an empty one, so that a list's first item is added like any other.
func both(kind tree.Kind, a, b *tree.Node) bool {
	return (a == nil || a.Kind == kind) && (b == nil || b.Kind == kind) && len(a.Each())+len(b.Each()) > 0
}

func sameQuantity(field string, before, after *tree.Node) bool {
	if !before.Is(tree.String) || !after.Is(tree.String) {
		return false
	}
	sized := strings.Contains(field, "resources.") && (strings.Contains(field, ".requests.") || strings.Contains(field, ".limits."))
	if !sized && !slices.Contains([]string{"sizeLimit", "divisor", "default_memory_request"}, after.Key) {
		return false
	}
	a, errA := resource.ParseQuantity(before.Text)
	b, errB := resource.ParseQuantity(after.Text)
	return errA == nil && errB == nil && a.Cmp(b) == 0
}

// Canonical returns JSON that is the same for trees that are equal.
func Canonical(n *tree.Node) string {
	if len(n.Each()) > 0 {
		n = n.Clone()
		n.Walk(func(n *tree.Node) {
			if n.Kind == tree.Map {
				slices.SortFunc(n.Children, func(a, b *tree.Node) int { return strings.Compare(a.Key, b.Key) })
			}
		})
	}
	return string(n.JSON())
}
