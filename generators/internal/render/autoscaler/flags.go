package autoscaler

import (
	"maps"
	"slices"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/k8s"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

// flagValues holds each flag's values; a flag that repeats has several.
type flagValues map[string][]string

func (flags flagValues) value(name, fallback string) string {
	if len(flags[name]) == 0 {
		return fallback
	}
	return flags[name][0]
}

func (flags flagValues) args() []string {
	var args []string
	for _, name := range slices.Sorted(maps.Keys(flags)) {
		for _, value := range flags[name] {
			args = append(args, "--"+name+"="+k8s.AsText(value))
		}
	}
	return args
}

// flagsOf returns our flags, with the cluster's own over them.
func flagsOf(cluster *fleet.Cluster) flagValues {
	discovery := "asg:tag=" + names.AutoscalerEnabledTag + "," + names.ClusterTag(cluster.EKSName)
	if cluster.Autoscaler.OnlyDeclaredGroups {
		discovery += "," + names.GroupTag
	}
	flags := flagValues{
		"cloud-provider":            {"aws"},
		"node-group-auto-discovery": {discovery},
		"expander":                  {"least-waste"},
		// One group a zone is the layout that keeps AZRebalance from killing jobs.
		"balance-similar-node-groups": {"true"},
		// Job pods have no owner and so hold their node anyway; add-ons with scratch space should not.
		"skip-nodes-with-local-storage": {"false"},
	}
	if cluster.RanksSpot() {
		flags["expander"] = []string{"priority,least-waste"}
	}
	for _, flag := range cluster.Autoscaler.Flags.Each() {
		flags[flag.Key] = nil
		flag.Walk(func(n *tree.Node) {
			if n.Kind != tree.List && n.Kind != tree.Null {
				flags[flag.Key] = append(flags[flag.Key], n.Text)
			}
		})
	}
	// It takes a live node for the pattern of new ones. Were this taint copied, it would add none during a roll.
	if !slices.Contains(flags["status-taint"], names.RequestTaint) {
		flags["status-taint"] = append(flags["status-taint"], names.RequestTaint)
	}
	return flags
}
