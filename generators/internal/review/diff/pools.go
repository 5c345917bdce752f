package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/bowsprit-ci/bowsprit/generators/internal/render/karpenter"
	"github.com/bowsprit-ci/bowsprit/generators/internal/review/report"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
	"github.com/bowsprit-ci/bowsprit/internal/base/treediff"
	"github.com/bowsprit-ci/bowsprit/internal/placement"
)

// poolRisks goes by the rendered objects, as Karpenter does.
func poolRisks(before, after *Snapshot) (risks []report.Risk) {
	messages := adoptions(before.settings, after.settings)
	for p, was := range before.settings {
		is, name := after.settings[p], was.Get("metadata", "name").Value()
		if p.cluster == "" {
			continue // The user's own manifests are not built.
		}
		switch kind := was.Get("kind").Value(); {
		case kind == "NodePool":
			for _, effect := range poolEffects(before.settings, after.settings, p) {
				messages = append(messages, fmt.Sprintf("the pool %s of %s %s", name, p.cluster, effect))
			}
		case kind == "PodDisruptionBudget" && name == karpenter.JobBudget && is == nil:
			messages = append(messages, fmt.Sprintf("jobs on %s lose the disruption budget that keeps Karpenter from evicting them", p.cluster))
		case kind == "Deployment" && name == karpenter.Program && is == nil:
			messages = append(messages, fmt.Sprintf("Karpenter is deleted from %s, even if Helm has taken it over; without it no pool's node is added or ended", p.cluster))
		}
	}
	slices.Sort(messages)
	for _, message := range slices.Compact(messages) {
		risks = append(risks, report.Risk{Message: message})
	}
	return risks
}

// adoptions warns of a cluster's first pools in git, since it may have had pools from elsewhere.
func adoptions(before, after settings) (messages []string) {
	had := clustersWithPools(before)
	for cluster := range clustersWithPools(after) {
		if !had[cluster] {
			messages = append(messages, fmt.Sprintf("%s gets its first pools from git; a NodePool or node class there of the same name is overwritten, and its nodes replaced", cluster))
		}
	}
	return messages
}

func clustersWithPools(s settings) map[string]bool {
	clusters := map[string]bool{}
	for p, object := range s {
		if p.cluster != "" && object.Get("kind").Value() == "NodePool" {
			clusters[p.cluster] = true
		}
	}
	return clusters
}

func poolEffects(before, after settings, pool piece) (effects []string) {
	if after[pool] == nil {
		return []string{"leaves git, but it and its nodes stay until you delete it there"}
	}
	was, is := before[pool].Get("spec", "template", "spec"), after[pool].Get("spec", "template", "spec")
	if len(changedFields(was.Get("nodeClassRef").Without("name"), is.Get("nodeClassRef").Without("name"))) > 0 {
		return []string{"gets another kind of node class, which the API server refuses; give the pool a new name"}
	}
	if which, changed := drift(before, after, pool); which != "" {
		for i, field := range changed {
			changed[i] = cmp.Or(inUsersWords[field], field)
		}
		effects = append(effects, fmt.Sprintf("replaces %s, for the change to %s", which, strings.Join(changed, ", ")))
	}
	if allowsSpot(is) && !allowsSpot(was) {
		effects = append(effects, "starts to use spot, which Karpenter prefers for every job that does not select on-demand")
	}
	return effects
}

// inUsersWords names what is rendered under another name than the CUE's.
var inUsersWords = map[string]string{
	"blockDeviceMappings": "the volumes", "ephemeralStorage": "disk", "instanceStorePolicy": "localNVMe", "role": "nodeRole",
	"amiSelectorTerms": "ami", "subnetSelectorTerms": "subnets", "securityGroupSelectorTerms": "securityGroups",
	corev1.LabelInstanceTypeStable: "instanceTypes", corev1.LabelArchStable: "arch", corev1.LabelTopologyZone: "zones", placement.PoolLabel: "capacity",
}

func allowsSpot(nodeSpec *tree.Node) bool {
	return slices.ContainsFunc(nodeSpec.Get("requirements").Each(), func(requirement *tree.Node) bool {
		return requirement.Get("key").Value() == placement.PoolLabel &&
			slices.ContainsFunc(requirement.Get("values").Each(), func(value *tree.Node) bool { return value.Text == "spot" })
	})
}

// drift says which of a pool's nodes Karpenter will take for outdated, and because of what.
func drift(before, after settings, pool piece) (which string, changed []string) {
	was, is := before[pool].Get("spec", "template"), after[pool].Get("spec", "template")
	changed = slices.Concat(
		changedFields(was.Get("metadata"), is.Get("metadata")),
		changedFields(was.Get("spec").Without("requirements"), is.Get("spec").Without("requirements")))
	// These are compared with each node, where the rest are hashed.
	matched := narrowedRequirements(was.Get("spec", "requirements"), is.Get("spec", "requirements"))
	ref := is.Get("spec", "nodeClassRef")
	class := piece{report.Manifests, pool.cluster, ref.Get("kind").Value() + " " + ref.Get("name").Value()}
	if before[class] != nil && after[class] != nil {
		for _, field := range changedFields(before[class].Get("spec"), after[class].Get("spec")) {
			if strings.HasSuffix(field, "SelectorTerms") {
				matched = append(matched, field)
			} else {
				changed = append(changed, field)
			}
		}
	}
	switch {
	case len(changed) > 0:
		return "all of its nodes", changed
	case len(matched) > 0:
		return "the nodes that no longer match", matched
	}
	return "", nil
}

func changedFields(was, is *tree.Node) []string {
	keys := slices.Compact(slices.Sorted(slices.Values(slices.Concat(was.Keys(), is.Keys()))))
	return slices.DeleteFunc(keys, func(key string) bool {
		return len(treediff.Compare(asSet(was.Get(key)), asSet(is.Get(key)))) == 0
	})
}

// asSet sorts a list, as the order of one drifts nothing.
func asSet(n *tree.Node) *tree.Node {
	if !n.Is(tree.List) {
		return n
	}
	return n.Holding(tree.List, slices.SortedFunc(slices.Values(n.Children), func(a, b *tree.Node) int {
		return strings.Compare(treediff.Canonical(a), treediff.Canonical(b))
	})...)
}

// narrowedRequirements returns the labels of which some value is no longer allowed.
func narrowedRequirements(was, is *tree.Node) (keys []string) {
	for _, requirement := range is.Each() {
		key := requirement.Get("key").Value()
		allowsAllOf := func(old *tree.Node) bool {
			return old.Get("key").Value() == key && !slices.ContainsFunc(old.Get("values").Each(), func(value *tree.Node) bool {
				return !slices.ContainsFunc(requirement.Get("values").Each(), func(kept *tree.Node) bool { return kept.Text == value.Text })
			})
		}
		if !slices.ContainsFunc(was.Each(), allowsAllOf) {
			keys = append(keys, key)
		}
	}
	return keys
}
