package repo

import (
	"cmp"
	"strings"

	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// byTarget is a setting that Tide looks up by repo, and failing that by org.
type byTarget struct {
	field string
	// unset is Tide's default, which a repo must state to drop its org's value.
	unset *tree.Node
	// read returns the layers that Tide consults for a target.
	read func(values *tree.Node, target string) layers
}

func (c *combiner) addBatchSizes(raw, out *tree.Node) {
	c.addByTarget(raw, out, nil, byTarget{"batch_size_limit", &tree.Node{Kind: tree.Number, Text: "0"}, func(values *tree.Node, target string) layers {
		l := layers{stated(values.Get("*")), stated(values.Get(orgOf(target)))}
		if isRepo(target) {
			l[repoLevel] = stated(values.Get(target))
		}
		return l
	}})
}

// An org's merge method may also be a struct by repo, with "*" for the rest, and a repo's a struct by branch.
func (c *combiner) addMergeMethods(raw, out *tree.Node) {
	var nested []string
	for _, org := range raw.Get("tide", "merge_method").Each() {
		for _, repo := range org.Without("*").Keys() {
			nested = append(nested, org.Key+"/"+repo)
		}
	}
	method := func(n *tree.Node) *tree.Node {
		if n.Value() == "" {
			return nil
		}
		return n
	}
	c.addByTarget(raw, out, nested, byTarget{"merge_method", tree.NewString("", "merge"), func(values *tree.Node, target string) (l layers) {
		org, repo, _ := strings.Cut(target, "/")
		if values.Get(org, repo) == nil {
			l[orgLevel] = cmp.Or(method(values.Get(org)), method(values.Get(org, "*")))
		}
		if isRepo(target) {
			l[repoLevel] = cmp.Or(method(values.Get(target)), method(values.Get(org, repo)))
		}
		return l
	}})
}

func (c *combiner) addByTarget(raw, out *tree.Node, named []string, setting byTarget) {
	for _, target := range c.reached(Tide, named) {
		own := c.layers(target, Tide)
		for i, layer := range own {
			// A null tide drops what the folders above say, and leaves prow/ alone.
			if layer.Is(tree.Null) {
				clear(own[:i+1])
			}
		}
		own = own.below(setting.field)
		value := own.with(setting.read(raw.Get("tide", setting.field), target), c.report().Under(Tide).Under(setting.field)).merged()
		present := setting.read(out.Get("tide", setting.field), target).merged()
		if tree.Equal(value, present) {
			continue
		}
		path := []string{"tide", setting.field, target}
		if out.Get(path...).Is(tree.Map) && !isRepo(target) {
			path = append(path, "*")
		}
		put(out, cmp.Or(value, setting.unset), path...)
	}
}
