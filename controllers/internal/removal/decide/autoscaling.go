package decide

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
)

// autoScaling provides the nodes of groups, which have a minimum and a desired capacity.
type autoScaling struct {
	*decision
	group     *drainplan.Group
	lifecycle drainplan.Lifecycle
}

func (d autoScaling) lists() bool      { return d.group != nil }
func (d autoScaling) isEnding() bool   { return d.lifecycle.Ending() }
func (d autoScaling) endsAtOnce() bool { return true }
func (d autoScaling) home() string     { return "the group " + d.group.Name }
func (d autoScaling) dueAt() time.Time { return time.Time{} }

func (d autoScaling) limit() string {
	if d.CanGrow(d.group) {
		return ""
	}
	return fmt.Sprintf("%s is at its maximum of %d", d.home(), d.group.Max)
}

// keepOff names the nodes. The autoscaler would expect any label of theirs on a new one too.
func (d autoScaling) keepOff(placeholder *corev1.Pod, leaving func(*corev1.Node) bool) {
	barFrom(placeholder, d.Nodes, leaving)
}

func (d autoScaling) reserveMinimum(lacks *need) {
	short := d.Shortfall(d.group, d.node, d.Status.StartedAt.Time)
	spare := d.placeholder(spareName(d.Removal))
	// While jobs run, the autoscaler may take an idle node away again. Answering each time would
	// go round in circles, so the minimum is next looked at when they have ended.
	jobsRun := len(d.pods(drainplan.Finishes)) > 0 && !d.overdue()
	if jobsRun && d.Status.Phase == v1alpha1.RemovalWaitingForJobs {
		return
	}
	lacks.nodes = short
	if short > 0 && !d.CanGrow(d.group) {
		lacks.stuck = true
	}
	switch {
	case spare == nil && short > 0:
		d.Create = append(d.Create, ownedBy(d.Removal, spareFor(d.Cluster, d.group, spareName(d.Removal))))
	case spare == nil || useless(d.Cluster, spare):
	case short > 0 && slices.Contains(d.Members(d.group), host(d.Cluster, spare)):
		d.Drop = append(d.Drop, spare) // Its node was not enough. The next spare is barred from that one too.
	case short == 0 && spare.Spec.NodeName == "" && len(d.Place([]*corev1.Pod{spare})) == 0:
		d.Drop = append(d.Drop, spare)
	}
}

func (d autoScaling) awaitAnswer() bool {
	return d.hold(v1alpha1.RemovalTerminating, ReasonAwaitingAWS, "waiting to see whether AWS took the call to terminate %s", d.instance())
}

func (d autoScaling) terminate() bool {
	const condition, phase = v1alpha1.ConditionTerminated, v1alpha1.RemovalTerminating
	switch {
	case d.Trouble != nil && d.Trouble.Denied:
		return d.finish(v1alpha1.RemovalFailed, ReasonAWSDenied, "%s; give the controller's role removal-policy.json, and ask again", d.Trouble.Message)
	case d.Trouble != nil && d.isStuckTerminating(d.Status):
		return d.finish(v1alpha1.RemovalFailed, ReasonTerminationTimedOut, "%s; it has tried for %s", d.Trouble.Message, terminationPatience)
	case d.Status.TerminationRequestedAt != nil && d.isStuckTerminating(d.Status):
		return d.finish(v1alpha1.RemovalFailed, ReasonTerminationTimedOut, "AWS has answered no call to terminate %s in %s, and it still runs", d.instance(), terminationPatience)
	case d.lifecycle != drainplan.InService && d.isStuckTerminating(d.Status):
		return d.finish(v1alpha1.RemovalFailed, ReasonTerminationTimedOut, "%s is %s after %s, and is terminated only when InService", d.instance(), d.lifecycle, terminationPatience)
	case d.Trouble != nil:
		d.holdForAWS(phase)
		d.set(condition, metav1.ConditionFalse, d.Status.Reason, d.Status.Message)
		return false
	case d.lifecycle != drainplan.InService:
		d.wakeAt(d.Now.Add(evictionRetry))
		return d.holdAt(condition, phase, ReasonAwaitingAWS, "%s is %s, and is terminated only when InService", d.instance(), d.lifecycle)
	}
	// The call has no idempotency token, and an earlier one may have worked whatever AWS shows.
	// So only the first lowers capacity. Without that the group replaces the node, which is also
	// right when the node is still needed.
	firstCall := d.Status.TerminationRequestedAt == nil
	aboveMinimum := d.group.Desired > d.Minimum(d.group) && d.Shortfall(d.group, d.node, d.Status.StartedAt.Time) == 0
	// Rebalancing launches a replacement without raising capacity. After a decrement, AWS would end another node too.
	isReplaced := d.group.Live() > d.group.Desired
	d.Decrement = firstCall && aboveMinimum && !isReplaced && !d.proceeding()
	d.Terminate, d.Weighty = true, true
	d.Status.TerminationRequestedAt = d.stamp()
	if d.Decrement {
		return d.holdAt(condition, phase, ReasonAwaitingAWS, "asking AWS to terminate %s and shrink its group", d.instance())
	}
	return d.holdAt(condition, phase, ReasonAwaitingAWS, "asking AWS to terminate %s and replace it", d.instance())
}
