// Package removal sees each NodeRemoval through. Package decide says what to do; this one reads,
// writes and keeps time.
package removal

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/events"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/controllers/internal/removal/decide"
	"github.com/bowsprit-ci/bowsprit/controllers/internal/removal/karpenter"
	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

// Controller has one worker, so that each decision sees the last: turns and a group's minimum are
// shared between removals. What it holds in memory only saves calls.
type Controller struct {
	cache  client.Reader
	api    client.Client
	events events.EventRecorder
	cloud  *pacedCloud
	// pools reads Karpenter's, and finds none in a cluster without it.
	pools  func(context.Context, client.Reader) ([]*drainplan.Pool, error)
	policy func() *v1alpha1.DrainConfig
	now    func() time.Time

	refusals    refusals
	written     map[string]*v1alpha1.NodeRemoval
	published   string
	publishedAt time.Time
	// inherited is set once the last leader's view of the groups has been looked for.
	inherited bool
}

func newController(cache client.Reader, api client.Client, recorder events.EventRecorder, cloud Cloud, policy func() *v1alpha1.DrainConfig, now func() time.Time) *Controller {
	return &Controller{
		cache: cache, api: api, events: recorder, policy: policy, now: now,
		pools: func(context.Context, client.Reader) ([]*drainplan.Pool, error) { return nil, nil },
		cloud: &pacedCloud{Cloud: cloud, now: now, failures: map[string]failure{}}, written: map[string]*v1alpha1.NodeRemoval{},
	}
}

// Add runs the controller in a manager that has CacheOptions, and a scheme with NodeRemoval and Karpenter's types.
func Add(ctx context.Context, mgr manager.Manager, cloud Cloud, hasKarpenter bool, policy func() *v1alpha1.DrainConfig) error {
	api, err := client.New(mgr.GetConfig(), client.Options{Scheme: mgr.GetScheme(), Mapper: mgr.GetRESTMapper(), HTTPClient: mgr.GetHTTPClient()})
	if err != nil {
		return err
	}
	if err := mgr.GetFieldIndexer().IndexField(ctx, &corev1.Pod{}, nodeNameField, podNodeName); err != nil {
		return err
	}
	c := newController(mgr.GetCache(), api, mgr.GetEventRecorder(names.Removal), cloud, policy, time.Now)
	b := builder.ControllerManagedBy(mgr).Named("removal").
		WithOptions(controller.Options{
			MaxConcurrentReconciles: 1, UsePriorityQueue: new(true), ReconciliationTimeout: time.Minute,
			RateLimiter: workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](100*time.Millisecond, 30*time.Second),
		}).
		Watches(&v1alpha1.NodeRemoval{}, on(c.removalChanged)).
		Watches(&corev1.Node{}, on(c.nodeChanged)).
		Watches(&corev1.Pod{}, on(c.podChanged)).
		WatchesRawSource(source.Func(c.watchPolicy))
	if hasKarpenter {
		c.pools = karpenter.Pools
		b = b.Watches(&karpenter.NodeClaim{}, on(c.claimChanged)).Watches(&karpenter.NodePool{}, on(c.poolChanged))
	}
	return b.Complete(c)
}

func podNodeName(pod client.Object) []string { return []string{pod.(*corev1.Pod).Spec.NodeName} }

// CacheOptions keep, of most pods, only what tells how full a node is. Those on a node that is
// being removed are read whole from the API server.
func CacheOptions() cache.Options {
	return cache.Options{DefaultTransform: func(object any) (any, error) {
		switch object := object.(type) {
		case *corev1.Pod:
			if !drainplan.IsPlaceholder(object) {
				return slim(object), nil
			}
		case *corev1.Node:
			object.Status = corev1.NodeStatus{Allocatable: object.Status.Allocatable, Conditions: []corev1.NodeCondition{drainplan.ReadyCondition(object)}}
		}
		return cache.TransformStripManagedFields()(object)
	}}
}

func slim(pod *corev1.Pod) *corev1.Pod {
	out := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: pod.Namespace, Name: pod.Name, UID: pod.UID, ResourceVersion: pod.ResourceVersion, DeletionTimestamp: pod.DeletionTimestamp,
		},
		Spec:   corev1.PodSpec{NodeName: pod.Spec.NodeName, Priority: pod.Spec.Priority},
		Status: corev1.PodStatus{Phase: pod.Status.Phase},
	}
	if wasRefused(pod) {
		out.Labels, out.Status.Reason = pod.Labels, pod.Status.Reason
	}
	if drainplan.Finished(pod) {
		return out
	}
	out.Spec.Overhead = drainplan.Requests(pod) // It adds to the requests, and needs no container.
	if protection := decide.Protection(pod); protection != "" {
		out.Annotations, out.Status.StartTime = map[string]string{decide.DoNotDisrupt: protection}, pod.Status.StartTime
	}
	if ports := drainplan.HostPorts(pod); ports != nil {
		out.Labels, out.Spec.Containers = pod.Labels, []corev1.Container{{Ports: ports}}
	}
	return out
}
