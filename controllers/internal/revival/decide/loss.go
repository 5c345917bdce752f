package decide

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
)

// loss is what has befallen a pod. Its cause is empty if nothing has.
type loss struct {
	cause v1alpha1.Cause
	// at is when, if the pod tells. late means that the containers were stopped before that: a kubelet
	// marks a pod only once they have, and a node's absence is noticed after the fact.
	at   time.Time
	late bool
	// requested means that the pod is still healthy, and may run on.
	requested bool
	// byNode means that only the pod's Node shows the loss, and nodeGone that the Node no longer exists.
	byNode, nodeGone bool
	// inDoubtUntil is set, with no cause, if the pod could prove lost by then.
	inDoubtUntil time.Time
}

// The kubelet's reasons for stopping a pod.
const reasonEvicted, reasonShutdown, reasonPreempting = "Evicted", "Terminated", "Preempting"

// intentions are marks that precede a deletion, which may never come.
var intentions = []string{"EvictionByEvictionAPI", corev1.PodReasonPreemptionByScheduler, "DeletionByTaintManager", "DeletionByDeviceTaintManager"}

func (s Snapshot) classify(pod Pod) loss {
	switch {
	case pod.Status.Phase == corev1.PodSucceeded:
		return loss{}
	case outOfMemory(pod) && !s.Policy.RetryMemoryUpTo.IsZero() && slices.ContainsFunc(tests(pod), wasKilled):
		return loss{cause: v1alpha1.CauseOutOfMemory, at: lastStop(pod)}
	case outOfMemory(pod):
		return loss{} // Plank says so itself.
	}
	// A deletion that the pod does not explain is judged by the node as it was then, and a mark by the policy's reasons.
	if l := lossByPod(pod, s.Policy.Reasons); l.cause != "" || pod.Gone || pod.DeletionTimestamp != nil {
		return l
	}
	death, certain := s.nodeDeath(pod)
	switch {
	case failedBySignal(pod) && !disrupted(pod), sidecarIsOrphaned(pod):
		return s.lossBySignal(pod)
	case !certain || !running(pod):
		return loss{}
	case s.Now.Before(death):
		return loss{inDoubtUntil: death}
	}
	return loss{cause: v1alpha1.CauseNodeLost, at: s.Now, late: true, byNode: true}
}

func lossByPod(pod Pod, reasons []string) loss {
	status := pod.Status
	failed := status.Phase == corev1.PodFailed
	leaving := pod.Gone || pod.DeletionTimestamp != nil
	if ownDiskLimit(pod) {
		return loss{cause: v1alpha1.CauseDiskLimit}
	}
	for _, condition := range status.Conditions {
		marksLoss := condition.Status == corev1.ConditionTrue && slices.Contains(reasons, condition.Reason)
		if marksLoss && (failed || leaving) {
			l := loss{cause: causeOf(condition.Reason, status), at: condition.LastTransitionTime.Time}
			byKubelet := slices.Contains([]string{reasonEvicted, reasonShutdown, reasonPreempting}, status.Reason)
			l.late = byKubelet || !slices.Contains(intentions, condition.Reason)
			if !l.late && !leaving {
				l.at = time.Time{} // Nothing has told the test to stop, so only its exit code can show a loss.
			}
			return l
		}
	}
	request := requestOf(pod)
	foundDead := slices.ContainsFunc(slices.Concat(status.InitContainerStatuses, status.ContainerStatuses), func(c corev1.ContainerStatus) bool { return unaccounted(c.State.Terminated) })
	switch {
	case failed && drainplan.Refused(status):
		return loss{cause: v1alpha1.CauseRefused, late: true}
	case failed && status.Reason == reasonShutdown && strings.Contains(status.Message, "imminent node shutdown"):
		return loss{cause: v1alpha1.CauseNodeLost, late: true}
	case failed && !leaving && status.Reason == "" && foundDead:
		return loss{cause: v1alpha1.CauseNodeLost, late: true}
	case status.Phase == corev1.PodUnknown, status.Reason == "NodeLost" && leaving:
		return loss{cause: v1alpha1.CauseNodeLost, at: deletedAt(pod)}
	case request != "" && leaving:
		return loss{cause: request, at: deletedAt(pod)}
	case request != "" && !failed:
		return loss{cause: request, requested: true}
	case !failed && forcedOut(pod):
		return loss{cause: v1alpha1.CauseVanished, at: deletedAt(pod)}
	case deletedUnexplained(pod):
		return lossByNode(pod)
	}
	return loss{}
}

func causeOf(conditionReason string, status corev1.PodStatus) v1alpha1.Cause {
	switch {
	case drainplan.Refused(status):
		return v1alpha1.CauseRefused
	case status.Reason == reasonEvicted:
		return v1alpha1.CauseNodePressure
	case status.Reason == reasonPreempting, conditionReason == corev1.PodReasonPreemptionByScheduler:
		return v1alpha1.CausePreempted
	case conditionReason == "EvictionByEvictionAPI" && status.Reason != reasonShutdown:
		return v1alpha1.CauseDrained
	}
	return v1alpha1.CauseNodeLost
}

// ownDiskLimit is the one eviction that a kubelet does not mark as a disruption. A later drain may
// mark the pod all the same, so the message counts too.
func ownDiskLimit(pod Pod) bool {
	evicted := pod.Status.Reason == reasonEvicted && !drainplan.Refused(pod.Status)
	return evicted && (!disrupted(pod) || strings.Contains(pod.Status.Message, " limit"))
}

func disrupted(pod Pod) bool {
	return slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.DisruptionTarget && c.Status == corev1.ConditionTrue
	})
}

// forcedOut is a deletion without grace. Plank's timeouts delete gracefully, which for a pod that has
// no node or no grace period looks the same; so does a person stopping a job. Those are left to Plank.
func forcedOut(pod Pod) bool {
	return ptr.Deref(pod.DeletionGracePeriodSeconds, 1) == 0 && pod.Spec.NodeName != "" && ptr.Deref(pod.Spec.TerminationGracePeriodSeconds, 1) != 0
}

func requestOf(pod Pod) v1alpha1.Cause {
	if cause := v1alpha1.Cause(pod.Annotations[v1alpha1.RestartRequestedAnnotation]); cause == v1alpha1.CauseNodeLost || cause == v1alpha1.CauseDrained {
		return cause
	}
	return ""
}

// deletedAt is when deletion was first asked for, or zero.
func deletedAt(pod Pod) time.Time {
	if pod.FirstDeleted.IsZero() {
		return DeletionTime(pod.Pod)
	}
	return pod.FirstDeleted
}

// DeletionTime is when this version of a pod says that deletion was asked for, or zero. The timestamp
// itself is the end of the grace period.
func DeletionTime(pod *corev1.Pod) time.Time {
	if pod.DeletionTimestamp == nil {
		return time.Time{}
	}
	return pod.DeletionTimestamp.Add(-time.Duration(ptr.Deref(pod.DeletionGracePeriodSeconds, 0)) * time.Second)
}
