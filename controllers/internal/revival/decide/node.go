package decide

import (
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

const (
	// watchLag allows for GoneAt being when we heard of it, by our own clock.
	watchLag = 5 * time.Second
	// plankLag is how long Plank may take to end a job whose pod it has deleted for a timeout. Its ten
	// workers share 5 writes a second.
	plankLag = 10 * time.Second
)

// Node is a Node as it was last seen.
type Node struct {
	*corev1.Node
	Gone bool
	// GoneAt is zero if nobody saw it go.
	GoneAt time.Time
	// DownAt is the last time that it is known to have been down. ShutdownAt is when it announced the shutdown that it is in.
	DownAt, ShutdownAt time.Time
	// RebootedAt is when it was seen to be back from its last reboot.
	RebootedAt time.Time
}

// Ending reports whether the node is being ended, and since when if that is known. A cordon does not count,
// nor does the taint karpenter.sh/disrupted: Karpenter may lift it, and deletes the Node before any pod.
func (n Node) Ending() (since time.Time, ending bool) {
	var starts []time.Time
	if n.DeletionTimestamp != nil {
		starts = append(starts, n.DeletionTimestamp.Time)
	}
	for _, taint := range n.Spec.Taints {
		if taint.Key != names.AutoscalerTaint {
			continue
		}
		seconds, err := strconv.ParseInt(taint.Value, 10, 64)
		if err != nil {
			return time.Time{}, true
		}
		starts = append(starts, time.Unix(seconds, 0))
	}
	if len(starts) == 0 {
		return time.Time{}, false
	}
	return slices.MinFunc(starts, time.Time.Compare), true
}

// NeedsNode reports whether only the pod's Node can tell if the pod is lost.
func (s Snapshot) NeedsNode(pod Pod) bool {
	asSeen := s.classify(pod)
	pod.Nodes = []Node{{Node: &corev1.Node{}, Gone: true}}
	return s.Policy.Off == "" && (asSeen.byNode || s.classify(pod).byNode)
}

// deletedUnexplained is a plain deletion, such as Karpenter's at a node's deadline, or a person's. A pod that
// gives a reason is judged by that alone, or a reason that the policy leaves out would be revived after all.
func deletedUnexplained(pod Pod) bool {
	return pod.DeletionTimestamp != nil && pod.Spec.NodeName != "" && pod.Status.Reason == "" && !disrupted(pod)
}

// lossByNode goes by the state of the node when the pod was deleted. What came later is no cause: an
// autoscaler soon removes a node that a person has emptied.
func lossByNode(pod Pod) loss {
	if len(pod.Nodes) == 0 {
		return loss{}
	}
	deleted := deletedAt(pod)
	node := pod.Nodes[0]
	if node.CreationTimestamp.After(deleted) {
		// Another has taken the name, and the pod's own went unseen.
		return loss{cause: v1alpha1.CauseNodeLost, at: deleted, byNode: true, nodeGone: true}
	}
	for _, namesake := range pod.Nodes[1:] {
		if namesake.CreationTimestamp.Time.Before(deleted) {
			node = namesake
		}
	}
	switch since, ending := node.Ending(); {
	case ending && !since.After(deleted):
		return loss{cause: v1alpha1.CauseDrained, at: deleted, byNode: true, nodeGone: node.Gone}
	case !ending && node.Gone && node.GoneAt.Before(deleted.Add(watchLag)):
		return loss{cause: v1alpha1.CauseNodeLost, at: deleted, byNode: true, nodeGone: true}
	}
	return loss{}
}

// mayBePlanks reports whether a deletion could yet prove to be one of Plank's timeouts, and until when. Plank
// deletes the pod first, and says why afterwards. An undecorated test is not waited for, as it could
// answer SIGTERM with 0.
func (s Snapshot) mayBePlanks(pod Pod) (until time.Time, may bool) {
	until = deletedAt(pod).Add(plankLag)
	couldPass := !pod.Decorated && !pod.Gone && pod.Status.Phase == corev1.PodRunning
	return until, s.Now.Before(until) && !s.plankReacted && !couldPass
}
