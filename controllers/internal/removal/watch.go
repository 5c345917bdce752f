package removal

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/controllers/internal/removal/decide"
	"github.com/bowsprit-ci/bowsprit/controllers/internal/removal/karpenter"
	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

// These handlers run beside the worker, and so read only the cache.

type queue = workqueue.TypedRateLimitingInterface[reconcile.Request]

// gather lets a burst of changes cause one look, and one round of calls.
const gather = 200 * time.Millisecond

func named(name string) reconcile.Request {
	return reconcile.Request{NamespacedName: client.ObjectKey{Name: name}}
}

// on passes nil for the side of a change on which the object does not exist.
func on[T any](changed func(ctx context.Context, q queue, before, after *T)) handler.EventHandler {
	typed := func(object any) *T { return object.(*T) }
	return handler.Funcs{
		CreateFunc: func(ctx context.Context, e event.CreateEvent, q queue) { changed(ctx, q, nil, typed(e.Object)) },
		UpdateFunc: func(ctx context.Context, e event.UpdateEvent, q queue) {
			changed(ctx, q, typed(e.ObjectOld), typed(e.ObjectNew))
		},
		DeleteFunc: func(ctx context.Context, e event.DeleteEvent, q queue) { changed(ctx, q, typed(e.Object), nil) },
	}
}

// priorityOf puts spot warnings first, as they have two minutes. In a storm of them, every node's
// jobs are saved before any node's other pods are seen to.
func priorityOf(removal *v1alpha1.NodeRemoval) int {
	switch {
	case removal.Spec.Source != v1alpha1.SourceSpotInterruption || removal.Status.Phase.Finished():
		return 0
	case hasJobsToSave(removal):
		return 2
	}
	return 1
}

// hasJobsToSave reports whether a spot warning's jobs have yet to be marked. The step that cordons marks them.
func hasJobsToSave(removal *v1alpha1.NodeRemoval) bool {
	return removal.Spec.Source == v1alpha1.SourceSpotInterruption && meta.FindStatusCondition(removal.Status.Conditions, v1alpha1.ConditionCordoned) == nil
}

func (c *Controller) removalChanged(ctx context.Context, q queue, before, after *v1alpha1.NodeRemoval) {
	if before == nil || after == nil || before.UID != after.UID || before.Generation != after.Generation {
		// By default, those found at a start would rank below all others.
		removal := cmp.Or(after, before)
		q.(priorityqueue.PriorityQueue[reconcile.Request]).AddWithOpts(priorityqueue.AddOpts{Priority: new(priorityOf(removal))}, named(removal.Name))
	}
	if drainplan.IsUnderway(before) && !drainplan.IsUnderway(after) {
		c.wake(ctx, q, func(r *v1alpha1.NodeRemoval) bool { return !r.Status.Phase.Finished() })
	}
	q.AddAfter(groupsRequest, time.Second)
}

func (c *Controller) nodeChanged(ctx context.Context, q queue, before, after *corev1.Node) {
	capacity := capacityChanged(before, after)
	if capacity || !maps.Equal(before.Labels, after.Labels) || !maps.Equal(before.Annotations, after.Annotations) {
		q.Add(named(cmp.Or(after, before).Name))
	}
	if capacity {
		c.wake(ctx, q, func(r *v1alpha1.NodeRemoval) bool { return r.Status.Phase == v1alpha1.RemovalSurging })
		q.AddAfter(groupsRequest, time.Second)
	}
}

func capacityChanged(before, after *corev1.Node) bool {
	if before == nil || after == nil || before.UID != after.UID {
		return true
	}
	return drainplan.ReadyCondition(before).Status != drainplan.ReadyCondition(after).Status || !equality.Semantic.DeepEqual(before.Spec, after.Spec)
}

func (c *Controller) claimChanged(ctx context.Context, q queue, before, after *karpenter.NodeClaim) {
	if after == nil || after.IsUpToDate() {
		c.wake(ctx, q, awaitsNewNodes)
	}
	if node := cmp.Or(after, before).Status.NodeName; node != "" {
		q.Add(named(node))
	}
	q.AddAfter(groupsRequest, time.Second)
}

