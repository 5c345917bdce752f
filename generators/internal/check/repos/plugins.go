package repos

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/prow/pkg/labels"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/repo"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// gate is a plugin whose label is meant to decide whether a pull request merges.
type gate struct {
	plugin, label string
	required      bool
}

var gates = []gate{
	{"lgtm", labels.LGTM, true},
	{"approve", labels.Approved, true},
	{"hold", labels.Hold, false},
	{"wip", labels.WorkInProgress, false},
	{"bugzilla", labels.InvalidBug, false},
	{"verify-owners", labels.InvalidOwners, false},
	{"release-note", labels.ReleaseNoteLabelNeeded, false},
	{"cherry-pick-unapproved", labels.CpUnapproved, false},
	{"blockade", labels.BlockedPaths, false},
}

// Tide never merges a conflict, so this plugin needs no query. It is the one that runs outside hook.
const needsRebase = "needs-rebase"

var ownersReaders = []string{"approve", "blunderbuss", "rifle", "owners-label"}

// mismatch is a finding that a repo may share with its org.
type mismatch struct {
	rule, about string
	at          diag.Pos
	message     string
}

// namedTargets returns every org and repo that the settings tell from others.
func (c *checker) namedTargets() []string {
	targets := slices.Concat(repo.QueryTargets(c.fleet.Config.Get("tide", "queries")), repo.PluginTargets(c.fleet.Plugins),
		c.fleet.Plugins.Get("external_plugins").Keys(), c.policyTargets())
	slices.Sort(targets)
	return slices.Compact(targets)
}

func (c *checker) queriesFor(target string) []*tree.Node {
	return slices.DeleteFunc(slices.Clone(c.fleet.Config.Get("tide", "queries").Each()), func(query *tree.Node) bool { return !repo.Covers(query, target) })
}

// checkPlugins reports at an org what is true of it, and at a repo only the rest.
func (c *checker) checkPlugins() {
	ofOrg := map[[3]string]bool{}
	for _, target := range c.namedTargets() {
		org, _, isRepo := strings.Cut(target, "/")
		for _, m := range c.mismatches(target) {
			key := [3]string{org, m.rule, m.about}
			if !ofOrg[key] {
				c.add(m.rule, m.about, m.at, target, m.message)
			}
			ofOrg[key] = ofOrg[key] || !isRepo
		}
	}
}

func (c *checker) mismatches(target string) (found []mismatch) {
	queries := c.queriesFor(target)
	unset := func(plugin, label string, isOn bool) {
		if forbidden := listedIn(queries, "missingLabels", label); forbidden != nil && !isOn && !c.isExternal(target, "labels", label) {
			found = append(found, mismatch{tideHeedsPlugins, label, forbidden.Pos, fmt.Sprintf(
				"Tide forbids the label %q, and the %s plugin that sets it is off. Nothing would hold a pull request back. Turn it on, or say who sets it in external: labels.", label, plugin)})
		}
	}
	for _, g := range gates {
		list, verb := "missingLabels", "forbid"
		if g.required {
			list, verb = "labels", "require"
		}
		on := c.listing(target, g.plugin)
		if on != nil && len(queries) > 0 && listedIn(queries, list, g.label) == nil {
			found = append(found, mismatch{tideHeedsPlugins, g.plugin, on.Pos, fmt.Sprintf(
				"the %s plugin is on, and Tide does not %s its label %q. Pull requests would merge whatever it says. Have Tide %[2]s the label, or turn the plugin off.", g.plugin, verb, g.label)})
		}
		// label-settable reports a required label.
		if !g.required {
			unset(g.plugin, g.label, on != nil)
		}
	}
	unset(needsRebase, labels.NeedsRebase, c.hasExternal(target, needsRebase))
	for _, plugin := range ownersReaders {
		if on := c.listing(target, plugin); on != nil && !c.enabled(target, "verify-owners") {
			return append(found, mismatch{ownersVerified, "verify-owners", on.Pos, fmt.Sprintf(
				"the %s plugin reads OWNERS files, and nothing checks a change to them. A broken one could merge. Turn the verify-owners plugin on.", plugin)})
		}
	}
	return found
}

func listedIn(queries []*tree.Node, list, label string) *tree.Node {
	for _, query := range queries {
		if found := item(query.Get(list), label); found != nil {
			return found
		}
	}
	return nil
}

func item(list *tree.Node, text string) *tree.Node {
	if i := slices.IndexFunc(list.Each(), func(n *tree.Node) bool { return n.Text == text }); i >= 0 {
		return list.Children[i]
	}
	return nil
}

// listing returns what turns a plugin on for a target, or nil.
func (c *checker) listing(target, plugin string) *tree.Node {
	org, _, _ := strings.Cut(target, "/")
	listed := cmp.Or(item(c.fleet.Plugins.Get("plugins", target, "plugins"), plugin), item(c.fleet.Plugins.Get("plugins", org, "plugins"), plugin))
	if listed == nil || !c.enabled(target, plugin) {
		return nil
	}
	return listed
}

func (c *checker) hasExternal(target, plugin string) bool {
	org, _, _ := strings.Cut(target, "/")
	external := c.fleet.Plugins.Get("external_plugins")
	return slices.ContainsFunc(slices.Concat(external.Get(org).Each(), external.Get(target).Each()), func(p *tree.Node) bool { return p.Get("name").Value() == plugin })
}
