package removal

import (
	"context"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/controllers/internal/removal/decide"
	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

const nodeNameField = "spec.nodeName"

// reread says which provider is to be asked anew.
type reread struct{ groups, pools bool }

// cluster reads only caches, what it is told to, and AWS if its view is old. Nothing in it may be changed.
func (c *Controller) cluster(ctx context.Context, fresh reread) (*drainplan.Cluster, error) {
	var nodes corev1.NodeList
	var removals v1alpha1.NodeRemovalList
	if err := errors.Join(c.cache.List(ctx, &nodes, client.UnsafeDisableDeepCopy), c.cache.List(ctx, &removals, client.UnsafeDisableDeepCopy)); err != nil {
		return nil, err
	}
	view := &drainplan.Cluster{Nodes: drainplan.Pointers(nodes.Items), Removals: drainplan.Pointers(removals.Items)}
	for i, removal := range view.Removals {
		view.Removals[i] = c.newest(removal)
	}
	view.Config = *c.policy()
	if len(view.Config.NodeGroups) > 0 {
		view.Groups = c.groups(ctx, view.Nodes, fresh.groups)
	}
	reader := c.cache
	if fresh.pools {
		reader = c.api
	}
	var err error
	if view.Pools, err = c.pools(ctx, reader); err != nil {
		return nil, err
	}
	view.Now = c.now()
	view.PodsOn = func(node string) []*corev1.Pod {
		var pods corev1.PodList
		if err := c.cache.List(ctx, &pods, client.MatchingFields{nodeNameField: node}, client.UnsafeDisableDeepCopy); err != nil {
			log.FromContext(ctx).Error(err, "Cannot read the pod cache")
		}
		return drainplan.Pointers(pods.Items)
	}
	return view, nil
}

func (c *Controller) groups(ctx context.Context, nodes []*corev1.Node, fresh bool) []*drainplan.Group {
	c.cloud.refresh(ctx, slices.DeleteFunc(slices.Clone(nodes), drainplan.IsKarpenters), fresh)
	if c.cloud.readAt.IsZero() && c.cloud.groups == nil && !c.inherited {
		// A new leader that AWS keeps waiting goes by what the last one saw.
		last, _ := drainplan.LoadState(ctx, c.api) // There is none at the first start.
		c.cloud.groups, c.inherited = last.Groups, true
	}
	return c.cloud.groups
}

// toReread returns the provider that a weighty step depends on.
func toReread(s decide.Snapshot, step decide.Step) reread {
	_, inPool := s.Config.NodePools[step.Status.NodeGroup]
	inPool = inPool || s.Node != nil && drainplan.IsKarpenters(s.Node)
	// Spot warnings come in storms and terminate nothing, so they share the last view.
	isSpot := s.Removal.Spec.Source == v1alpha1.SourceSpotInterruption
	return reread{groups: !inPool && !isSpot, pools: inPool && !isSpot}
}

// newest covers the cache's lag behind our own writes. Without it, two removals could take one turn.
func (c *Controller) newest(cached *v1alpha1.NodeRemoval) *v1alpha1.NodeRemoval {
	if written := c.written[cached.Name]; written != nil && written.UID == cached.UID {
		if order, err := resourceversion.CompareResourceVersion(written.ResourceVersion, cached.ResourceVersion); err == nil && order > 0 {
			return written
		}
	}
	delete(c.written, cached.Name)
	return cached
}

// observe asks the API server for one node and its pods, unless the removal is only waiting to start.
// fresh is nil but for the second look before a weighty step.
func (c *Controller) observe(ctx context.Context, removal *v1alpha1.NodeRemoval, fresh *reread) (s decide.Snapshot, err error) {
	s.Removal = removal
	// AWS comes first, as it is the slowest: what is known of the pods should be the newest.
	s.Cluster, err = c.cluster(ctx, ptr.Deref(fresh, reread{}))
	if err != nil {
		return s, err
	}
	s.Trouble = c.cloud.trouble(s.Now, drainplan.InstanceID(removal.Status.ProviderID))
	reader := c.cache
	started := removal.Status.StartedAt != nil
	if started || fresh != nil {
		reader = c.api
	}
	s.Node, err = getNode(ctx, reader, removal.Name)
	if err != nil || !started && !hasJobsToSave(removal) {
		return s, err
	}
	var pods corev1.PodList
	var freshness metav1.ListOptions
	if hasJobsToSave(removal) {
		// An exact list waits up to 100 ms for etcd, which adds up in a storm. The next look is exact.
		freshness.ResourceVersion = "0"
	}
	if err := c.api.List(ctx, &pods, client.MatchingFields{nodeNameField: removal.Name}, &client.ListOptions{Raw: &freshness}); err != nil {
		return s, err
	}
	s.Pods = drainplan.Pointers(pods.Items)
	if decide.IsLongBlocked(s) {
		s.Blocked = c.wouldBeBlocked(ctx, s)
	}
	s.Placeholders, err = c.placeholders(ctx, string(removal.UID))
	return s, err
}

// wouldBeBlocked tries each eviction as a dry run. Any other error is left for the real one to meet.
func (c *Controller) wouldBeBlocked(ctx context.Context, s decide.Snapshot) map[types.UID]string {
	blocked := map[types.UID]string{}
	overdue := !s.Now.Before(s.Removal.Status.Deadline.Time)
	for _, pod := range s.Pods {
		fate := drainplan.FateOf(pod)
		if isDue := fate == drainplan.Moves || fate == drainplan.Ends || fate == drainplan.Finishes && overdue; !isDue {
			continue
		}
		if why := refusal(c.evict(ctx, pod, metav1.DeleteOptions{DryRun: []string{metav1.DryRunAll}})); why != "" {
			blocked[pod.UID] = why
		}
	}
	return blocked
}

func (c *Controller) placeholders(ctx context.Context, owner string) ([]*corev1.Pod, error) {
	var pods corev1.PodList
	err := c.cache.List(ctx, &pods, client.InNamespace(names.RemovalNamespace), client.MatchingLabels{names.PlaceholderLabel: owner})
	return drainplan.Pointers(pods.Items), err
}

// getNode returns nil if there is none.
func getNode(ctx context.Context, reader client.Reader, name string) (*corev1.Node, error) {
	node := &corev1.Node{}
	err := reader.Get(ctx, client.ObjectKey{Name: name}, node)
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	return node, err
}
