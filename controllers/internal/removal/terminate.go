package removal

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/controllers/internal/removal/decide"
	"github.com/bowsprit-ci/bowsprit/controllers/internal/removal/karpenter"
	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
)

// terminate stores the intention first. That write fails if the removal has changed since it was
// read, so a cancellation either comes first and wins, or comes too late.
func (c *Controller) terminate(ctx context.Context, removal *v1alpha1.NodeRemoval, step decide.Step) error {
	earlier := removal.Status.TerminationRequestedAt
	if err := c.store(ctx, removal, step.Status); err != nil {
		return err
	}
	var accepted bool
	var refusal *decide.Trouble
	if step.DeleteClaim == nil {
		accepted, refusal = c.cloud.terminate(ctx, drainplan.InstanceID(step.Status.ProviderID), step.Decrement)
	} else {
		accepted = c.deleteClaim(ctx, removal, step.DeleteClaim)
	}
	outcome := removal.DeepCopy()
	switch {
	case accepted:
		decide.Accepted(&outcome.Status)
	case refusal != nil:
		decide.Refused(&outcome.Status, earlier, refusal)
	default:
		return nil
	}
	// The answer holds whatever else has changed, so this write takes no lock.
	if err := c.api.Status().Patch(ctx, outcome, client.MergeFrom(removal)); err != nil {
		return client.IgnoreNotFound(err)
	}
	c.stored(ctx, removal.Status, outcome)
	return nil
}

func (c *Controller) deleteClaim(ctx context.Context, removal *v1alpha1.NodeRemoval, claim *drainplan.Claim) (accepted bool) {
	err := karpenter.Delete(ctx, c.api, claim)
	if err != nil {
		c.emit(ctx, removal, corev1.EventTypeWarning, decide.ReasonAPIError, err.Error()+"; trying again")
	}
	return err == nil
}
