// Package removalrequest makes and cancels NodeRemovals, so that every way of asking collapses into one
// removal for a node.
package removalrequest

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
)

// ErrBusy means that the controller has yet to finish an earlier removal with the node's name.
var ErrBusy = errors.New("an earlier removal is still ending; try again shortly")

// For returns a request for exactly this node.
func For(node *corev1.Node, spec v1alpha1.NodeRemovalSpec) *v1alpha1.NodeRemoval {
	spec.ProviderID = node.Spec.ProviderID
	spec.Source = cmp.Or(spec.Source, v1alpha1.SourceRequest)
	return &v1alpha1.NodeRemoval{ObjectMeta: metav1.ObjectMeta{Name: node.Name}, Spec: spec}
}

// Submit creates the removal, or merges it into the node's present one, and returns what the
// cluster then has. A finished removal is replaced, except by a repeat of the notice that made it.
// The client should not read from a cache.
func Submit(ctx context.Context, c client.Client, wanted *v1alpha1.NodeRemoval) (*v1alpha1.NodeRemoval, error) {
	var present *v1alpha1.NodeRemoval
	raced := func(err error) bool { return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) }
	err := retry.OnError(retry.DefaultBackoff, raced, func() error {
		present = &v1alpha1.NodeRemoval{}
		err := c.Get(ctx, client.ObjectKeyFromObject(wanted), present)
		if client.IgnoreNotFound(err) != nil {
			return err
		}
		if err == nil {
			instance := cmp.Or(present.Status.ProviderID, present.Spec.ProviderID)
			same := instance == "" || instance == wanted.Spec.ProviderID
			repeatsNotice := wanted.Spec.Source.IsNotice() && present.Spec.Source == wanted.Spec.Source
			switch phase := present.Status.Phase; {
			case phase.Finished() && same && repeatsNotice:
				return nil
			case phase == v1alpha1.RemovalTerminating && same:
				return nil
			case phase.Finished():
				if err := c.Delete(ctx, present, client.Preconditions{UID: &present.UID}); client.IgnoreNotFound(err) != nil {
					return err
				}
			case !same || present.Spec.Cancel || present.DeletionTimestamp != nil:
				return ErrBusy
			default:
				changed := merge(&present.Spec, wanted.Spec)
				if !changed {
					return nil
				}
				return c.Update(ctx, present)
			}
		}
		present = wanted.DeepCopy()
		return c.Create(ctx, present)
	})
	if raced(err) {
		err = ErrBusy
	}
	if err != nil {
		return nil, fmt.Errorf("requesting the removal of %s: %w", wanted.Name, err)
	}
	return present, nil
}

// A source overrules those of a lower rank. Policy may refuse the gentle notices, so they rank last,
// above only the controller's own requests.
var rank = map[v1alpha1.RemovalSource]int{
	v1alpha1.SourceRebalance: 1, v1alpha1.SourceMaintenance: 2,
	v1alpha1.SourceAnnotation: 3, v1alpha1.SourceTaint: 4, v1alpha1.SourceRequest: 5,
	v1alpha1.SourceSpotInterruption: 6,
}

// merge reports whether it changed the present request.
func merge(present *v1alpha1.NodeRemovalSpec, wanted v1alpha1.NodeRemovalSpec) bool {
	before := *present
	switch {
	case rank[wanted.Source] < rank[present.Source]:
		if wanted.Source.IsNotice() && present.Source != v1alpha1.SourceSpotInterruption {
			present.MaintenanceDeadline = earlier(present.MaintenanceDeadline, wanted.Deadline)
		}
	case wanted.Source == present.Source && wanted.Source.IsNotice():
		present.Deadline = earlier(present.Deadline, wanted.Deadline)
	default:
		if present.Source.IsNotice() {
			// A notice's deadline, which may be weeks away, must not come to replace the policy's.
			present.MaintenanceDeadline, present.Deadline = present.Deadline, nil
		}
		if wanted.Deadline != nil {
			present.MaintenanceDeadline = nil // Whoever names a time now knows better, as when AWS has postponed.
		}
		present.Source = wanted.Source
		present.Reason = cmp.Or(wanted.Reason, present.Reason)
		present.Deadline = cmp.Or(wanted.Deadline, present.Deadline)
		present.JobTimeoutSeconds = cmp.Or(wanted.JobTimeoutSeconds, present.JobTimeoutSeconds)
		present.GracePeriodSeconds = cmp.Or(wanted.GracePeriodSeconds, present.GracePeriodSeconds)
	}
	return *present != before
}

// earlier takes nil for no deadline.
func earlier(present, wanted *metav1.Time) *metav1.Time {
	if present == nil || wanted.Before(present) {
		return wanted
	}
	return present
}

// Withdraw takes back what an annotation or taint asked for. A maintenance notice beneath it stands.
func Withdraw(removal *v1alpha1.NodeRemoval) {
	spec := &removal.Spec
	switch {
	case spec.Source != v1alpha1.SourceAnnotation && spec.Source != v1alpha1.SourceTaint:
	case spec.MaintenanceDeadline == nil:
		spec.Cancel = true
	default:
		*spec = v1alpha1.NodeRemovalSpec{
			ProviderID: spec.ProviderID, Cancel: spec.Cancel,
			Source: v1alpha1.SourceMaintenance, Reason: "AWS has scheduled maintenance", Deadline: spec.MaintenanceDeadline,
		}
		// The policy's jobTimeout may have run out under a taint's longer one, and taking a request back must evict no job.
		if start := removal.Status.StartedAt; start != nil {
			spec.JobTimeoutSeconds = new(max(0, int64(spec.Deadline.Sub(start.Time).Seconds())))
		}
	}
}

// Cancel asks for the node's removal to be undone, and returns it as it then is. One that is
// Terminating or finished goes on regardless.
func Cancel(ctx context.Context, c client.Client, node string) (*v1alpha1.NodeRemoval, error) {
	removal := &v1alpha1.NodeRemoval{ObjectMeta: metav1.ObjectMeta{Name: node}}
	return removal, c.Patch(ctx, removal, client.RawPatch(types.MergePatchType, []byte(`{"spec":{"cancel":true}}`)))
}
