package drainlab

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
)

// history has what watches have seen, which polling could miss.
type history struct {
	mu sync.Mutex
	// ready has each group's Ready nodes, and fewest the lowest count since the test began.
	ready  map[string]map[types.UID]bool
	fewest map[string]int
	joined map[string]map[types.UID]time.Time
	left   map[types.UID]time.Time
	pods   map[types.UID]*PodLife
	red    map[string]bool
}

// PodLife is when a watch saw a pod of one of the groups.
type PodLife struct {
	Name, Group, Node string
	UID               types.UID
	Job               bool
	// Bound and Ended are zero until then.
	Created, Bound, Ended time.Time
	// Killed means that it was deleted, or lost its node, before it had finished.
	Killed bool
}

func (h *history) follow(ctx context.Context, l *lab.Lab) error {
	h.ready, h.fewest, h.joined = map[string]map[types.UID]bool{}, map[string]int{}, map[string]map[types.UID]time.Time{}
	h.left, h.pods, h.red = map[types.UID]time.Time{}, map[types.UID]*PodLife{}, map[string]bool{}
	build := l.Cluster(lab.Build)
	return errors.Join(
		watch(ctx, h, build, &corev1.Node{}, h.sawNode),
		watch(ctx, h, build, &corev1.Pod{}, h.sawPod),
		watch(ctx, h, l.Cluster(lab.Service), &prowv1.ProwJob{}, func(job *prowv1.ProwJob, _ bool) {
			h.red[job.Name] = h.red[job.Name] || job.Status.State == prowv1.FailureState || job.Status.State == prowv1.ErrorState
		}))
}

// watch runs until the process ends.
func watch[T client.Object](ctx context.Context, h *history, c *lab.Cluster, kind T, saw func(object T, gone bool)) error {
	watches, err := cache.New(c.Config, cache.Options{Scheme: c.Client.Scheme(), DefaultTransform: cache.TransformStripManagedFields()})
	if err != nil {
		return err
	}
	go func() { _ = watches.Start(context.Background()) }() // It fails only when started twice.
	informer, err := watches.GetInformer(ctx, kind)
	if err != nil {
		return err
	}
	handle := func(object any, gone bool) {
		if last, ok := object.(toolscache.DeletedFinalStateUnknown); ok {
			object = last.Obj
		}
		h.mu.Lock()
		defer h.mu.Unlock()
		saw(object.(T), gone)
	}
	_, err = informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
		AddFunc: func(o any) { handle(o, false) }, UpdateFunc: func(_, o any) { handle(o, false) }, DeleteFunc: func(o any) { handle(o, true) },
	})
	return err
}

func (h *history) sawNode(node *corev1.Node, gone bool) {
	group := node.Labels[groupLabel]
	if h.ready[group] == nil {
		h.ready[group], h.joined[group] = map[types.UID]bool{}, map[types.UID]time.Time{}
	}
	if _, known := h.joined[group][node.UID]; !known {
		h.joined[group][node.UID] = time.Now()
	}
	delete(h.ready[group], node.UID)
	if gone {
		h.left[node.UID] = time.Now()
	} else if drainplan.Ready(node) {
		h.ready[group][node.UID] = true
	}
	h.fewest[group] = min(h.fewest[group], len(h.ready[group]))
}

func (h *history) sawPod(pod *corev1.Pod, gone bool) {
	group := pod.Spec.NodeSelector[groupLabel]
	if group == "" || pod.Labels[seedLabel] != "" || drainplan.IsPlaceholder(pod) {
		return
	}
	life := h.pods[pod.UID]
	if life == nil {
		life = &PodLife{Name: pod.Name, UID: pod.UID, Group: group, Job: drainplan.IsJob(pod), Created: time.Now()}
		h.pods[pod.UID] = life
	}
	if life.Bound.IsZero() && pod.Spec.NodeName != "" {
		life.Bound, life.Node = time.Now(), pod.Spec.NodeName
	}
	if life.Ended.IsZero() && (gone || pod.DeletionTimestamp != nil || drainplan.Finished(pod)) {
		life.Ended, life.Killed = time.Now(), pod.Status.Phase != corev1.PodSucceeded || pod.DeletionTimestamp != nil
	}
}

// FewestReady is the lowest number of Ready nodes that the group has had since it was made.
func (g *Group) FewestReady() int {
	g.history.mu.Lock()
	defer g.history.mu.Unlock()
	return g.history.fewest[g.Name]
}

// Joined returns when each node that the group has ever had was first seen.
func (g *Group) Joined() (times []time.Time) {
	g.history.mu.Lock()
	defer g.history.mu.Unlock()
	for _, at := range g.history.joined[g.Name] {
		times = append(times, at)
	}
	return times
}

// NodeTime adds up how long each of the group's nodes has been there since a time.
func (g *Group) NodeTime(since time.Time) (total time.Duration) {
	g.history.mu.Lock()
	defer g.history.mu.Unlock()
	for uid, joined := range g.history.joined[g.Name] {
		left := cmp.Or(g.history.left[uid], time.Now())
		total += max(0, min(left.Sub(joined), left.Sub(since)))
	}
	return total
}

// Lives returns every pod that has asked for the group, apart from placeholders.
func (g *Group) Lives() (lives []PodLife) {
	g.history.mu.Lock()
	defer g.history.mu.Unlock()
	for _, life := range g.history.pods {
		if life.Group == g.Name {
			lives = append(lives, *life)
		}
	}
	return lives
}

// WasRed reports whether a job has ever shown failure or error.
func (g *Group) WasRed(job string) bool {
	g.history.mu.Lock()
	defer g.history.mu.Unlock()
	return g.history.red[job]
}
