package removal

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/controllers/internal/removal/decide"
	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
	"github.com/bowsprit-ci/bowsprit/internal/removalrequest"
)

// followClaim asks for the removal of a pool's node that has drifted or grown old, and takes that
// back if the drift is undone. wake is when its age will next matter, or zero.
func (c *Controller) followClaim(ctx context.Context, node *corev1.Node, removal *v1alpha1.NodeRemoval) (changed bool, wake time.Time, err error) {
	if node == nil || !drainplan.IsKarpenters(node) {
		return false, wake, nil
	}
	pools, err := c.pools(ctx, c.cache)
	if err != nil {
		return false, wake, err
	}
	switch renewal := decide.Renew(drainplan.State{Config: *c.policy(), Pools: pools}, node, removal, c.now()); {
	case renewal.Withdraw:
		// A cancelled one would stay, and be taken for a person's answer to the next drift.
		preconditions := client.Preconditions{UID: &removal.UID, ResourceVersion: &removal.ResourceVersion}
		return true, wake, client.IgnoreNotFound(c.api.Delete(ctx, removal, preconditions))
	case renewal.Request != nil && removal != nil && len(removal.Finalizers) > 0:
		return false, c.now(), nil // The last removal is let go of first.
	case renewal.Request != nil:
		return true, wake, c.request(ctx, node, *renewal.Request)
	default:
		return false, renewal.Wake, nil
	}
}

// request asks for a removal on the controller's own account. If an earlier one is still ending, the next look asks again.
func (c *Controller) request(ctx context.Context, node *corev1.Node, spec v1alpha1.NodeRemovalSpec) error {
	_, err := removalrequest.Submit(ctx, c.api, removalrequest.For(node, spec))
	if errors.Is(err, removalrequest.ErrBusy) {
		return nil
	}
	return err
}
