package drainplan

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	resourcehelper "k8s.io/component-helpers/resource"
	scheduling "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/utils/ptr"
)

// Requests returns what the scheduler reserves for the pod.
func Requests(pod *corev1.Pod) corev1.ResourceList {
	return resourcehelper.PodRequests(pod, resourcehelper.PodResourcesOptions{})
}

// Tolerates reports whether none of the taints keeps the pod away.
func Tolerates(pod *corev1.Pod, taints ...corev1.Taint) bool {
	_, barred := scheduling.FindMatchingUntoleratedTaint(logr.Discard(), taints, pod.Spec.Tolerations,
		func(taint *corev1.Taint) bool { return taint.Effect != corev1.TaintEffectPreferNoSchedule }, false)
	return !barred
}

// Selects reports whether the node suits the pod's selector and node affinity.
func Selects(pod *corev1.Pod, node *corev1.Node) bool {
	matches, _ := nodeaffinity.GetRequiredNodeAffinity(pod).Match(node)
	return matches
}

// NeedsRoom reports whether to find the pod a place before it is evicted from the node. One that
// is pinned there can have none, and one that ranks with placeholders could not take theirs.
func NeedsRoom(pod *corev1.Pod, node *corev1.Node) bool {
	pinned := Selects(pod, node) && !Selects(pod, newNode(node.Labels))
	return !pinned && ptr.Deref(pod.Spec.Priority, 0) > PlaceholderPriority
}

func newNode(labels ...map[string]string) *corev1.Node {
	const name = "new.invalid"
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{}}}
	for _, layer := range labels {
		maps.Copy(node.Labels, layer)
	}
	node.Labels[corev1.LabelHostname] = name
	return node
}

// Place packs pods, largest first, onto the nodes that are open to them, and returns the node for
// each that fits. It knows resources, node affinity and taints, and so is only a forecast: in a
// removal the scheduler has the last word.
func (c *Cluster) Place(pods []*corev1.Pod, leaving ...string) map[*corev1.Pod]string {
	wants := map[*corev1.Pod]corev1.ResourceList{}
	for _, pod := range pods {
		wants[pod] = withSlot(pod)
	}
	pods = slices.SortedStableFunc(slices.Values(pods), func(a, b *corev1.Pod) int {
		x, y := wants[a], wants[b]
		return cmp.Or(y.Cpu().Cmp(*x.Cpu()), y.Memory().Cmp(*x.Memory()))
	})
	placed := map[*corev1.Pod]string{}
	for _, node := range c.Nodes {
		if !Ready(node) || node.Spec.Unschedulable || slices.Contains(leaving, node.Name) {
			continue
		}
		var free corev1.ResourceList
		for _, pod := range pods {
			if placed[pod] != "" || !Selects(pod, node) || !Tolerates(pod, node.Spec.Taints...) {
				continue
			}
			if free == nil {
				free = c.free(node)
			}
			if covers(free, wants[pod]) {
				subtract(free, wants[pod])
				placed[pod] = node.Name
			}
		}
	}
	return placed
}

func (c *Cluster) free(node *corev1.Node) corev1.ResourceList {
	free := corev1.ResourceList{}
	maps.Copy(free, node.Status.Allocatable.DeepCopy())
	for _, pod := range c.PodsOn(node.Name) {
		if !Finished(pod) && ptr.Deref(pod.Spec.Priority, 0) >= PlaceholderPriority {
			subtract(free, withSlot(pod))
		}
	}
	return free
}

func withSlot(pod *corev1.Pod) corev1.ResourceList {
	list := Requests(pod)
	list[corev1.ResourcePods] = *resource.NewQuantity(1, resource.DecimalSI)
	return list
}

func covers(free, wanted corev1.ResourceList) bool {
	for name, amount := range wanted {
		if !amount.IsZero() && amount.Cmp(free[name]) > 0 {
			return false
		}
	}
	return true
}

func subtract(free, taken corev1.ResourceList) {
	for name, amount := range taken {
		left := free[name]
		left.Sub(amount)
		free[name] = left
	}
}

// CanGrowFor reports whether a group or pool that can grow might take a pod which is leaving the node.
func (c *Cluster) CanGrowFor(pod *corev1.Pod, from *corev1.Node) bool {
	ownGroup, _ := c.GroupOf(from.Spec.ProviderID)
	ownPool, _ := c.PoolOf(from.Spec.ProviderID)
	// Neither an empty group's tags nor a pool state the labels that kubelets add, so assume that they suit.
	standard := maps.Clone(from.Labels)
	maps.DeleteFunc(standard, func(key, _ string) bool { return !strings.Contains(key, "kubernetes.io/") })
	groupMight := func(group *Group) bool {
		labels := standard
		if members := c.Members(group); len(members) > 0 {
			labels = members[0].Labels
		}
		suits := Selects(pod, newNode(labels, group.Labels)) && Tolerates(pod, group.Taints...)
		return c.CanGrow(group) && (group == ownGroup || suits)
	}
	poolMight := func(pool *Pool) bool {
		suits := Selects(pod, newNode(standard, pool.Labels)) && Tolerates(pod, pool.Taints...)
		return pool.CanGrow() && (pool == ownPool || suits)
	}
	return slices.ContainsFunc(c.Groups, groupMight) || slices.ContainsFunc(c.Pools, poolMight)
}
