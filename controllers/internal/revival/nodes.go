package revival

import (
	"context"

	authclient "k8s.io/client-go/kubernetes/typed/authorization/v1"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/bowsprit-ci/bowsprit/controllers/internal/revival/decide"
	"github.com/bowsprit-ci/bowsprit/controllers/internal/revival/observe"
)

// newNodes returns the watch of the cluster's Nodes. It calls changed for each pod on one whose
// state changes, since the pod's own change may have come first.
func (c *cluster) newNodes(ctx context.Context, client coreclient.NodeInterface, reviews authclient.SelfSubjectAccessReviewInterface, changed func(pod string)) *observe.Nodes {
	ending := func(node string) {
		for _, pod := range c.pods.On(node) {
			changed(pod)
		}
	}
	return observe.NewNodes(client, reviews, ending, func(readable bool) {
		switch {
		case ctx.Err() != nil: // The cluster has been stopped, and its series may be deleted or another's.
		case readable:
			log.FromContext(ctx).Info("Watching Nodes")
			nodesReadable.WithLabelValues(c.name).Set(1)
		default:
			log.FromContext(ctx).Info("No right to read Nodes, so a job whose pod is deleted for its node's end, as at Karpenter's deadline, " +
				"is not revived. Other losses are. Allow get, list and watch on nodes; no restart is needed")
			nodesReadable.WithLabelValues(c.name).Set(0)
		}
	})
}

// readNodes reads afresh each Node that a decision turns on, since its watch may be behind the pods'. If that
// fails, the watch's word stands: a cluster that serves pods but not Nodes must not hold jobs up.
func (c *cluster) readNodes(ctx context.Context, s decide.Snapshot) {
	for i, pod := range s.Pods {
		if !s.NeedsNode(pod) {
			continue
		}
		nodes, err := c.nodes.Fresh(ctx, pod.Spec.NodeName)
		if err != nil {
			log.FromContext(ctx).Error(err, "Judging a deleted pod by its Node as last seen", "node", pod.Spec.NodeName)
		}
		s.Pods[i].Nodes = nodes
	}
}

// withNodes gives each of a job's pods what the watch knows of its node.
func (c *cluster) withNodes(history []observe.Sighting, decorated bool) (pods []decide.Pod) {
	for _, pod := range history {
		pods = append(pods, decide.Pod{
			Pod: pod.Pod, Gone: !pod.GoneAt.IsZero(), Decorated: decorated, FirstDeleted: pod.FirstDeleted, Nodes: c.nodes.Cached(pod.Spec.NodeName),
		})
	}
	return pods
}
