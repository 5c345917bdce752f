package decide

import (
	"encoding/json"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

const (
	// ChangesAnnotation lists what we changed on a Node. It is written in the same patch.
	ChangesAnnotation = "bowsprit.dev/removal-changes"
	scaleDownDisabled = "cluster-autoscaler.kubernetes.io/scale-down-disabled"
	// DoNotDisrupt on a node or a pod keeps Karpenter from replacing the node by choice.
	DoNotDisrupt = "karpenter.sh/do-not-disrupt"
)

type changes struct {
	Cordoned          bool `json:"cordoned,omitempty"`
	ScaleDownDisabled bool `json:"scaleDownDisabled,omitempty"`
	LeftLoadBalancers bool `json:"leftLoadBalancers,omitempty"`
	// Replaced is the value that the autoscaler's annotation had, if it had one.
	Replaced *string `json:"replaced,omitempty"`
}

func changesOn(node *corev1.Node) (c changes) {
	_ = json.Unmarshal([]byte(node.Annotations[ChangesAnnotation]), &c) // What cannot be read is not ours to undo.
	return c
}

func (c changes) recordOn(node *corev1.Node) {
	record, _ := json.Marshal(c)
	metav1.SetMetaDataAnnotation(&node.ObjectMeta, ChangesAnnotation, string(record))
}

// handsOff returns the annotation that keeps the node's autoscaler from removing it.
func handsOff(node *corev1.Node) string {
	if drainplan.IsKarpenters(node) {
		return DoNotDisrupt
	}
	return scaleDownDisabled
}

// Enqueue has the scheduler prefer any other node.
func Enqueue(node *corev1.Node) {
	node.Spec.Taints = append(node.Spec.Taints, corev1.Taint{Key: names.QueuedTaint, Effect: corev1.TaintEffectPreferNoSchedule})
	markLeaving(node)
	changesOn(node).recordOn(node)
}

func markLeaving(node *corev1.Node) {
	if drainplan.IsKarpenters(node) {
		metav1.SetMetaDataLabel(&node.ObjectMeta, names.LeavingLabel, "true")
	}
}

func dropQueuedTaint(node *corev1.Node) {
	node.Spec.Taints = slices.DeleteFunc(node.Spec.Taints, func(taint corev1.Taint) bool { return taint.Key == names.QueuedTaint })
}

// Cordoned reports whether the node is closed to new pods, and to its autoscaler.
func Cordoned(node *corev1.Node) bool {
	return node.Spec.Unschedulable && node.Annotations[handsOff(node)] == "true"
}

// Cordon makes the node Cordoned, and records which of that was our doing.
func Cordon(node *corev1.Node) {
	c := changesOn(node)
	c.Cordoned = c.Cordoned || !node.Spec.Unschedulable
	if value, set := node.Annotations[handsOff(node)]; value != "true" {
		c.ScaleDownDisabled = true
		c.Replaced = nil
		if set {
			c.Replaced = &value
		}
	}
	node.Spec.Unschedulable = true
	metav1.SetMetaDataAnnotation(&node.ObjectMeta, handsOff(node), "true")
	dropQueuedTaint(node)
	markLeaving(node)
	c.recordOn(node)
}

// LeaveLoadBalancers has them stop sending traffic through the node.
func LeaveLoadBalancers(node *corev1.Node) {
	if metav1.HasLabel(node.ObjectMeta, corev1.LabelNodeExcludeBalancers) {
		return
	}
	metav1.SetMetaDataLabel(&node.ObjectMeta, corev1.LabelNodeExcludeBalancers, "true")
	c := changesOn(node)
	c.LeftLoadBalancers = true
	c.recordOn(node)
}

// Release undoes Enqueue, Cordon and LeaveLoadBalancers, and nothing else.
func Release(node *corev1.Node) {
	c := changesOn(node)
	dropQueuedTaint(node)
	delete(node.Labels, names.LeavingLabel)
	if c.LeftLoadBalancers {
		delete(node.Labels, corev1.LabelNodeExcludeBalancers)
	}
	if c.Cordoned {
		node.Spec.Unschedulable = false
	}
	if key := handsOff(node); c.ScaleDownDisabled && node.Annotations[key] == "true" {
		delete(node.Annotations, key)
		if c.Replaced != nil {
			node.Annotations[key] = *c.Replaced
		}
	}
	delete(node.Annotations, ChangesAnnotation)
}