func awaitsNewNodes(r *v1alpha1.NodeRemoval) bool {
	return r.Status.Reason == decide.ReasonNewNodesUnproven
}

func (c *Controller) poolChanged(ctx context.Context, q queue, _, _ *karpenter.NodePool) {
	c.wake(ctx, q, func(r *v1alpha1.NodeRemoval) bool {
		return r.Status.Phase == v1alpha1.RemovalSurging || awaitsNewNodes(r)
	})
	q.AddAfter(groupsRequest, time.Second)
}

func (c *Controller) podChanged(ctx context.Context, q queue, before, after *corev1.Pod) {
	pod := cmp.Or(after, before)
	if drainplan.IsPlaceholder(pod) {
		if len(pod.OwnerReferences) == 0 {
			q.AddAfter(groupsRequest, time.Second)
		} else {
			q.AddAfter(named(pod.OwnerReferences[0].Name), gather)
		}
		return
	}
	if before != nil && !wasRefused(before) && wasRefused(after) {
		c.refusals.note(pod, c.now())
		q.Add(named(pod.Spec.NodeName))
	}
	if pod.Spec.NodeName == "" || sameToADrain(before, after) {
		return
	}
	var removal v1alpha1.NodeRemoval
	err := c.cache.Get(ctx, client.ObjectKey{Name: pod.Spec.NodeName}, &removal, client.UnsafeDisableDeepCopy)
	if err == nil && drainplan.IsUnderway(&removal) {
		q.AddAfter(named(removal.Name), gather)
	}
}

// sameToADrain reports whether a pod has neither come to a node, nor come nearer to leaving it.
func sameToADrain(before, after *corev1.Pod) bool {
	if before == nil || after == nil || before.UID != after.UID {
		return false
	}
	sameStage := drainplan.Finished(before) == drainplan.Finished(after) && before.DeletionTimestamp.Equal(after.DeletionTimestamp)
	return sameStage && before.Spec.NodeName == after.Spec.NodeName
}

// wake queues removals oldest first, which is the order in which they get a turn.
func (c *Controller) wake(ctx context.Context, q queue, wanted func(*v1alpha1.NodeRemoval) bool) {
	var list v1alpha1.NodeRemovalList
	if err := c.cache.List(ctx, &list, client.UnsafeDisableDeepCopy); err != nil {
		log.FromContext(ctx).Error(err, "Cannot read the cache of removals")
	}
	removals := slices.DeleteFunc(drainplan.Pointers(list.Items), func(r *v1alpha1.NodeRemoval) bool { return !wanted(r) })
	slices.SortFunc(removals, func(a, b *v1alpha1.NodeRemoval) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
	})
	for _, removal := range removals {
		q.Add(named(removal.Name))
	}
}

// wakePoolNodes lets a new policy decide which of them to renew.
func (c *Controller) wakePoolNodes(ctx context.Context, q queue) {
	var nodes corev1.NodeList
	if err := c.cache.List(ctx, &nodes, client.HasLabels{names.PoolLabel}, client.UnsafeDisableDeepCopy); err != nil {
		log.FromContext(ctx).Error(err, "Cannot read the cache of nodes")
	}
	for _, node := range nodes.Items {
		q.Add(named(node.Name))
	}
}

func (c *Controller) watchPolicy(ctx context.Context, q queue) error {
	var seen *v1alpha1.DrainConfig
	go wait.UntilWithContext(ctx, func(ctx context.Context) {
		if policy := c.policy(); policy != seen {
			seen = policy
			c.wake(ctx, q, func(r *v1alpha1.NodeRemoval) bool { return !r.Status.Phase.Finished() })
			c.wakePoolNodes(ctx, q)
			q.Add(groupsRequest)
		}
	}, 500*time.Millisecond)
	return nil
}
