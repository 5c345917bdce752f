package cluster

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/wait"
)

// completeDeletions does a kubelet's last step for each pod that was deleted and has stopped. kwok
// could, but it deletes by name, and so can hit the next pod of a revived job.
func (c *Cluster) completeDeletions(ctx context.Context) {
	for wait.Tick(ctx, 100*time.Millisecond) {
		var pods corev1.PodList
		_ = c.Cached.List(ctx, &pods, client.UnsafeDisableDeepCopy) // The next round tries again.
		for i := range pods.Items {
			pod := &pods.Items[i]
			if drainplan.Finished(pod) && ptr.Deref(pod.DeletionGracePeriodSeconds, 0) > 0 && c.hasKubelet(ctx, pod.Spec.NodeName) {
				_ = c.Client.Delete(ctx, pod.DeepCopy(), client.GracePeriodSeconds(0), client.Preconditions{UID: &pod.UID})
			}
		}
	}
}

func (c *Cluster) hasKubelet(ctx context.Context, name string) bool {
	var node corev1.Node
	return c.Cached.Get(ctx, client.ObjectKey{Name: name}, &node) == nil && node.Labels[BrokenLabel] == ""
}
