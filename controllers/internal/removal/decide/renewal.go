package decide

import (
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
)

// Renewal is what a pool's node calls for by its age and its drift.
type Renewal struct {
	// Request, if set, is to be submitted.
	Request *v1alpha1.NodeRemovalSpec
	// Withdraw means that the node's unfinished renewal has lost its cause.
	Withdraw bool
	// Wake is when to decide again, or zero.
	Wake time.Time
}

// Renew takes the removal that has the node's name, or nil.
func Renew(state drainplan.State, node *corev1.Node, removal *v1alpha1.NodeRemoval, now time.Time) (r Renewal) {
	pool, claim := state.PoolOf(node.Spec.ProviderID)
	if claim == nil || claim.Deleted {
		return r
	}
	policy := state.Policy(pool.Name)
	// Half of this is for its jobs and a new node, and half for waiting its turn.
	old := beforeExpiry(claim, 2*(policy.JobTimeout.Duration+policy.SurgeTimeout.Duration))
	var since time.Time
	var wanted *v1alpha1.NodeRemovalSpec
	switch {
	case !policy.Renew:
	case !old.IsZero() && !now.Before(old):
		since, wanted = old, &v1alpha1.NodeRemovalSpec{Source: v1alpha1.SourceExpiry, Reason: "the node expires at " + clock(claim.Expires)}
	case !claim.Drifted.IsZero() && !isKeptByItsOwner(node):
		since, wanted = claim.Drifted, &v1alpha1.NodeRemovalSpec{Source: v1alpha1.SourceDrift, Reason: "the node has drifted from its pool"}
	}
	if policy.Renew && now.Before(old) {
		r.Wake = old
	}
	switch {
	case removal != nil && !removal.Status.Phase.Finished():
		r.Withdraw = wanted == nil && isRenewal(removal) && removal.DeletionTimestamp == nil && removal.Status.TerminationRequestedAt == nil
	case wanted != nil && state.Check(node) == nil && !answers(removal, since):
		r.Request = wanted
	}
	return r
}

// beforeExpiry is zero for a node that never expires. A short-lived one still gets half of its life.
func beforeExpiry(claim *drainplan.Claim, lead time.Duration) time.Time {
	if claim.Expires.IsZero() {
		return time.Time{}
	}
	return claim.Expires.Add(-min(lead, claim.Expires.Sub(claim.Created)/2))
}

// isKeptByItsOwner reports whether the node has Karpenter's annotation, and not from a cordon of ours.
func isKeptByItsOwner(node *corev1.Node) bool {
	return node.Annotations[DoNotDisrupt] == "true" && !changesOn(node).ScaleDownDisabled
}

func isRenewal(removal *v1alpha1.NodeRemoval) bool {
	return removal.Spec.Source == v1alpha1.SourceDrift || removal.Spec.Source == v1alpha1.SourceExpiry
}

// answers reports whether a finished removal was cancelled, or failed, after the cause arose.
// The cause is then left alone for as long as that removal is kept.
func answers(removal *v1alpha1.NodeRemoval, since time.Time) bool {
	if removal == nil || removal.Status.FinishedAt == nil {
		return false
	}
	wasAboutSomethingElse := removal.Status.Phase == v1alpha1.RemovalRefused && !isRenewal(removal)
	return !wasAboutSomethingElse && !removal.Status.FinishedAt.Time.Before(since.Truncate(time.Second))
}
