package removal

import (
	"context"
	"fmt"
	"maps"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
)

// refusalWindow is stated in schemas/drain.cue.
const refusalWindow = 10 * time.Minute

// refusals remembers the jobs' pods that kubelets have refused, since revival deletes them within seconds.
// A new leader starts from none, which only delays a removal.
type refusals struct {
	mu    sync.Mutex
	byPod map[types.UID]refusedPod
}

type refusedPod struct {
	node string
	at   time.Time
}

func wasRefused(pod *corev1.Pod) bool {
	return pod != nil && pod.Status.Phase == corev1.PodFailed && drainplan.IsJob(pod) && drainplan.IsNodesRefusal(pod.Status.Reason)
}

func (r *refusals) note(pod *corev1.Pod, now time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.byPod == nil {
		r.byPod = map[types.UID]refusedPod{}
	}
	maps.DeleteFunc(r.byPod, func(_ types.UID, old refusedPod) bool { return now.Sub(old.at) > refusalWindow })
	r.byPod[pod.UID] = refusedPod{pod.Spec.NodeName, now}
}

func (r *refusals) count(node string, since time.Time) (count int32) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, refused := range r.byPod {
		if refused.node == node && refused.at.After(since) {
			count++
		}
	}
	return count
}

// followRefusals asks for the removal of a node that keeps refusing jobs. After a removal that was cancelled
// or failed, it takes as many again.
func (c *Controller) followRefusals(ctx context.Context, node *corev1.Node, removal *v1alpha1.NodeRemoval) (changed bool, err error) {
	if node == nil || removal != nil && (removal.Status.FinishedAt == nil || len(removal.Finalizers) > 0) {
		return false, nil
	}
	since := c.now().Add(-refusalWindow)
	if removal != nil && removal.Status.FinishedAt.After(since) {
		since = removal.Status.FinishedAt.Add(time.Second)
	}
	count := c.refusals.count(node.Name, since)
	if count == 0 {
		return false, nil
	}
	state, err := drainplan.LoadState(ctx, c.api)
	if err != nil {
		return false, err
	}
	home := state.HomeOf(node.Spec.ProviderID)
	if home == "" {
		return true, nil // A new node's group is yet to be published, so look again.
	}
	limit := state.Policy(home).AfterRefusals
	if limit == 0 || count < limit || state.Check(node) != nil {
		return false, nil
	}
	return true, c.request(ctx, node, v1alpha1.NodeRemovalSpec{
		Source: v1alpha1.SourceRefusals, Reason: fmt.Sprintf("its kubelet refused %d pods within %.0f minutes", count, refusalWindow.Minutes()),
	})
}
