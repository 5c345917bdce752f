package observe

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	coreclient "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/prow/pkg/kube"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/controllers/internal/revival/decide"
)

const (
	// A pod can be marked and deleted in the same instant, so its last state is remembered this long.
	memory = 15 * time.Minute
	// catchUp bounds the wait for the watch to tell how a missing pod went.
	catchUp = time.Second
)

// Sighting is a pod as it was last seen.
type Sighting struct {
	*corev1.Pod
	// GoneAt is zero while it exists.
	GoneAt time.Time
	// FirstDeleted is as in decide.Pod.
	FirstDeleted time.Time
}

// Pods watches the job pods of one cluster.
type Pods struct {
	Client   coreclient.PodInterface
	informer cache.Controller

	mu     sync.Mutex
	byName map[string][]Sighting
}

// NewPods calls changed with the name of each pod that changes, and reached after each attempt to connect.
func NewPods(client coreclient.PodInterface, changed func(name string), reached func(error)) *Pods {
	p := &Pods{Client: client, byName: map[string][]Sighting{}}
	_, p.informer = source[*corev1.Pod, *corev1.PodList]{
		client: client, example: &corev1.Pod{}, selector: kube.CreatedByProw + "=true", slim: slimPod, reached: reached,
		changed: func(pod *corev1.Pod, gone bool) {
			p.mu.Lock()
			p.byName[pod.Name] = with(p.byName[pod.Name], pod, gone)
			p.mu.Unlock()
			changed(pod.Name)
		},
	}.informer()
	return p
}

// Run watches until ctx ends.
func (p *Pods) Run(ctx context.Context) {
	go wait.UntilWithContext(ctx, p.forget, time.Minute)
	p.informer.RunWithContext(ctx)
}

// HasSynced reports whether the first list of pods has been taken in.
func (p *Pods) HasSynced() bool { return p.informer.HasSynced() }

// with returns a new history that ends with the pod.
func with(history []Sighting, pod *corev1.Pod, gone bool) []Sighting {
	same := func(s Sighting) bool { return s.UID == pod.UID }
	latest := Sighting{Pod: pod, FirstDeleted: decide.DeletionTime(pod)}
	if i := slices.IndexFunc(history, same); i >= 0 && !history[i].FirstDeleted.IsZero() {
		latest.FirstDeleted = history[i].FirstDeleted
	}
	history = append(allGone(slices.DeleteFunc(slices.Clone(history), same)), latest)
	if gone {
		return allGone(history)
	}
	return history
}

func allGone(history []Sighting) []Sighting {
	if n := len(history); n > 0 && history[n-1].GoneAt.IsZero() {
		history = slices.Clone(history)
		history[n-1].GoneAt = time.Now()
	}
	return history
}

func (p *Pods) forget(context.Context) {
	p.mu.Lock()
	defer p.mu.Unlock()
	forgetOldest(p.byName, func(s Sighting) bool { return s.GoneAt.IsZero() || time.Since(s.GoneAt) < memory })
}

// Names lists the pods that are known.
func (p *Pods) Names() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Collect(maps.Keys(p.byName))
}

// On lists the pods of a node, whether or not they are gone.
func (p *Pods) On(node string) (names []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for name, history := range p.byName {
		if last := history[len(history)-1]; last.Spec.NodeName == node {
			names = append(names, name)
		}
	}
	return names
}

// Cached returns the pods that have had a name, oldest first.
func (p *Pods) Cached(name string) []Sighting {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.byName[name]
}

// Fresh is Cached, brought up to date from the API server.
func (p *Pods) Fresh(ctx context.Context, name string) ([]Sighting, error) {
	live, err := p.Client.Get(ctx, name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		live = nil
	} else if err != nil {
		return nil, err
	}
	var history []Sighting
	position := -1
	behind := wait.PollUntilContextTimeout(ctx, 10*time.Millisecond, catchUp, true, func(context.Context) (bool, error) {
		history = p.Cached(name)
		position = slices.IndexFunc(history, func(s Sighting) bool { return live != nil && s.UID == live.UID })
		return position >= 0 || len(history) == 0 || !history[len(history)-1].GoneAt.IsZero(), nil
	})
	switch {
	case live == nil && behind != nil:
		return nil, errors.New("the pod is gone, and the watch has yet to tell how")
	case live == nil:
		return history, nil
	case position >= 0 && !history[position].GoneAt.IsZero():
		return history, nil // The watch is ahead.
	}
	return with(history, live, false), nil
}

func slimPod(pod *corev1.Pod) *corev1.Pod {
	ends := func(statuses []corev1.ContainerStatus) (slim []corev1.ContainerStatus) {
		for _, c := range statuses {
			if c.State.Terminated != nil {
				end := *c.State.Terminated
				end.Message, end.ContainerID = "", ""
				if strings.Contains(c.State.Terminated.Message, decide.EntrypointsLastWords) {
					end.Message = decide.EntrypointsLastWords
				}
				c.State.Terminated = &end
			}
			slim = append(slim, corev1.ContainerStatus{Name: c.Name, State: corev1.ContainerState{Terminated: c.State.Terminated}})
		}
		return slim
	}
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: pod.Namespace, Name: pod.Name, UID: pod.UID, ResourceVersion: pod.ResourceVersion,
			CreationTimestamp: pod.CreationTimestamp, DeletionTimestamp: pod.DeletionTimestamp, DeletionGracePeriodSeconds: pod.DeletionGracePeriodSeconds,
			Labels: only(pod.Labels, kube.ProwBuildIDLabel), Annotations: only(pod.Annotations, v1alpha1.RestartRequestedAnnotation, v1alpha1.RestartDeadlineAnnotation),
		},
		Spec: corev1.PodSpec{NodeName: pod.Spec.NodeName, TerminationGracePeriodSeconds: pod.Spec.TerminationGracePeriodSeconds},
		Status: corev1.PodStatus{
			Phase: pod.Status.Phase, Reason: pod.Status.Reason, Message: pod.Status.Message, StartTime: pod.Status.StartTime,
			Conditions: slices.Clone(slices.DeleteFunc(slices.Clone(pod.Status.Conditions), func(c corev1.PodCondition) bool {
				return c.Status != corev1.ConditionTrue || c.Reason == ""
			})),
			InitContainerStatuses: ends(pod.Status.InitContainerStatuses), ContainerStatuses: ends(pod.Status.ContainerStatuses),
		},
	}
}
