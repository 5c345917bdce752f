package autoscaler

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	resourcehelper "k8s.io/component-helpers/resource"
	scheduling "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/utils/ptr"
)

const (
	// Pods below this priority neither add a node nor keep one.
	expendableBelow = -10

	scaleDownDisabled = "cluster-autoscaler.kubernetes.io/scale-down-disabled"
	toBeDeleted       = "ToBeDeletedByClusterAutoscaler"
)

// group is what the autoscaler believes about an Auto Scaling group.
type group struct {
	name              string
	min, max, desired int
	template          corev1.Node
	// providerIDs are those of its instances that are not terminating.
	providerIDs []string
}

func (g *group) has(node *corev1.Node) bool {
	return slices.Contains(g.providerIDs, node.Spec.ProviderID)
}

// groupOf returns nil for a node of no known instance.
func groupOf(groups []*group, node *corev1.Node) *group {
	for _, g := range groups {
		if g.has(node) {
			return g
		}
	}
	return nil
}

// bin is a present or future node and the room that it has left.
type bin struct {
	node *corev1.Node
	free corev1.ResourceList
}

func newBin(node *corev1.Node) *bin { return &bin{node, node.Status.Allocatable.DeepCopy()} }

func (g *group) newBin(n int) *bin {
	node := g.template.DeepCopy()
	node.Name = fmt.Sprintf("template-%s-%d", g.name, n)
	node.Labels[corev1.LabelHostname] = node.Name
	return newBin(node)
}

func requests(pod *corev1.Pod) corev1.ResourceList {
	list := resourcehelper.PodRequests(pod, resourcehelper.PodResourcesOptions{})
	list[corev1.ResourcePods] = *resource.NewQuantity(1, resource.DecimalSI)
	return list
}

// fits checks resources, node affinity and taints. It knows nothing of affinity between pods.
func (b *bin) fits(pod *corev1.Pod) bool {
	for name, wanted := range requests(pod) {
		if wanted.Cmp(b.free[name]) > 0 {
			return false
		}
	}
	matches, _ := nodeaffinity.GetRequiredNodeAffinity(pod).Match(b.node)
	_, barred := scheduling.FindMatchingUntoleratedTaint(logr.Discard(), b.node.Spec.Taints, pod.Spec.Tolerations,
		func(taint *corev1.Taint) bool { return taint.Effect != corev1.TaintEffectPreferNoSchedule }, false)
	return matches && !barred && !b.node.Spec.Unschedulable
}

func (b *bin) take(pod *corev1.Pod) {
	for name, wanted := range requests(pod) {
		free := b.free[name]
		free.Sub(wanted)
		b.free[name] = free
	}
}

// counts reports whether the pod needs room that the autoscaler should provide.
func counts(pod *corev1.Pod) bool {
	return ptr.Deref(pod.Spec.Priority, 0) >= expendableBelow &&
		pod.Status.Phase != corev1.PodSucceeded && pod.Status.Phase != corev1.PodFailed
}

func unschedulable(pod *corev1.Pod) bool {
	return pod.DeletionTimestamp == nil && slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodScheduled && c.Reason == corev1.PodReasonUnschedulable
	})
}

// starting reports whether a new node has yet to lose the taint that it is created with.
func starting(node *corev1.Node) bool {
	return !slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
		return c.Type == corev1.NodeReady && c.Status != corev1.ConditionTrue
	}) && hasTaint(node, corev1.TaintNodeNotReady)
}

func hasTaint(node *corev1.Node, key string) bool {
	return slices.ContainsFunc(node.Spec.Taints, func(t corev1.Taint) bool { return t.Key == key })
}

// scaleUp returns how many nodes to add to each group, for the unschedulable pods that fit neither
// a present node nor one that is on its way. The first group that suits a pod gets it.
func scaleUp(groups []*group, nodes []corev1.Node, pods []corev1.Pod) map[*group]int {
	var bins []*bin
	byName, joined := map[string]*bin{}, map[*group]int{}
	for i := range nodes {
		if node := &nodes[i]; !starting(node) {
			byName[node.Name] = newBin(node)
			bins = append(bins, byName[node.Name])
			joined[groupOf(groups, node)]++
		}
	}
	for _, g := range groups {
		for range g.desired - joined[g] {
			bins = append(bins, g.newBin(len(bins)))
		}
	}

	var waiting []*corev1.Pod
	for i := range pods {
		pod := &pods[i]
		// A pod that is preempting others already has its node.
		switch node := cmp.Or(pod.Spec.NodeName, pod.Status.NominatedNodeName); {
		case !counts(pod):
		case byName[node] != nil:
			byName[node].take(pod)
		case node == "" && unschedulable(pod):
			waiting = append(waiting, pod)
		}
	}
	// A different order could pack worse in the next scan, and add a node for the same pods.
	slices.SortFunc(waiting, func(a, b *corev1.Pod) int { return cmp.Compare(a.UID, b.UID) })

	added := map[*group]int{}
	for _, pod := range waiting {
		if i := slices.IndexFunc(bins, func(b *bin) bool { return b.fits(pod) }); i >= 0 {
			bins[i].take(pod)
			continue
		}
		for _, g := range groups {
			if b := g.newBin(len(bins)); g.desired+added[g] < g.max && b.fits(pod) {
				b.take(pod)
				bins = append(bins, b)
				added[g]++
				break
			}
		}
	}
	return added
}

// busyNodes returns the names of the nodes that have a pod which would have to move.
func busyNodes(pods []corev1.Pod) map[string]bool {
	busy := map[string]bool{}
	for i := range pods {
		pod := &pods[i]
		owner := metav1.GetControllerOfNoCopy(pod)
		_, static := pod.Annotations[corev1.MirrorPodAnnotationKey]
		if counts(pod) && !static && (owner == nil || owner.Kind != "DaemonSet") {
			busy[pod.Spec.NodeName] = true
		}
	}
	return busy
}
