package decide

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
)

// maintenanceDeadline is when AWS needs the jobs gone, or nil.
func (d *decision) maintenanceDeadline() *metav1.Time {
	switch spec := d.Removal.Spec; {
	case d.urgent():
		return nil
	case spec.Source.IsNotice():
		return spec.Deadline
	}
	return d.Removal.Spec.MaintenanceDeadline
}

// latestStart is when jobs would just get their time before AWS or Karpenter acts. It is zero if neither will.
func (d *decision) latestStart() time.Time {
	latest := d.provider.dueAt()
	if deadline := d.maintenanceDeadline(); deadline != nil {
		if forNotice := deadline.Add(-d.jobTimeout()); latest.IsZero() || forNotice.Before(latest) {
			return forNotice
		}
	}
	return latest
}

// mustQueue reports whether the removal has yet to start, and can wait for a window and a turn. AWS and expiry wait for neither.
func (d *decision) mustQueue() bool {
	latest := d.latestStart()
	d.wakeAt(latest)
	isDue := !latest.IsZero() && !d.Now.Before(latest)
	return d.Status.StartedAt == nil && !d.urgent() && !d.provider.isEnding() && !isDue
}

func (d *decision) awaitWindow() bool {
	if !d.mustQueue() {
		return true
	}
	opens := nextOpening(d.policy.Windows, d.Now)
	if latest := d.latestStart(); !latest.IsZero() && (opens.IsZero() || latest.Before(opens)) {
		opens = latest
	}
	switch {
	case opens.IsZero():
		return d.hold(v1alpha1.RemovalPending, ReasonOutsideWindow, "no window of drain.windows ever opens")
	case opens.After(d.Now):
		d.wakeAt(opens)
		return d.hold(v1alpha1.RemovalPending, ReasonOutsideWindow, "outside drain.windows; it can start at %s", clock(opens))
	}
	return true
}

func (d *decision) awaitTurn() bool {
	if !d.mustQueue() {
		return true
	}
	if denied := d.deniedMeanwhile(); denied != nil {
		return d.finish(v1alpha1.RemovalFailed, ReasonAWSDenied, "it did not start, as AWS refused to terminate %s of the same group; mend that, and ask again", denied.Name)
	}
	var inCluster, inGroup int32
	for _, other := range d.Underway() {
		if d.isStuckTerminating(other.Status) {
			continue // Its node is empty, and the others need not wait for AWS with it.
		}
		inCluster++
		if other.Status.NodeGroup == d.Status.NodeGroup {
			inGroup++
		}
	}
	switch {
	case inGroup >= d.policy.MaxConcurrent:
		return d.hold(v1alpha1.RemovalPending, ReasonQueued, "waiting its turn: drain.maxConcurrent is %d for %s", d.policy.MaxConcurrent, d.provider.home())
	case inCluster >= d.Config.MaxConcurrent:
		return d.hold(v1alpha1.RemovalPending, ReasonQueued, "waiting its turn: drain.maxConcurrent is %d for the cluster", d.Config.MaxConcurrent)
	}
	return true
}

// deniedMeanwhile returns a removal of the group that IAM stopped while this one waited. Going on
// would drain every queued node for nothing.
func (d *decision) deniedMeanwhile() *v1alpha1.NodeRemoval {
	for _, other := range d.Removals {
		status := other.Status
		wasDenied := status.Reason == ReasonAWSDenied && status.StartedAt != nil
		if wasDenied && status.NodeGroup == d.Status.NodeGroup && d.Removal.CreationTimestamp.Before(status.FinishedAt) {
			return other
		}
	}
	return nil
}

// markQueue keeps pods from moving to a node whose own turn is coming. The cordon takes the mark's place.
func (d *decision) markQueue() {
	if d.node == nil || d.Status.StartedAt != nil || d.Status.Phase.Finished() {
		return
	}
	waits := d.Status.Reason == ReasonQueued || d.Status.Reason == ReasonNewNodesUnproven
	d.Enqueue = waits && !drainplan.IsQueued(d.node)
	d.Dequeue = !waits && drainplan.IsQueued(d.node)
}
