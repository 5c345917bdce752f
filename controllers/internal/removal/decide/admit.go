package decide

import (
	"cmp"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
)

// spotNotice is the longest that EC2 warns ahead.
const spotNotice = 2 * time.Minute

// identify pins the removal to one instance for good.
func (d *decision) identify() {
	id := cmp.Or(d.Status.ProviderID, d.Removal.Spec.ProviderID)
	if node := d.Node; node != nil {
		meantByName := id == "" && !node.CreationTimestamp.After(d.Removal.CreationTimestamp.Time)
		meantByID := id != "" && id == node.Spec.ProviderID
		if meantByName || meantByID {
			id = node.Spec.ProviderID
			d.node = node
		}
	}
	d.Status.ProviderID = id
	d.chooseProvider()
	d.policy = d.Policy(d.Status.NodeGroup)
}

// check ends a removal that may not go on, and pauses one that must not act.
func (d *decision) check() bool {
	source := d.Removal.Spec.Source
	started := d.Status.StartedAt != nil
	listed := d.provider.lists()
	needsAWS := !listed || d.node == nil
	canWaitToStart := !started && !d.urgent()
	inGroupStill := listed && !d.provider.isEnding()
	switch {
	case d.Removal.Spec.Cancel || d.Removal.DeletionTimestamp != nil:
		return d.finish(v1alpha1.RemovalCancelled, ReasonCancelled, "the removal was cancelled")
	case d.node == nil && d.Removal.Status.ProviderID == "":
		return d.finish(v1alpha1.RemovalRefused, ReasonNodeNotFound, "there is no node %s, or it is not the one that the request meant", d.Removal.Name)
	case d.Trouble != nil && !listed && d.node != nil && d.urgent() && d.everyPolicyAllows():
		return d.saveJobsWithoutAWS()
	case d.Trouble != nil && (needsAWS || canWaitToStart):
		return d.holdForAWS("")
	case d.node == nil && inGroupStill && !d.urgent():
		return d.finish(v1alpha1.RemovalFailed, ReasonNodeDeleted, "something else deleted the Node; %s is still in %s, and was not terminated", d.instance(), d.provider.home())
	case d.node == nil:
		return d.finish(v1alpha1.RemovalSucceeded, ReasonNodeGone, "the node went without being terminated by this removal")
	case started && !listed && (d.urgent() || !drainplan.Ready(d.node)):
		return d.awaitNodeGone() // The provider has already forgotten the instance.
	}
	// EC2 ends a spot instance itself, so the right to terminate does not matter.
	if refusal := d.Check(d.node); refusal != nil && (!d.urgent() || refusal.Reason != drainplan.ReasonNotOwned) {
		return d.finish(v1alpha1.RemovalRefused, refusal.Reason, "%s", refusal.Message)
	}
	switch {
	case !started && drainplan.Ignores(d.policy, source):
		return d.finish(v1alpha1.RemovalRefused, ReasonNoticeIgnored, "drain.on%s is false for %s", source, d.provider.home())
	case d.policy.Suspend:
		return d.hold("", ReasonSuspended, "drain.suspend is true for %s", d.provider.home())
	case drainplan.AutoscalerIsRemoving(d.node):
		return d.hold("", ReasonAutoscalerRemoving, "cluster-autoscaler is removing the node itself")
	}
	return true
}

// everyPolicyAllows reports whether the node may be drained, whichever group it turns out to be in.
func (d *decision) everyPolicyAllows() bool {
	for name, policy := range d.Config.NodeGroups {
		if policy.Suspend || drainplan.CheckPolicy("the group "+name, policy, d.node) != nil {
			return false
		}
	}
	return true
}

// saveJobsWithoutAWS does the part of a spot warning that needs no group. The two minutes do not wait for AWS.
func (d *decision) saveJobsWithoutAWS() bool {
	if d.admit() && d.cordon() {
		d.restart(v1alpha1.CauseNodeLost, d.pods(drainplan.Finishes))
		d.holdForAWS("")
	}
	return false
}

// admit starts a removal. By now its window and its turn have come.
func (d *decision) admit() bool {
	if d.Status.StartedAt != nil {
		d.setDeadline()
		return true
	}
	d.Status.StartedAt = d.stamp()
	d.setDeadline()
	d.hold(v1alpha1.RemovalSurging, ReasonCordoning, "cordoning the node")
	// The start is stored before anything is changed, so that no turn is taken twice. A spot warning takes none.
	d.Weighty = !d.urgent()
	return d.urgent()
}

func (d *decision) jobTimeout() time.Duration {
	switch seconds := d.Removal.Spec.JobTimeoutSeconds; {
	case d.urgent():
		return spotNotice
	case seconds != nil:
		return time.Duration(*seconds) * time.Second
	}
	return d.policy.JobTimeout.Duration
}

func (d *decision) setDeadline() {
	deadline := metav1.NewTime(d.Status.StartedAt.Add(d.jobTimeout()).Truncate(time.Second))
	if isRenewal(d.Removal) && d.Removal.Spec.JobTimeoutSeconds == nil {
		deadline = d.afterEveryJob(deadline)
	}
	notice := d.maintenanceDeadline()
	if own := d.Removal.Spec.Deadline; own != nil && own != notice {
		deadline = *own
	}
	if notice.Before(&deadline) {
		deadline = *notice
	}
	d.Status.Deadline = &deadline
	d.wakeAt(deadline.Time)
}

// cordon also puts the cordon back if someone has lifted it.
func (d *decision) cordon() bool {
	if !Cordoned(d.node) {
		d.Cordon = true
		if d.urgent() {
			d.restart(v1alpha1.CauseNodeLost, d.pods(drainplan.Finishes)) // In a storm, a further step is seconds away.
		}
		return d.holdAt(v1alpha1.ConditionCordoned, "", ReasonCordoning, "cordoning the node")
	}
	d.set(v1alpha1.ConditionCordoned, metav1.ConditionTrue, "Cordoned", "the node takes no new pods")
	if d.provider.isEnding() {
		return d.awaitNodeGone()
	}
	return true
}
