package diff

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/output"
	"github.com/bowsprit-ci/bowsprit/generators/internal/review/report"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
	"github.com/bowsprit-ci/bowsprit/internal/base/treediff"
)

// settings are all that a workspace does besides its jobs, in pieces that a reviewer knows by name.
type settings map[piece]*tree.Node

type piece struct {
	area report.Area
	// cluster is the one that it is rendered for, if any.
	cluster, name string
}

var rulesPiece = piece{area: report.Policies, name: "rules"}

// rulePrefix starts the name of a rule of the fleet's own.
const rulePrefix = "the rule "

// onlyInCUE reports whether generated/ has no trace of the piece.
func (p piece) onlyInCUE() bool {
	return p.area == report.Clusters || p == rulesPiece || strings.HasPrefix(p.name, rulePrefix) || namesOwners(p.name)
}

func (p piece) String() string {
	if p.cluster == "" || p.name == "" {
		return p.cluster + p.name
	}
	return p.name + " of " + p.cluster
}

func (s settings) addFleet(fleet *fleet.Fleet) error {
	for _, cluster := range fleet.Clusters {
		fields, err := tree.FromGo(cluster)
		if err != nil {
			return err
		}
		fields = fields.Without("autoscaler", "drain", "revival", "spotStorm") // compared as they are rendered
		dropUnset(fields)
		s[piece{area: report.Clusters, cluster: cluster.Name}] = fields
	}
	for dir, scope := range fleet.Scopes {
		if scope.Owners != nil {
			s[piece{area: report.Policies, name: ownersPrefix + dir}] = tree.NewMap("", scope.Owners, tree.NewString("ownersFormat", string(fleet.OwnersFormat)))
		}
	}
	for dir, text := range fleet.OwnersFiles {
		if output.IsOurs(text) {
			continue
		}
		owners := tree.NewMap("")
		if documents := parse(paths.Owners, text); len(documents) > 0 {
			owners = documents[0]
		}
		s[piece{area: report.Policies, name: ownersFilePrefix + path.Join(dir, paths.Owners)}] = owners
	}
	rules := fleet.Rules
	custom := tree.NewMap("custom")
	for _, rule := range rules.Custom {
		custom.Set(tree.NewString(rule.Name, rule.Reason))
		s[piece{area: report.Policies, name: rulePrefix + rule.Name}] = tree.NewMap("", tree.NewString("source", rule.Condition.Source()))
	}
	s[rulesPiece] = tree.NewMap("", rules.Severity, rules.TrustedFolders, rules.MaxSize, rules.Dashboards, rules.Baseline, custom, fleet.RepoSettings.Externals(), tree.NewInt("format", fleet.Format))
	return nil
}

// dropUnset removes what Go's encoding writes for fields that the user left out. An offer may be empty, and stays.
func dropUnset(n *tree.Node) {
	for _, child := range n.Children {
		if child.Key != "labels" {
			dropUnset(child)
		}
	}
	n.Children = slices.DeleteFunc(n.Children, func(c *tree.Node) bool {
		switch {
		case c.Is(tree.String):
			return c.Text == ""
		case c.Is(tree.Bool):
			return !c.True() && c.Key != "gcpAccess"
		case c.Key == "offers":
			return len(c.Children) == 0
		}
		return c.Is(tree.Null)
	})
}

func compareSettings(before, after *Snapshot) (differences []report.Setting) {
	targets := targetsOf(before.repos, after.repos)
	old, next := before.settings.with(before.repos, targets), after.settings.with(after.repos, targets)
	addPresets(old, next, before.presets, after.presets)
	all := maps.Clone(next)
	maps.Copy(all, old)
	for _, p := range slices.SortedFunc(maps.Keys(all), func(a, b piece) int {
		return cmp.Or(cmp.Compare(slices.Index(report.Areas, a.area), slices.Index(report.Areas, b.area)), cmp.Compare(a.cluster, b.cluster), cmp.Compare(a.name, b.name))
	}) {
		_, hadCluster := before.trusted[p.cluster]
		_, hasCluster := after.trusted[p.cluster]
		baseHasCUE := before.trusted != nil
		unknown := !baseHasCUE && p.onlyInCUE()
		// Many objects come and go with a cluster.
		followsItsCluster := baseHasCUE && hadCluster != hasCluster && p.area != report.Clusters
		if unknown || followsItsCluster {
			continue
		}
		was, is := old[p], next[p]
		setting := report.Setting{Area: p.area, Name: p.String(), Status: report.Changed}
		switch {
		case is == nil:
			setting.Status = report.Removed
		case was == nil:
			// With no base at all, every field of everything would drown the rest.
			setting.Status = report.Added
			if len(before.settings) > 0 && p.area != report.Manifests {
				setting.Changes = treediff.Compare(nil, is)
			}
		default:
			setting.Changes = treediff.Compare(was, is)
			if len(setting.Changes) == 0 {
				continue
			}
		}
		differences = append(differences, setting)
	}
	return differences
}
