package diff

import (
	"maps"
	"slices"
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/repo"
	"github.com/bowsprit-ci/bowsprit/generators/internal/review/report"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
	"github.com/bowsprit-ci/bowsprit/internal/base/treediff"
)

// repoRules are Tide's queries and the lists of plugins. They are compared by what each org and repo
// gets from them, since it is no effect which repos share a query or inherit a plugin.
type repoRules struct{ queries, plugins *tree.Node }

func (s settings) takeRepoRules() repoRules {
	config := s[piece{area: report.Prow, name: "config.yaml"}]
	plugins := s[piece{area: report.Prow, name: "plugins.yaml"}]
	rules := repoRules{config.Get("tide", "queries"), tree.NewMap("", plugins.Get("plugins"))}
	if tide := config.Get("tide"); tide.Is(tree.Map) {
		tide.Delete("queries")
		if len(tide.Children) == 0 {
			config.Delete("tide")
		}
	}
	if plugins.Is(tree.Map) {
		plugins.Delete("plugins")
	}
	return rules
}

func targetsOf(a, b repoRules) []string {
	all := slices.Concat(repo.QueryTargets(a.queries), repo.QueryTargets(b.queries), repo.PluginTargets(a.plugins), repo.PluginTargets(b.plugins))
	slices.Sort(all)
	return slices.Compact(all)
}

// ways returns what each query that covers a target requires.
func (r repoRules) ways(target string) (ways []*tree.Node) {
	for _, query := range r.queries.Each() {
		if repo.Covers(query, target) {
			own := query.Without("orgs", "repos", "excludedRepos").Clone()
			own.Children = slices.DeleteFunc(own.Children, func(c *tree.Node) bool { return c.Is(tree.List) && len(c.Children) == 0 })
			for _, field := range own.Children {
				sortItems(field.Children)
			}
			ways = append(ways, own)
		}
	}
	sortItems(ways)
	return ways
}

func sortItems(items []*tree.Node) {
	slices.SortFunc(items, func(a, b *tree.Node) int { return strings.Compare(treediff.Canonical(a), treediff.Canonical(b)) })
}

// with returns the settings together with what the targets get.
func (s settings) with(rules repoRules, targets []string) settings {
	all := maps.Clone(s)
	for _, target := range targets {
		if ways := rules.ways(target); ways != nil {
			all[piece{area: report.Prow, name: "merge requirements of " + target}] = tree.NewMap("", tree.NewList("queries", ways...))
		}
		enabled := tree.NewList("plugins")
		for _, plugin := range slices.Sorted(slices.Values(repo.Enabled(rules.plugins, target))) {
			enabled.Children = append(enabled.Children, tree.NewString("", plugin))
		}
		if len(enabled.Children) > 0 {
			all[piece{area: report.Prow, name: "plugins of " + target}] = tree.NewMap("", enabled)
		}
	}
	return all
}

// The names of the settings that come from a folder's owners field, and from its OWNERS file.
const (
	ownersPrefix     = "owners of "
	ownersFilePrefix = "owners in "
)

func namesOwners(setting string) bool {
	return strings.HasPrefix(setting, ownersPrefix) || strings.HasPrefix(setting, ownersFilePrefix)
}

func ownersRisks(differences []report.Setting) (risks []report.Risk) {
	for _, setting := range differences {
		if setting.Area == report.Policies && namesOwners(setting.Name) {
			risks = append(risks, report.Risk{Message: "the " + setting.Name + " change"})
		}
	}
	return risks
}
