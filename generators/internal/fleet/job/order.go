package job

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Fields in the order that a reader wants them: what it is, when it runs, then what it does.
// Those not named go at the star, alphabetically.
var fieldOrder = strings.Fields(`name extends org repo base_ref cluster branches skip_branches always_run
	run_if_changed skip_if_only_changed optional cron interval minimum_interval timeout cpu requests *
	labels annotations extra_refs containerName image command args env size resources securityContext volumeMounts
	containers extraContainers volumes spec presubmits postsubmits periodics`)

var fieldRank = func() map[string]int {
	rank := map[string]int{}
	for i, key := range fieldOrder {
		rank[key] = i - slices.Index(fieldOrder, "*")
	}
	return rank
}()

// InReadingOrder returns a copy with every struct's fields in one fixed order, so that the text
// does not depend on which layer set what. Named lists keep their order, which has meaning.
func InReadingOrder(n *tree.Node) *tree.Node {
	if len(n.Children) == 0 {
		return n
	}
	out := n.Holding(n.Kind, n.Children...)
	for i, child := range out.Children {
		out.Children[i] = InReadingOrder(child)
	}
	if n.Kind == tree.Map && !IsOrdered(n.Key) {
		slices.SortStableFunc(out.Children, func(a, b *tree.Node) int {
			return cmp.Or(cmp.Compare(fieldRank[a.Key], fieldRank[b.Key]), cmp.Compare(a.Key, b.Key))
		})
	}
	return out
}

// IsOrdered reports whether a field is a struct whose order has meaning.
func IsOrdered(key string) bool { return slices.Contains(NamedLists, key) || key == "extraContainers" }
