package repo

import (
	"slices"
	"strings"

	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// PluginTargets returns the orgs and repos that a plugins.yaml enables plugins for or excludes.
func PluginTargets(plugins *tree.Node) []string {
	var targets []string
	for _, entry := range plugins.Get("plugins").Each() {
		targets = append(targets, entry.Key)
		for _, repo := range texts(entry.Get("excluded_repos")) {
			targets = append(targets, entry.Key+"/"+repo)
		}
	}
	return targets
}

// Enabled returns the plugins that hook runs for a repo, or for those of an org that have no entry.
func Enabled(plugins *tree.Node, target string) []string {
	enabled := texts(plugins.Get("plugins", target, "plugins"))
	if isRepo(target) && !excluded(plugins, target) {
		enabled = append(enabled, Enabled(plugins, orgOf(target))...)
	}
	return enabled
}

func excluded(plugins *tree.Node, repo string) bool {
	org, name, _ := strings.Cut(repo, "/")
	return find(plugins.Get("plugins", org, "excluded_repos"), name) != nil
}

func (c *combiner) enablePlugins(raw, out *tree.Node) {
	for _, target := range c.reached(Plugins, PluginTargets(raw)) {
		org, name, _ := strings.Cut(target, "/")
		own, at := c.layers(target, Plugins), c.layers(target, Plugins).pos()
		listed := layers{orgLevel: listAsSwitches(raw.Get("plugins", org, "plugins"))}
		if isRepo(target) {
			listed[repoLevel] = listAsSwitches(raw.Get("plugins", target, "plugins"))
			if excluded(raw, target) {
				own[fleetLevel], own[orgLevel], listed[orgLevel] = nil, nil, nil
			}
		}
		for i := range own {
			own[i] = asSwitches(own[i])
		}
		wanted := &tree.Node{Kind: tree.List, Pos: at}
		for _, plugin := range own.with(listed, c.report().Under(Plugins)).merged().Each() {
			if plugin.True() {
				wanted.Children = append(wanted.Children, text(plugin.Key, plugin.Pos))
			}
		}
		// Prow refuses a plugin that both a repo and its org list, and can drop only all of an org's.
		if inherited := Enabled(out, org); isRepo(target) && !excluded(raw, target) {
			if slices.ContainsFunc(inherited, func(plugin string) bool { return find(wanted, plugin) == nil }) {
				include(out.Get("plugins", org), "excluded_repos", text(name, at))
			} else {
				wanted.Children = slices.DeleteFunc(wanted.Children, func(plugin *tree.Node) bool { return slices.Contains(inherited, plugin.Text) })
			}
		}
		if len(wanted.Children) > 0 {
			put(out, wanted, "plugins", target, "plugins")
		} else if len(out.Get("plugins", target, "plugins").Each()) > 0 {
			out.Get("plugins").Delete(target)
		}
	}
}

func listAsSwitches(list *tree.Node) *tree.Node {
	if len(list.Each()) == 0 {
		return nil
	}
	switches := list.Holding(tree.Map)
	for _, plugin := range list.Children {
		switches.Set(&tree.Node{Kind: tree.Bool, Key: plugin.Text, Text: "true", Pos: plugin.Pos})
	}
	return switches
}

// asSwitches replaces each plugin's options with true.
func asSwitches(plugins *tree.Node) *tree.Node {
	if !plugins.Is(tree.Map) {
		return plugins
	}
	switches := plugins.Without()
	for i, plugin := range switches.Children {
		if plugin.Kind == tree.Map {
			switches.Children[i] = &tree.Node{Kind: tree.Bool, Key: plugin.Key, Text: "true", Pos: plugin.Pos}
		}
	}
	return switches
}
