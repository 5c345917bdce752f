package removal

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/controllers/internal/removal/decide"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

// evictionTimeout cuts short client-go, which would wait out each Retry-After of a budget.
const evictionTimeout = 5 * time.Second

// act makes a step's changes in the cluster, and returns the evictions that were refused. Every
// change to a pod names its UID: a revived job's pod has the name of the one before.
func (c *Controller) act(ctx context.Context, s decide.Snapshot, step decide.Step) (map[types.UID]string, error) {
	// It comes first, or a restarted job could land on the same node.
	if err := c.markNode(ctx, s.Node, step); err != nil {
		return nil, err
	}
	var errs []error
	marks := fmt.Sprintf("%q:%q", v1alpha1.RestartRequestedAnnotation, step.Cause)
	if !step.RestartBy.IsZero() {
		marks += fmt.Sprintf(",%q:%q", v1alpha1.RestartDeadlineAnnotation, step.RestartBy.UTC().Format(time.RFC3339))
	}
	for _, pod := range step.Restart {
		patch := fmt.Appendf(nil, `{"metadata":{"uid":%q,"annotations":{%s}}}`, pod.UID, marks)
		err := c.api.Patch(ctx, pod.DeepCopy(), client.RawPatch(types.MergePatchType, patch))
		switch {
		case apierrors.IsInvalid(err): // It has another UID.
		case apierrors.IsForbidden(err):
			// It may be another Prow's job, so this must not stop the removal.
			podActions.WithLabelValues("forbidden").Inc()
			c.emit(ctx, s.Removal, corev1.EventTypeWarning, "RestartForbidden", fmt.Sprintf("job %s/%s will not be restarted: %v", pod.Namespace, pod.Name, err))
		default:
			errs = append(errs, counted("restarted", "asking for a restart of", pod, err))
		}
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err // A job must not be deleted before it is marked.
	}
	errs = append(errs, c.replacePlaceholders(ctx, step.Create, step.Drop))
	blocked := map[types.UID]string{}
	for _, eviction := range step.Evict {
		err := c.makeWay(ctx, eviction)
		if err == nil {
			err = c.evict(ctx, eviction.Pod, metav1.DeleteOptions{GracePeriodSeconds: step.GraceSeconds})
		}
		if why := refusal(err); why != "" {
			blocked[eviction.Pod.UID] = why
			podActions.WithLabelValues("blocked").Inc()
			continue
		}
		errs = append(errs, counted("evicted", "evicting", eviction.Pod, err))
	}
	for _, pod := range step.Delete {
		err := c.api.Delete(ctx, pod, &client.DeleteOptions{GracePeriodSeconds: step.GraceSeconds, Preconditions: &metav1.Preconditions{UID: &pod.UID}})
		errs = append(errs, counted("forced", "deleting", pod, err))
	}
	if step.LeaveLoadBalancers {
		errs = append(errs, c.patchNode(ctx, s.Node, decide.LeaveLoadBalancers))
	}
	return blocked, errors.Join(errs...)
}

// makeWay comes before the eviction, since the scheduler places the successor within milliseconds of that.
// It does nothing for a pod that would be refused.
func (c *Controller) makeWay(ctx context.Context, eviction decide.Eviction) error {
	if eviction.Fence == nil && eviction.Placeholder == nil {
		return nil
	}
	if err := c.evict(ctx, eviction.Pod, metav1.DeleteOptions{DryRun: []string{metav1.DryRunAll}}); err != nil {
		return err
	}
	if eviction.Fence != nil {
		return c.replacePlaceholders(ctx, []*corev1.Pod{eviction.Fence}, nil)
	}
	return c.replacePlaceholders(ctx, nil, []*corev1.Pod{eviction.Placeholder})
}

func (c *Controller) markNode(ctx context.Context, node *corev1.Node, step decide.Step) error {
	switch {
	case step.Cordon:
		return c.patchNode(ctx, node, decide.Cordon)
	case step.Enqueue:
		return c.patchNode(ctx, node, decide.Enqueue)
	case step.Dequeue:
		return c.patchNode(ctx, node, decide.Release)
	}
	return nil
}

func (c *Controller) evict(ctx context.Context, pod *corev1.Pod, options metav1.DeleteOptions) error {
	ctx, cancel := context.WithTimeout(ctx, evictionTimeout)
	defer cancel()
	options.Preconditions = &metav1.Preconditions{UID: &pod.UID}
	// A webhook sees a dry run only in the request's own options.
	request := &client.SubResourceCreateOptions{CreateOptions: client.CreateOptions{DryRun: options.DryRun}}
	return c.api.SubResource("eviction").Create(ctx, pod, &policyv1.Eviction{DeleteOptions: &options}, request)
}

// refusal returns why a budget or a webhook keeps a pod, or "" for any other outcome.
func refusal(err error) string {
	if cause, ok := apierrors.StatusCause(err, policyv1.DisruptionBudgetCause); ok {
		return strings.TrimSuffix(cause.Message, ".")
	}
	if err == nil {
		return ""
	}
	// Neither of these has a cause or a reason of its own.
	if strings.Contains(err.Error(), "more than one PodDisruptionBudget") || strings.Contains(err.Error(), "denied the request") {
		return strings.TrimSuffix(err.Error(), ".")
	}
	return ""
}

// counted takes a pod that has gone, or been replaced, as dealt with.
func counted(action, doing string, pod *corev1.Pod, err error) error {
	if err == nil {
		podActions.WithLabelValues(action).Inc()
	}
	if err == nil || apierrors.IsNotFound(err) || apierrors.IsConflict(err) {
		return nil
	}
	return fmt.Errorf("%s pod %s/%s: %w", doing, pod.Namespace, pod.Name, err)
}

func (c *Controller) replacePlaceholders(ctx context.Context, create, drop []*corev1.Pod) error {
	for _, pod := range drop {
		if err := c.api.Delete(ctx, pod, client.Preconditions{UID: &pod.UID}); client.IgnoreNotFound(err) != nil && !apierrors.IsConflict(err) {
			return fmt.Errorf("deleting a placeholder: %w", err)
		}
	}
	for _, pod := range create {
		if err := c.api.Create(ctx, pod); client.IgnoreAlreadyExists(err) != nil {
			return fmt.Errorf("creating a placeholder: %w", err)
		}
	}
	return nil
}

// cleanUp does not trust the cache to know of every placeholder.
func (c *Controller) cleanUp(ctx context.Context, s decide.Snapshot) error {
	if err := c.release(ctx, s.Node); err != nil || s.Removal.Status.StartedAt == nil {
		return err
	}
	return c.api.DeleteAllOf(ctx, &corev1.Pod{}, client.InNamespace(names.RemovalNamespace), client.MatchingLabels{names.PlaceholderLabel: string(s.Removal.UID)})
}

func (c *Controller) release(ctx context.Context, node *corev1.Node) error {
	if node == nil || !metav1.HasAnnotation(node.ObjectMeta, decide.ChangesAnnotation) {
		return nil
	}
	return c.patchNode(ctx, node, decide.Release)
}

// patchNode fails if the Node has changed, which it has if another has taken its name.
func (c *Controller) patchNode(ctx context.Context, node *corev1.Node, change func(*corev1.Node)) error {
	changed := node.DeepCopy()
	change(changed)
	return client.IgnoreNotFound(c.api.Patch(ctx, changed, client.MergeFromWithOptions(node, client.MergeFromWithOptimisticLock{})))
}
