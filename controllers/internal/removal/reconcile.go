package removal

import (
	"context"
	"errors"
	"maps"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/controllers/internal/removal/decide"
	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
)

const (
	// finalizer keeps a deleted removal until its changes are undone.
	finalizer = "bowsprit.dev/removal"
	// keepFinished is how long an outcome stays to be read.
	keepFinished = 24 * time.Hour
	// soon is for a step that another follows at once.
	soon = time.Millisecond
)

// Reconcile takes one step for the node that the request names, or for the groups.
func (c *Controller) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	step := func(ctx context.Context) (time.Duration, error) { return c.reconcileNode(ctx, request.Name) }
	if request == groupsRequest {
		step = c.reconcileGroups
	}
	after, err := step(ctx)
	switch {
	case apierrors.IsConflict(err):
		return reconcile.Result{RequeueAfter: 100 * time.Millisecond}, nil
	case err != nil:
		return reconcile.Result{}, err
	}
	result := reconcile.Result{RequeueAfter: after}
	if removal := (&v1alpha1.NodeRemoval{}); c.cache.Get(ctx, request.NamespacedName, removal) == nil {
		result.Priority = new(priorityOf(c.newest(removal)))
	}
	return result, nil
}

func (c *Controller) reconcileNode(ctx context.Context, name string) (time.Duration, error) {
	removal := &v1alpha1.NodeRemoval{}
	if err := c.cache.Get(ctx, client.ObjectKey{Name: name}, removal); apierrors.IsNotFound(err) {
		removal = nil
		delete(c.written, name)
	} else if err != nil {
		return 0, err
	} else {
		removal = c.newest(removal).DeepCopy()
	}
	node, err := getNode(ctx, c.cache, name)
	if err != nil {
		return 0, err
	}
	if changed, err := c.followMark(ctx, node, removal); changed || err != nil {
		return time.Second, err
	}
	if changed, err := c.followRefusals(ctx, node, removal); changed || err != nil {
		return time.Second, err
	}
	changed, renewAt, err := c.followClaim(ctx, node, removal)
	if changed || err != nil {
		return time.Second, err
	}
	if removal != nil && !removal.Status.Phase.Finished() {
		return c.advance(ctx, removal)
	}
	after, err := c.tidy(ctx, node, removal)
	if untilRenewal := max(soon, renewAt.Sub(c.now())); !renewAt.IsZero() && (after == 0 || untilRenewal < after) {
		after = untilRenewal
	}
	return after, err
}

// tidy sees to a node that has no unfinished removal.
func (c *Controller) tidy(ctx context.Context, node *corev1.Node, removal *v1alpha1.NodeRemoval) (time.Duration, error) {
	// Someone may have taken a removal's finalizer off and deleted it.
	if err := c.release(ctx, node); err != nil || removal == nil {
		return 0, err
	}
	return c.retire(ctx, node, removal)
}

func (c *Controller) advance(ctx context.Context, removal *v1alpha1.NodeRemoval) (time.Duration, error) {
	s, err := c.observe(ctx, removal, nil)
	if err != nil {
		return 0, err
	}
	step := decide.Next(s)
	if step.Weighty {
		if s, err = c.observe(ctx, removal, new(toReread(s, step))); err != nil {
			return 0, err
		}
		step = decide.Next(s)
	}
	if step.Terminate || step.DeleteClaim != nil {
		return soon, c.terminate(ctx, removal, step)
	}
	starts := removal.Status.StartedAt == nil && step.Status.StartedAt != nil
	if step.Status.StartedAt != nil && removal.DeletionTimestamp == nil {
		if err := c.setFinalizer(ctx, removal, controllerutil.AddFinalizer); err != nil {
			return 0, err
		}
	}
	blocked, err := c.act(ctx, s, step)
	if err == nil && len(blocked) > 0 {
		// Only an attempt tells whether a budget allows an eviction.
		maps.Copy(blocked, s.Blocked)
		s.Blocked = blocked
		step = decide.Next(s)
		_, err = c.act(ctx, s, decide.Step{Restart: step.Restart, Cause: step.Cause, RestartBy: step.RestartBy, Delete: step.Delete, GraceSeconds: step.GraceSeconds})
	}
	if err == nil && step.Status.Phase.Finished() {
		err = c.cleanUp(ctx, s)
	}
	if err != nil {
		if !apierrors.IsConflict(err) {
			failed := step.Status // Its clocks run, so that the policy's timeouts still apply.
			if failed.Phase.Finished() {
				failed = removal.Status
			}
			failed.Reason = decide.ReasonAPIError
			failed.Message = err.Error() + "; trying again"
			err = errors.Join(err, c.store(ctx, removal, failed))
		}
		return 0, err
	}
	if err := c.store(ctx, removal, step.Status); err != nil {
		return soon, err
	}
	if starts || step.Cordon || step.Status.Phase.Finished() {
		return soon, nil
	}
	return max(soon, step.Wake.Sub(c.now())), nil
}

func (c *Controller) store(ctx context.Context, removal *v1alpha1.NodeRemoval, status v1alpha1.NodeRemovalStatus) error {
	before := removal.Status
	if equality.Semantic.DeepEqual(before, status) {
		return nil
	}
	removal.Status = status
	if err := c.api.Status().Update(ctx, removal); err != nil {
		return err
	}
	c.stored(ctx, before, removal)
	return nil
}

func (c *Controller) stored(ctx context.Context, before v1alpha1.NodeRemovalStatus, removal *v1alpha1.NodeRemoval) {
	c.written[removal.Name] = removal.DeepCopy()
	c.report(ctx, before, removal)
}

func (c *Controller) setFinalizer(ctx context.Context, removal *v1alpha1.NodeRemoval, change func(client.Object, string) bool) error {
	changed := change(removal, finalizer)
	if !changed {
		return nil
	}
	if err := c.api.Update(ctx, removal); err != nil {
		return err
	}
	c.written[removal.Name] = removal.DeepCopy()
	return nil
}

// retire keeps a finished removal for a day, or for as long as the mark that it answered stands.
func (c *Controller) retire(ctx context.Context, node *corev1.Node, removal *v1alpha1.NodeRemoval) (time.Duration, error) {
	if instance := drainplan.InstanceID(removal.Status.ProviderID); instance != "" {
		delete(c.cloud.failures, instance)
	}
	if err := c.setFinalizer(ctx, removal, controllerutil.RemoveFinalizer); err != nil {
		return 0, client.IgnoreNotFound(err)
	}
	if removal.Status.FinishedAt == nil || answersMark(removal, node) {
		return 0, nil
	}
	if left := removal.Status.FinishedAt.Add(keepFinished).Sub(c.now()); left > 0 {
		return left, nil
	}
	return 0, client.IgnoreNotFound(c.api.Delete(ctx, removal, client.Preconditions{UID: &removal.UID}))
}
