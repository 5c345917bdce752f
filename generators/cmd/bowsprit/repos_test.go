package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
	"sigs.k8s.io/prow/pkg/config"
	"sigs.k8s.io/prow/pkg/plugins"
	"sigs.k8s.io/yaml"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/load"
	"github.com/bowsprit-ci/bowsprit/generators/internal/workspace"
)

func TestRepoSettings(t *testing.T) { runOverEmptyWorkspace(t, "testdata/repos") }

// level is what an org's or a repo's folder says. A nil label drops the inherited one.
type level struct {
	Plugins map[string]bool `json:"plugins"`
	Tide    struct {
		Labels map[string]*string `json:"labels"`
	} `json:"tide"`
}

var somePlugins = []string{"hold", "size", "wip"}

func drawLevel(t *rapid.T) (l level) {
	l.Plugins = rapid.MapOfN(rapid.SampledFrom(somePlugins), rapid.Bool(), 0, 2).Draw(t, "plugins")
	l.Tide.Labels = rapid.MapOfN(rapid.SampledFrom([]string{"a", "b"}), rapid.SampledFrom([]*string{new("required"), new("forbidden"), nil}), 0, 2).Draw(t, "labels")
	l.Tide.Labels["lgtm"] = new("required")
	return l
}

// effectsOfLevels lists what a repo gets from its levels, in the form of effectsInProw.
func effectsOfLevels(levels ...level) (all []string) {
	enabled, labels := map[string]bool{}, map[string]*string{}
	for _, l := range levels {
		maps.Copy(enabled, l.Plugins)
		maps.Copy(labels, l.Tide.Labels)
	}
	for plugin, on := range enabled {
		if on {
			all = append(all, "plugin "+plugin)
		}
	}
	for label, demand := range labels {
		if demand != nil {
			all = append(all, *demand+" "+label)
		}
	}
	return all
}

// effectsInProw has a label twice if two queries cover the repo.
func effectsInProw(c *config.Config, p *plugins.Configuration, org, repo string) (all []string) {
	for _, plugin := range somePlugins {
		orgs, repos, exceptions := p.EnabledReposForPlugin(plugin)
		if slices.Contains(repos, org+"/"+repo) || slices.Contains(orgs, org) && !exceptions[org].Has(org+"/"+repo) {
			all = append(all, "plugin "+plugin)
		}
	}
	for _, query := range c.Tide.Queries.QueryMap().ForRepo(config.OrgRepo{Org: org, Repo: repo}) {
		for demand, labels := range map[string][]string{"required": query.Labels, "forbidden": query.MissingLabels} {
			for _, label := range labels {
				all = append(all, demand+" "+label)
			}
		}
	}
	return all
}

func TestProwGivesEachRepoItsSettingsInTheFewestQueries(t *testing.T) {
	checkProperty(t, func(rt *rapid.T, root string, check func(error)) {
		check(createEmpty(root))
		write := func(name, field string, l level) {
			text, err := json.Marshal(l)
			check(err)
			check(writeFile(filepath.Join(root, "jobs", name), "package jobs\n"+field+string(text)))
		}
		want := map[string][]string{}
		for _, org := range []string{"acme", "other"} {
			ofOrg := drawLevel(rt)
			write(org+"/org.cue", "org: ", ofOrg)
			want[org+"/without-a-folder"] = effectsOfLevels(ofOrg)
			for i := range rapid.IntRange(0, 3).Draw(rt, "repos") {
				repo, own := fmt.Sprintf("%s/repo-%d", org, i), drawLevel(rt)
				write(repo+"/repo.cue", "", own)
				want[repo] = effectsOfLevels(ofOrg, own)
			}
		}
		built, err := workspace.Build(load.Source{Root: root})
		check(err)
		var rendered config.Config
		var enabled plugins.Configuration
		check(yaml.Unmarshal(built.Files[paths.ProwConfig], &rendered))
		check(yaml.Unmarshal(built.Files[paths.ProwPlugins], &enabled))
		requirements := map[string]bool{}
		for name, effects := range want {
			org, repo, _ := strings.Cut(name, "/")
			slices.Sort(effects)
			if diff := cmp.Diff(effects, slices.Sorted(slices.Values(effectsInProw(built.Prow, &enabled, org, repo)))); diff != "" {
				rt.Fatalf("%s (-want +got):\n%s", name, diff)
			}
			requirements[fmt.Sprint(slices.DeleteFunc(effects, func(e string) bool { return strings.HasPrefix(e, "plugin ") }))] = true
		}
		if len(rendered.Tide.Queries) != len(requirements) {
			rt.Fatalf("%d queries for %d sets of requirements:\n%s", len(rendered.Tide.Queries), len(requirements), built.Files[paths.ProwConfig])
		}
	})
}
