package decide

import (
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
)

// spotMargin is how long before a reclaim pods are evicted, with room for them or without.
const spotMargin = time.Minute

// need is what a removal still lacks.
type need struct {
	// pods have no place yet, and stuck means that one of them cannot get one.
	pods  []*corev1.Pod
	nodes int
	stuck bool
}

func (n need) String() string {
	var parts []string
	if len(n.pods) > 0 {
		parts = append(parts, "room for "+count("pod", n.pods))
	}
	if n.nodes > 0 {
		parts = append(parts, fmt.Sprintf("%d more Ready to keep the group's minimum", n.nodes))
	}
	return strings.Join(parts, " and ")
}

// surge reserves a place for each pod that must move, with a placeholder. The scheduler puts it
// on a present node if it can, so the autoscaler adds a node only when one is needed.
func (d *decision) surge() bool {
	const condition = v1alpha1.ConditionCapacityReady
	jobs := d.pods(drainplan.Finishes)
	if d.urgent() {
		d.restart(v1alpha1.CauseNodeLost, jobs) // Their new pods ask for room themselves.
	} else if len(jobs) > 0 && d.mustStop() {
		return d.finish(v1alpha1.RemovalFailed, ReasonDeadline, "%s still ran at the deadline, and drain.atDeadline is stop", count("job", jobs))
	}
	d.dropUnwanted()
	switch {
	case !d.policy.Surge:
		d.set(condition, metav1.ConditionUnknown, "SurgeOff", "drain.surge is false")
		return true
	case !drainplan.Ready(d.node):
		d.set(condition, metav1.ConditionUnknown, "NodeNotReady", "the node is not Ready, so no capacity is lost with it")
		return true
	}

	var lacks need
	d.reserveRoom(&lacks)
	d.provider.reserveMinimum(&lacks)
	switch {
	case len(lacks.pods) > 0 || lacks.nodes > 0:
		return d.awaitCapacity(lacks)
	case d.isTooEarlyForRoom():
		d.set(condition, metav1.ConditionUnknown, ReasonJobsRunning, "room for other pods is asked for when the jobs have finished")
	case d.proceeding() && d.condition(v1alpha1.ConditionDrained).Status != "":
		// The pods that lacked room have left the node, and may lack it still.
	default:
		d.set(condition, metav1.ConditionTrue, "Ready", "there is room for the pods that must move")
	}
	return true
}

// mustStop reports whether what is still undone fails the removal. Nothing stops a spot interruption.
func (d *decision) mustStop() bool {
	return d.overdue() && !d.urgent() && d.policy.AtDeadline == v1alpha1.DeadlineStop
}

func (d *decision) proceeding() bool {
	return Proceeding(d.condition(v1alpha1.ConditionCapacityReady).Reason)
}

func (d *decision) awaitCapacity(lacks need) bool {
	const condition = v1alpha1.ConditionCapacityReady
	if len(lacks.pods) > 0 && d.mustStop() {
		return d.finish(v1alpha1.RemovalFailed, ReasonDeadline, "it still needed %s at the deadline, and drain.atDeadline is stop", lacks)
	}
	if lacks.stuck {
		return d.withoutCapacity(ReasonGroupAtMaximum, fmt.Sprintf("it needs %s, but %s", lacks, d.provider.limit()))
	}
	since := d.stamp().Time
	if c := d.condition(condition); strings.TrimPrefix(c.Reason, proceedingPrefix) == ReasonGroupAtMaximum {
		meta.RemoveStatusCondition(&d.Status.Conditions, condition) // Only now can a node be on its way.
	} else if c.Status == metav1.ConditionFalse {
		since = c.LastTransitionTime.Time
	}
	timeout := since.Add(d.policy.SurgeTimeout.Duration)
	if d.urgent() {
		timeout = d.Status.Deadline.Add(-spotMargin)
	}
	d.wakeAt(timeout)
	if !d.Now.Before(timeout) {
		return d.withoutCapacity(ReasonSurgeTimedOut, fmt.Sprintf("it needs %s, and no node had come by %s%s", lacks, clock(timeout), d.schedulersWord()))
	}
	return d.holdAt(condition, v1alpha1.RemovalSurging, ReasonAwaitingCapacity, "waiting for %s, until %s", lacks, clock(timeout))
}

// schedulersWord tells a slow node from a pod that no node would suit.
func (d *decision) schedulersWord() string {
	for _, placeholder := range d.Placeholders {
		for _, c := range placeholder.Status.Conditions {
			if c.Type == corev1.PodScheduled && c.Status == corev1.ConditionFalse && c.Message != "" {
				reasons, _, _ := strings.Cut(c.Message, ". ")
				return " (" + reasons + ")"
			}
		}
	}
	return ""
}

func (d *decision) withoutCapacity(reason, problem string) bool {
	const condition = v1alpha1.ConditionCapacityReady
	switch action := d.policy.WithoutCapacity; {
	case d.Trouble != nil && action != v1alpha1.CapacityWait && !d.urgent():
		return d.holdForAWS(v1alpha1.RemovalSurging) // What is known of the groups is too old to give up on.
	case action == v1alpha1.CapacityProceed || d.urgent():
		d.Weighty = true
		d.set(condition, metav1.ConditionFalse, proceedingPrefix+reason, problem+"; going on without")
		return true
	case action == v1alpha1.CapacityStop:
		d.set(condition, metav1.ConditionFalse, reason, problem)
		return d.finish(v1alpha1.RemovalFailed, reason, "%s; drain.withoutCapacity is stop", problem)
	}
	return d.holdAt(condition, v1alpha1.RemovalSurging, reason, "%s; drain.withoutCapacity is wait", problem)
}
