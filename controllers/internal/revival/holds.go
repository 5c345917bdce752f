package revival

import (
	"context"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/internal/revival/decide"
)

// holdExpiredAnnotation names a lost pod for which no replica may hold the job any longer. Writing it
// also wakes Plank, which would otherwise wait out its back-off.
const holdExpiredAnnotation = "bowsprit.dev/hold-expired"

// holds bound how long this replica refuses Plank's updates on account of each lost pod.
type holds struct {
	mu    sync.Mutex
	byPod map[types.UID]*hold
}

type hold struct {
	job      string
	deadline time.Time
	released bool
	// retryAt is when to try again to release it, after a failure.
	retryAt time.Time
}

// extend begins a hold, or makes it last until after the pod's grace period.
func (h *holds) extend(job string, reason decide.Hold, now time.Time, limit time.Duration) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.byPod == nil {
		h.byPod = map[types.UID]*hold{}
	}
	if h.byPod[reason.Pod] == nil {
		h.byPod[reason.Pod] = &hold{job: job}
	}
	held := h.byPod[reason.Pod]
	held.deadline = reason.Deadline(held.deadline, now, limit)
}

// deadline is zero for a pod that has no hold.
func (h *holds) deadline(pod types.UID) time.Time {
	h.mu.Lock()
	defer h.mu.Unlock()
	if held := h.byPod[pod]; held != nil {
		return held.deadline
	}
	return time.Time{}
}

// due returns the job of each hold that has expired and is not yet released.
func (h *holds) due(now time.Time) map[types.UID]string {
	h.mu.Lock()
	defer h.mu.Unlock()
	jobs := map[types.UID]string{}
	for pod, held := range h.byPod {
		// An expired hold is kept for a while, or Plank's next try would begin a new one.
		if over := now.Sub(held.deadline); over > time.Hour {
			delete(h.byPod, pod)
		} else if over >= 0 && !held.released && !now.Before(held.retryAt) {
			jobs[pod] = held.job
		}
	}
	return jobs
}

func (h *holds) markReleased(pod types.UID) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.byPod[pod].released = true
}

// backOff waits for as long as the hold has been overdue, which doubles each time.
func (h *holds) backOff(pod types.UID, now time.Time) {
	const longest = time.Minute
	h.mu.Lock()
	defer h.mu.Unlock()
	held := h.byPod[pod]
	held.retryAt = now.Add(min(now.Sub(held.deadline), longest))
}

func (c *Controller) releaseExpired(ctx context.Context) {
	var group sync.WaitGroup
	for pod, name := range c.holds.due(time.Now()) {
		group.Go(func() {
			ctx, cancel := context.WithTimeout(ctx, reconcileTimeout)
			defer cancel()
			if done, err := c.release(ctx, name, pod); client.IgnoreNotFound(err) != nil {
				log.FromContext(ctx).Error(err, "Cannot wake Plank", "prowjob", name)
				c.holds.backOff(pod, time.Now())
			} else if done {
				c.holds.markReleased(pod)
			}
		})
	}
	group.Wait()
}

// release hands the job back to Plank, unless the revival has gone through.
func (c *Controller) release(ctx context.Context, name string, pod types.UID) (done bool, err error) {
	job, err := c.prowJobs.Get(ctx, name, metav1.GetOptions{})
	if err != nil || job.Status.State != prowv1.PendingState || job.Annotations[holdExpiredAnnotation] == string(pod) {
		return true, err
	}
	if cluster := c.cluster(job); cluster != nil {
		look, cancel := context.WithTimeout(ctx, decide.ReadTimeout)
		defer cancel()
		s, err := c.snapshot(look, cluster, job)
		switch action := decide.Next(s); {
		case err != nil:
		case action.Step == decide.Wait:
			// The last refusal came before the loss was recorded, and did not know of the grace period.
			c.holds.extend(name, decide.Hold{Pod: pod, Until: action.Until}, s.Now, c.MaxHold)
			return false, nil
		case action.Pod.Pod == nil || action.Pod.UID != pod:
			return true, nil // The pod is gone, though Plank may have a queue to work through.
		}
	}
	err = c.annotate(ctx, job, holdExpiredAnnotation, string(pod))
	if err == nil {
		c.reportExpiry(ctx, job, pod)
	}
	return true, err
}
