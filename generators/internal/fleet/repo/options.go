package repo

import (
	"cmp"
	"slices"

	"sigs.k8s.io/prow/pkg/plugins"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/shape"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// optionHome is where plugins.yaml keeps a plugin's options: in a list whose entries name their
// repos, or in a struct by repo. Prow takes the nearest entry whole, so each must be complete.
type optionHome struct {
	plugin, field string
	shape         *shape.Shape
}

var optionHomes = []optionHome{
	{"trigger", "triggers", shape.Of[plugins.Trigger]()},
	{"lgtm", "lgtm", shape.Of[plugins.Lgtm]()},
	{"approve", "approve", shape.Of[plugins.Approve]()},
	{"welcome", "welcome", shape.Of[plugins.Welcome]()},
	{"invalidcommitmsg", "invalid_commit_msg", shape.Of[plugins.InvalidCommitMsg]()},
	{"dco", "dco", shape.Of[plugins.Dco]()},
}

func (h optionHome) isList() bool { return h.shape.Fields["repos"] != nil }

func (h optionHome) targets(file *tree.Node) []string {
	if !h.isList() {
		return file.Get(h.field).Keys()
	}
	var targets []string
	for _, entry := range file.Get(h.field).Each() {
		targets = append(targets, texts(entry.Get("repos"))...)
	}
	return targets
}

func (h optionHome) get(file *tree.Node, target string) *tree.Node {
	if !h.isList() {
		return stated(file.Get(h.field, target))
	}
	for _, entry := range file.Get(h.field).Each() {
		if find(entry.Get("repos"), target) != nil {
			return entry.Without("repos")
		}
	}
	return nil
}

// nearest returns the entry that Prow takes for a target, at its level.
func (h optionHome) nearest(file *tree.Node, target string) layers {
	if entry := h.get(file, target); entry != nil && isRepo(target) {
		return layers{repoLevel: entry}
	}
	if entry := h.get(file, orgOf(target)); entry != nil || h.isList() {
		return layers{orgLevel: entry}
	}
	return layers{fleetLevel: h.get(file, "*")}
}

func (h optionHome) set(file *tree.Node, target string, options *tree.Node) {
	if !h.isList() {
		put(file, options, h.field, target)
		return
	}
	entries := options.Holding(tree.List).As(h.field)
	for _, entry := range file.Get(h.field).Each() {
		remove(entry, "repos", is(target))
		if entry.Get("repos") != nil {
			entries.Children = append(entries.Children, entry)
		}
	}
	i := slices.IndexFunc(entries.Children, func(entry *tree.Node) bool { return tree.Equal(entry.Without("repos"), options) })
	if i < 0 {
		i = len(entries.Children)
		entries.Children = append(entries.Children, options.Holding(tree.Map, append([]*tree.Node{options.Holding(tree.List).As("repos")}, options.Children...)...))
	}
	include(entries.Children[i], "repos", text(target, options.Pos))
	file.Set(entries)
}

func (c *combiner) addPluginOptions(raw, out *tree.Node) {
	for _, home := range optionHomes {
		for _, target := range c.reached(Plugins, home.targets(raw)) {
			own := c.layers(target, Plugins).below(home.plugin)
			if !slices.ContainsFunc(own[:], func(n *tree.Node) bool { return n.Is(tree.Map) }) || !slices.Contains(Enabled(out, target), home.plugin) {
				continue
			}
			none := &tree.Node{Kind: tree.Map, Pos: own.pos()}
			for i, layer := range own {
				if !layer.Is(tree.Map) {
					own[i] = nil
				}
			}
			options := own.with(home.nearest(raw, target), c.report().Under(Plugins).Under(home.plugin)).merged()
			if !tree.Equal(options, cmp.Or(home.nearest(out, target).merged(), none)) {
				home.set(out, target, options)
			}
		}
	}
}
