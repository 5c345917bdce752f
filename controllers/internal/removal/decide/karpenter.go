package decide

import (
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

// karpenter provides the nodes of pools. It adds one for any pod that lacks room, and ends one when
// its NodeClaim is deleted.
type karpenter struct {
	*decision
	pool  *drainplan.Pool
	claim *drainplan.Claim
}

func (d karpenter) lists() bool          { return d.claim != nil }
func (d karpenter) isEnding() bool       { return d.claim != nil && d.claim.Deleted }
func (d karpenter) home() string         { return "the pool " + d.pool.Name }
func (d karpenter) reserveMinimum(*need) {}

// endsAtOnce is false, as Karpenter drains first, and waits for protected jobs.
func (d karpenter) endsAtOnce() bool { return false }

func (d karpenter) dueAt() time.Time {
	return beforeExpiry(d.claim, d.jobTimeout()+d.policy.SurgeTimeout.Duration)
}

func (d karpenter) limit() string {
	if d.pool.CanGrow() {
		return ""
	}
	return fmt.Sprintf("%s is at its limit of %s", d.home(), d.pool.Exhausted)
}

// keepOff goes by a label, which they all have. Karpenter ignores a pod that names nodes.
func (d karpenter) keepOff(placeholder *corev1.Pod, _ func(*corev1.Node) bool) {
	require(placeholder, names.LeavingLabel, corev1.NodeSelectorOpDoesNotExist)
}

func (d karpenter) awaitAnswer() bool {
	return d.hold(v1alpha1.RemovalTerminating, ReasonDeletingClaim, "waiting to see whether the NodeClaim %s was deleted", d.claim.Name)
}

// terminate comes last because nothing can stop Karpenter once it has begun.
func (d karpenter) terminate() bool {
	if d.isStuckTerminating(d.Status) {
		return d.finish(v1alpha1.RemovalFailed, ReasonTerminationTimedOut, "the NodeClaim %s could not be deleted in %s; this removal's Events say why", d.claim.Name, terminationPatience)
	}
	d.DeleteClaim, d.Weighty = d.claim, true
	d.Status.TerminationRequestedAt = d.stamp()
	return d.holdAt(v1alpha1.ConditionTerminated, v1alpha1.RemovalTerminating, ReasonDeletingClaim, "deleting the NodeClaim %s", d.claim.Name)
}
