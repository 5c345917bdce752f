// Package envorder orders a container's variables. Kubernetes expands $(NAME) only if NAME came earlier.
package envorder

import (
	"slices"
	"strings"

	"k8s.io/kubernetes/third_party/forked/golang/expansion"

	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Uses returns the names that the kubelet would look up in a value.
func Uses(value string) (names []string) {
	if strings.Contains(value, "$(") {
		expansion.Expand(value, func(name string) string {
			names = append(names, name)
			return ""
		})
	}
	return names
}

// Sorted takes a struct of variables. It moves each ahead of an earlier one that uses it, if mayPass allows that.
func Sorted(env *tree.Node, mayPass func(used, user *tree.Node) bool) *tree.Node {
	ordered := env.Holding(tree.Map)
	seen := make([]bool, len(env.Children))
	var place func(i int)
	place = func(i int) {
		if seen[i] {
			return
		}
		seen[i] = true
		user := env.Children[i]
		for _, name := range Uses(user.Text + user.Get("value").Value()) {
			used := slices.IndexFunc(env.Children, func(v *tree.Node) bool { return v.Key == name })
			if used >= 0 && (used <= i || mayPass(env.Children[used], user)) {
				place(used)
			}
		}
		ordered.Children = append(ordered.Children, user)
	}
	for i := range env.Children {
		place(i)
	}
	return ordered
}
