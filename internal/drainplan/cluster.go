package drainplan

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

// Cluster is a moment's view of a build cluster.
type Cluster struct {
	State
	Now      time.Time
	Nodes    []*corev1.Node
	Removals []*v1alpha1.NodeRemoval
	// PodsOn returns the pods that are bound to a node.
	PodsOn func(node string) []*corev1.Pod
}

// State is what only the controller knows. It publishes it in names.StateConfigMap.
type State struct {
	Config v1alpha1.DrainConfig `json:"config"`
	Groups []*Group             `json:"groups"`
	Pools  []*Pool              `json:"pools,omitempty"`
}

// Policy returns that of the group or pool with the name.
func (s State) Policy(name string) v1alpha1.DrainPolicy {
	if policy, isPool := s.Config.NodePools[name]; isPool {
		return policy
	}
	return s.Config.NodeGroups[name]
}

// HomeOf returns the name of an instance's group or pool, or "".
func (s State) HomeOf(providerID string) string {
	if pool, _ := s.PoolOf(providerID); pool != nil {
		return pool.Name
	}
	if group, _ := s.GroupOf(providerID); group != nil {
		return group.Name
	}
	return ""
}

// Refusal is why a node may not be removed.
type Refusal struct{ Reason, Message string }

// Check returns nil for a node that policy allows to be removed.
func (s State) Check(node *corev1.Node) *Refusal {
	if IsKarpenters(node) {
		return s.checkInPool(node)
	}
	return s.checkInGroup(node)
}

const reasonNotInGroup = "NotInGroup"

// ReasonNotOwned is for a node whose instance the controller's IAM policy does not cover.
const ReasonNotOwned = "NotOwned"

// CheckPolicy returns nil if the policy allows the node to be removed. home reads as "the group spot".
func CheckPolicy(home string, policy v1alpha1.DrainPolicy, node *corev1.Node) *Refusal {
	if !policy.Enabled {
		return &Refusal{"Disabled", fmt.Sprintf("drain.enabled is false for %s", home)}
	}
	for _, protected := range policy.Protected {
		if labels.SelectorFromSet(protected).Matches(labels.Set(node.Labels)) {
			return &Refusal{"Protected", fmt.Sprintf("drain.protected covers nodes with %s", labels.Set(protected))}
		}
	}
	return nil
}

// Ignores reports whether the policy turns off the kind of notice that the source stands for.
func Ignores(policy v1alpha1.DrainPolicy, source v1alpha1.RemovalSource) bool {
	switch source {
	case v1alpha1.SourceRebalance:
		return !policy.OnRebalance
	case v1alpha1.SourceMaintenance:
		return !policy.OnMaintenance
	}
	return false
}

// IsUnderway reports whether there is a removal, and it has started and not finished.
func IsUnderway(r *v1alpha1.NodeRemoval) bool {
	return r != nil && r.Status.StartedAt != nil && !r.Status.Phase.Finished()
}

// Underway returns the removals that are under way, by provider ID.
func (c *Cluster) Underway() map[string]*v1alpha1.NodeRemoval {
	underway := map[string]*v1alpha1.NodeRemoval{}
	for _, removal := range c.Removals {
		if IsUnderway(removal) {
			underway[removal.Status.ProviderID] = removal
		}
	}
	return underway
}

// Ready reports whether the node is Ready, and the control plane has lifted the taint of a new one.
func Ready(node *corev1.Node) bool {
	return ReadyCondition(node).Status == corev1.ConditionTrue && !hasTaint(node, corev1.TaintNodeNotReady)
}

// ReadyCondition is empty for a node that has not reported yet.
func ReadyCondition(node *corev1.Node) corev1.NodeCondition {
	for _, condition := range node.Status.Conditions {
		if condition.Type == corev1.NodeReady {
			return condition
		}
	}
	return corev1.NodeCondition{}
}

// AutoscalerIsRemoving reports whether cluster-autoscaler has claimed the node.
func AutoscalerIsRemoving(node *corev1.Node) bool {
	return hasTaint(node, names.AutoscalerTaint)
}

// IsQueued reports whether the node waits its turn to be removed.
func IsQueued(node *corev1.Node) bool { return hasTaint(node, names.QueuedTaint) }

func hasTaint(node *corev1.Node, key string) bool {
	return slices.ContainsFunc(node.Spec.Taints, func(t corev1.Taint) bool { return t.Key == key })
}
