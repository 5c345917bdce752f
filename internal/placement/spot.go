// Package placement changes where a job's pod may run, and with how much memory. The generator and the
// revival controller share it, so that what `check` judges is what a revived job gets.
package placement

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// Capacity is how a job's nodes are to be bought.
type Capacity string

// The capacities.
const (
	SpotFirst Capacity = "spot-first"
	OnDemand  Capacity = "on-demand"
	SpotOnly  Capacity = "spot"
)

// The labels that tell a spot node: of a pool, of a managed group, and of any other group.
const (
	PoolLabel        = "karpenter.sh/capacity-type"
	ManagedLabel     = "eks.amazonaws.com/capacityType"
	SelfManagedLabel = "bowsprit.dev/capacity"
)

// SpotValues has each of those labels' value on a spot node.
var SpotValues = map[string]string{PoolLabel: "spot", ManagedLabel: "SPOT", SelfManagedLabel: "spot"}

// SpotLabelsIn returns the keys of the labels that make a node a spot node.
func SpotLabelsIn(labels map[string]string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(SpotValues)), func(key string) bool { return labels[key] != SpotValues[key] })
}

// IsSpot takes a node's labels.
func IsSpot(labels map[string]string) bool { return len(SpotLabelsIn(labels)) > 0 }

// Apply narrows the pod's affinity to the capacity. It takes the labels that the cluster's spot nodes have.
func (c Capacity) Apply(pod *corev1.PodSpec, spotLabels []string) {
	if len(spotLabels) == 0 {
		return
	}
	var isSpot []corev1.NodeSelectorTerm
	var isNotSpot corev1.NodeSelectorTerm
	for _, key := range spotLabels {
		is := corev1.NodeSelectorRequirement{Key: key, Operator: corev1.NodeSelectorOpIn, Values: []string{SpotValues[key]}}
		isSpot = append(isSpot, corev1.NodeSelectorTerm{MatchExpressions: []corev1.NodeSelectorRequirement{is}})
		is.Operator = corev1.NodeSelectorOpNotIn
		isNotSpot.MatchExpressions = append(isNotSpot.MatchExpressions, is)
	}
	switch c {
	case SpotFirst:
		prefer(pod, isSpot...)
	case SpotOnly:
		require(pod, isSpot...)
	case OnDemand:
		dropPreferences(pod, isSpot)
		require(pod, isNotSpot)
	}
}
