package decide

import (
	"math"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
)

const (
	evictionRetry = 5 * time.Second
	// stuckAfter is how long past its grace period a pod may hold up a working node.
	stuckAfter = time.Minute
	// bindingTime lets a pod arrive that the scheduler had chosen the node for before the cordon.
	bindingTime = 3 * time.Second
)

func (d *decision) awaitJobs() bool {
	const condition = v1alpha1.ConditionJobsFinished
	switch jobs := d.pods(drainplan.Finishes); {
	case len(jobs) == 0 && d.condition(condition).Reason == ReasonDeadline:
	case len(jobs) == 0:
		d.set(condition, metav1.ConditionTrue, "NoJobs", "no job runs on the node")
	case d.urgent():
		d.set(condition, metav1.ConditionFalse, ReasonJobsRunning, count("job", jobs)+" to be restarted elsewhere, or else left to run")
	case d.overdue():
		d.set(condition, metav1.ConditionFalse, ReasonDeadline, count("job", jobs)+" outlasted the deadline")
	default:
		return d.holdAt(condition, v1alpha1.RemovalWaitingForJobs, ReasonJobsRunning, "waiting for %s, until %s", count("job", jobs), clock(d.Status.Deadline.Time))
	}
	return true
}

// evictable returns the pods that are to be evicted, once it is time.
func (d *decision) evictable() []*corev1.Pod {
	fates := []drainplan.Fate{drainplan.Moves, drainplan.Ends}
	if d.overdue() && !d.urgent() {
		fates = append(fates, drainplan.Finishes)
	}
	// A pod that tolerates the cordon can come back for ever. One that has come back goes with the node.
	return slices.DeleteFunc(d.pods(fates...), func(pod *corev1.Pod) bool {
		return drainplan.FateOf(pod) == drainplan.Moves && drainplan.Tolerates(pod, cordonTaint) && !pod.CreationTimestamp.Before(d.Status.StartedAt)
	})
}

func (d *decision) evict() bool {
	const condition = v1alpha1.ConditionDrained
	// The wait also lets the other nodes of a roll join the queue, before a pod moves to one of them.
	if settled := d.condition(v1alpha1.ConditionCordoned).LastTransitionTime.Add(bindingTime); d.Now.Before(settled) && !d.urgent() {
		d.wakeAt(settled)
		return d.holdAt(condition, v1alpha1.RemovalEvicting, ReasonPodsLeaving, "making sure that no pod is on its way to the node")
	}
	d.GraceSeconds = d.grace()
	leaving := d.leaving()
	var blocked []*corev1.Pod
	for _, pod := range d.evictable() {
		if _, refused := d.Blocked[pod.UID]; refused {
			blocked = append(blocked, pod)
			continue
		}
		eviction := Eviction{Pod: pod, Fence: d.fenceFor(pod)}
		if eviction.Fence == nil && replacedAtOnce(pod) {
			eviction.Placeholder = d.placeholder(placeholderName(d.Removal, pod))
		}
		d.Evict = append(d.Evict, eviction)
		leaving = append(leaving, pod)
	}

	if len(blocked) > 0 {
		why := d.Blocked[blocked[0].UID]
		switch action := d.policy.AtDeadline; {
		case !d.overdue() || d.urgent() || action == v1alpha1.DeadlineEvict:
			// A budget on jobs is there to keep others from killing them. A restart kills only one that can run again.
			if !d.urgent() {
				d.restart(v1alpha1.CauseDrained, blocked)
			}
			d.wakeAt(d.Now.Add(evictionRetry))
			return d.holdAt(condition, v1alpha1.RemovalEvicting, ReasonEvictionBlocked, "cannot evict %s: %s; trying every %s, and drain.atDeadline is %s",
				count("pod", blocked), why, evictionRetry, action)
		case action == v1alpha1.DeadlineStop:
			return d.finish(v1alpha1.RemovalFailed, ReasonDeadline, "could not evict %s by the deadline: %s; drain.atDeadline is stop", count("pod", blocked), why)
		}
		d.restart(v1alpha1.CauseDrained, blocked)
		d.Delete = blocked
		leaving = append(leaving, blocked...)
	}
	// Any sooner would cut off a pod that is still serving, and is reached only through its own node.
	d.LeaveLoadBalancers = len(d.Evict) == 0 && !metav1.HasLabel(d.node.ObjectMeta, corev1.LabelNodeExcludeBalancers)
	if len(leaving) > 0 {
		return d.holdAt(condition, v1alpha1.RemovalEvicting, ReasonPodsLeaving, "waiting for %s to stop", count("pod", leaving))
	}
	if d.LeaveLoadBalancers {
		return d.holdAt(condition, v1alpha1.RemovalEvicting, ReasonPodsLeaving, "taking the node out of load balancers")
	}
	d.set(condition, metav1.ConditionTrue, "Drained", "no pod is left to evict or to wait for")
	return true
}

// leaving returns the deleted pods that are worth waiting for. On a broken node none is: no kubelet
// will ever confirm their end. They are not forced out either, since they may still run; they go
// with the Node, when the instance is known to be dead.
func (d *decision) leaving() []*corev1.Pod {
	return slices.DeleteFunc(d.pods(drainplan.Leaving), func(pod *corev1.Pod) bool {
		stuck := pod.DeletionTimestamp.Add(stuckAfter)
		d.wakeAt(stuck)
		return !drainplan.Ready(d.node) || !d.Now.Before(stuck)
	})
}

// grace is never zero, which would drop a pod from the API while it still runs.
func (d *decision) grace() *int64 {
	if seconds := d.Removal.Spec.GracePeriodSeconds; seconds != nil {
		return new(max(1, *seconds))
	}
	if period := d.policy.PodGracePeriod; period != nil {
		return new(max(1, int64(math.Ceil(period.Seconds()))))
	}
	return nil
}

// restart asks the revival controller for a new pod for each job that has not yet asked, or that expects more time than it has.
func (d *decision) restart(cause v1alpha1.Cause, pods []*corev1.Pod) {
	d.Cause, d.RestartBy = cause, d.cleanUpEnds()
	for _, pod := range pods {
		told, err := time.Parse(time.RFC3339, pod.Annotations[v1alpha1.RestartDeadlineAnnotation])
		hasLessTime := !d.RestartBy.IsZero() && (err != nil || d.RestartBy.Before(told))
		if drainplan.IsJob(pod) && (pod.Annotations[v1alpha1.RestartRequestedAnnotation] == "" || hasLessTime) {
			d.Restart = append(d.Restart, pod)
		}
	}
}

// cleanUpEnds is when a restarted job's time runs out, or zero if it has its own grace period.
func (d *decision) cleanUpEnds() time.Time {
	switch grace := d.grace(); {
	case d.provider.endsAtOnce() && (d.provider.isEnding() || !d.provider.lists() && d.Trouble == nil):
		return d.Now
	case d.urgent():
		return d.Status.Deadline.Time
	case grace != nil:
		return d.Now.Add(time.Duration(*grace) * time.Second)
	}
	return time.Time{}
}
