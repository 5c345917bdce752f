package decide

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
)

const (
	// describeLag is how long a provider is given to show a termination whose reply was lost.
	describeLag = 10 * time.Second
	// reclaimPatience is how long past its time a spot warning is believed.
	reclaimPatience = 15 * time.Minute
	// terminationPatience is how long a provider may take over a termination.
	terminationPatience = 30 * time.Minute
)

func (d *decision) terminate() bool {
	switch {
	case d.urgent() && d.Now.After(d.Status.Deadline.Add(reclaimPatience)):
		return d.finish(v1alpha1.RemovalFailed, ReasonNotReclaimed, "EC2 has not reclaimed %s, %s after it was due to", d.instance(), reclaimPatience)
	case d.urgent():
		return d.holdAt(v1alpha1.ConditionTerminated, v1alpha1.RemovalEvicting, ReasonAwaitingReclaim, "waiting for EC2 to reclaim %s", d.instance())
	}
	return d.provider.terminate()
}

func (d *decision) isStuckTerminating(status v1alpha1.NodeRemovalStatus) bool {
	began := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionTerminated)
	return status.Phase == v1alpha1.RemovalTerminating && began != nil && d.Now.Sub(began.LastTransitionTime.Time) >= terminationPatience
}

// Accepted records that AWS or Karpenter has taken the request, which is then never made again.
func Accepted(status *v1alpha1.NodeRemovalStatus) {
	status.Reason, status.Message = ReasonInstanceEnding, instanceName(status.ProviderID)+" is terminating; waiting for its Node to go"
	stillTerminating(status)
}

// Refused records that the call had no effect. earlier is TerminationRequestedAt from before it.
func Refused(status *v1alpha1.NodeRemovalStatus, earlier *metav1.Time, why *Trouble) {
	status.TerminationRequestedAt = earlier
	status.Reason, status.Message = why.status()
	stillTerminating(status)
}

func stillTerminating(status *v1alpha1.NodeRemovalStatus) {
	meta.SetStatusCondition(&status.Conditions, metav1.Condition{
		Type: v1alpha1.ConditionTerminated, Status: metav1.ConditionFalse, Reason: status.Reason, Message: conditionMessage(status.Message),
		ObservedGeneration: status.ObservedGeneration,
	})
}

// confirm follows a termination that may have begun. It comes before every other stage, since
// from then on nothing can be cancelled or refused.
func (d *decision) confirm() bool {
	requested := d.Status.TerminationRequestedAt
	switch {
	case d.condition(v1alpha1.ConditionTerminated).Reason == ReasonInstanceEnding:
		return d.awaitNodeGone()
	case requested == nil:
		return true
	case d.Trouble != nil && !d.Trouble.Denied:
		return d.holdForAWS(v1alpha1.RemovalTerminating)
	case !d.provider.lists() || d.provider.isEnding():
		return d.awaitNodeGone()
	case d.Now.Before(requested.Add(describeLag)):
		d.wakeAt(requested.Add(describeLag))
		return d.provider.awaitAnswer()
	}
	// The call came to nothing. Time has passed, so everything is checked again.
	d.Weighty = true
	return true
}

func (d *decision) awaitNodeGone() bool {
	const condition = v1alpha1.ConditionTerminated
	if d.node != nil {
		if d.provider.endsAtOnce() || d.urgent() {
			// Jobs on a broken node never end. Now that they cannot run twice, have them made again.
			d.restart(v1alpha1.CauseNodeLost, slices.DeleteFunc(slices.Clone(d.Pods), drainplan.Finished))
		}
		return d.holdAt(condition, v1alpha1.RemovalTerminating, ReasonInstanceEnding, "%s is terminating; waiting for its Node to go", d.instance())
	}
	d.set(condition, metav1.ConditionTrue, ReasonTerminated, "the Node is gone")
	if d.Status.TerminationRequestedAt == nil {
		return d.finish(v1alpha1.RemovalSucceeded, ReasonNodeGone, "the node went without being terminated by this removal")
	}
	return d.finish(v1alpha1.RemovalSucceeded, ReasonTerminated, "%s was terminated, and its Node is gone", d.instance())
}
