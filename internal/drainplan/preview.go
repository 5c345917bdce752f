package drainplan

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
)

// Plan is a forecast of one node's removal.
type Plan struct {
	Node *corev1.Node
	// Refusal, if set, is all that there is to say.
	Refusal *Refusal
	Policy  v1alpha1.DrainPolicy
	// Group is nil for a node of a pool.
	Group *Group
	Pods  []PodPlan
	// Homeless is how many of the pods that move fit on no present node.
	Homeless int
	// BelowMinimum means that the group would be left with too few Ready nodes.
	BelowMinimum bool
	// AddsNode means that the removal would ask for a node first. If one is needed and this is
	// false, the policy's surge is off, the node is not Ready, or CannotGrow.
	AddsNode bool
	// CannotGrow means that the policy's withoutCapacity would apply.
	CannotGrow bool
}

// PodPlan is a forecast for one pod.
type PodPlan struct {
	Pod  *corev1.Pod
	Fate Fate
	// To is a present node with room for a pod that Moves, or "".
	To string
}

// Preview forecasts the removal of the nodes, in order. No pod is sent to any of them, and room that
// one node's pods take is not offered to the next. Jobs are taken to finish in time.
func (c *Cluster) Preview(nodes ...*corev1.Node) []Plan {
	var leaving []string
	for _, node := range nodes {
		if c.Check(node) == nil {
			leaving = append(leaving, node.Name)
		}
	}
	future := *c
	arrivals := map[string][]*corev1.Pod{}
	future.PodsOn = func(node string) []*corev1.Pod { return slices.Concat(c.PodsOn(node), arrivals[node]) }
	var plans []Plan
	for _, node := range nodes {
		plan := future.preview(node, leaving)
		for _, pod := range plan.Pods {
			arrivals[pod.To] = append(arrivals[pod.To], pod.Pod)
		}
		// Only a node that needs no replacement shrinks its group.
		if plan.Refusal == nil && !plan.BelowMinimum && plan.Homeless == 0 {
			future.Nodes = slices.DeleteFunc(slices.Clone(future.Nodes), func(n *corev1.Node) bool { return n.Name == node.Name })
		}
		plans = append(plans, plan)
	}
	return plans
}

func (c *Cluster) preview(node *corev1.Node, leaving []string) Plan {
	plan := Plan{Node: node, Refusal: c.Check(node)}
	if plan.Refusal != nil {
		return plan
	}
	plan.Group, _ = c.GroupOf(node.Spec.ProviderID)
	plan.Policy = c.Policy(c.HomeOf(node.Spec.ProviderID))
	pods := c.PodsOn(node.Name)
	moving := slices.DeleteFunc(slices.Clone(pods), func(pod *corev1.Pod) bool { return FateOf(pod) != Moves || !NeedsRoom(pod, node) })
	placed := c.Place(moving, leaving...)
	for _, pod := range pods {
		plan.Pods = append(plan.Pods, PodPlan{pod, FateOf(pod), placed[pod]})
	}
	plan.Homeless = len(moving) - len(placed)
	plan.BelowMinimum = plan.Group != nil && c.Shortfall(plan.Group, node, c.Now) > 0
	surges := Ready(node) && plan.Policy.Surge
	needsNode := plan.Homeless > 0 || plan.BelowMinimum
	if surges && needsNode {
		minimumIsStuck := plan.BelowMinimum && !c.CanGrow(plan.Group)
		podIsStuck := slices.ContainsFunc(moving, func(pod *corev1.Pod) bool { return placed[pod] == "" && !c.CanGrowFor(pod, node) })
		plan.CannotGrow = minimumIsStuck || podIsStuck
		plan.AddsNode = !plan.CannotGrow
	}
	return plan
}
