package repo

import (
	"slices"
	"strings"

	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Where config.yaml keeps the policies that Prow itself passes from the top to orgs, repos and branches.
var (
	ContextsPath   = []string{"tide", "context_options"}
	ProtectionPath = []string{"branch-protection"}
)

// PolicyPath leads from the top of such a policy to a target's.
func PolicyPath(top []string, target string) []string {
	org, repo, _ := strings.Cut(target, "/")
	path := append(slices.Clone(top), "orgs", org)
	if isRepo(target) {
		path = append(path, "repos", repo)
	}
	return path
}

// Policies returns those that apply to a target, from the top down.
func Policies(config *tree.Node, top []string, target string) []*tree.Node {
	policies := []*tree.Node{config.Get(top...), config.Get(PolicyPath(top, orgOf(target))...)}
	if isRepo(target) {
		policies = append(policies, config.Get(PolicyPath(top, target)...))
	}
	return policies
}

var contextLists = []string{"required-contexts", "required-if-present-contexts", "optional-contexts"}

func (c *combiner) addContexts(_, out *tree.Node) {
	for _, target := range c.reached(Tide, nil) {
		path := PolicyPath(ContextsPath, target)
		for _, context := range c.For(target, Tide).Get("contexts").Each() {
			list, isNew := context.Text+"-contexts", true
			// Prow adds up the lists of all levels, and Tide gives up on a repo that has a context in two.
			policies := Policies(out, ContextsPath, target)
			above := len(policies)
			for i, policy := range append(policies, policiesBelow(out.Get(path...))...) {
				for _, other := range contextLists {
					had := find(policy.Get(other), context.Key)
					if had != nil && other != list {
						c.report().Errorf(context.Pos, tree.Path{tree.Key(Tide), tree.Key("contexts"), tree.Key(context.Key)}.String(),
							"this is %q, but %s makes it %q, and Tide applies both; remove one of the two", context.Text, had.Pos, strings.TrimSuffix(other, "-contexts"))
					}
					isNew = isNew && (had == nil || i >= above)
				}
			}
			if isNew {
				item := text(context.Key, context.Pos)
				put(out, joinLists(out.Get(path...).Get(list), item.Holding(tree.List, item)), append(slices.Clip(path), list)...)
			}
		}
	}
}

func policiesBelow(policy *tree.Node) (below []*tree.Node) {
	for _, child := range slices.Concat(policy.Get("repos").Each(), policy.Get("branches").Each()) {
		below = append(append(below, child), policiesBelow(child)...)
	}
	return below
}

// addProtection writes each level's policy where Prow inherits it from. The fleet's goes to the
// orgs and repos that it reaches, since at the top it would reach every org in the file.
func (c *combiner) addProtection(raw, out *tree.Node) {
	report := c.report().Under(Protection)
	for _, target := range c.reached(Protection, nil) {
		own, path := c.layers(target, Protection), PolicyPath(ProtectionPath, target)
		fleet, level := stated(own[fleetLevel]), own[orgLevel]
		unite(raw.Get(ProtectionPath...), fleet, report)
		if isRepo(target) {
			level = own[repoLevel]
			if own[orgLevel] != nil {
				fleet = nil
			} else if fleet != nil {
				fleet = overlay(fleet, raw.Get(PolicyPath(ProtectionPath, orgOf(target))...).Without("repos"), joinLists)
			}
		}
		if level.Is(tree.Null) {
			report.Errorf(level.Pos, "", "Prow has no way to drop an inherited policy; write unmanaged: true to leave the branches alone")
		} else if fleet != nil || level != nil {
			put(out, overlay(fleet, unite(raw.Get(path...), level, report), joinLists), path...)
		}
	}
}
