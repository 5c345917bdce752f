// Package workload runs the pods of Deployments and Jobs as real processes, with their own arguments,
// environment, files and service account.
package workload

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/cluster"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/process"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/wait"
)

const tick = 250 * time.Millisecond

// Options describe a runner.
type Options struct {
	Cluster  *cluster.Cluster
	Programs Programs
	// Proxy leads the cluster's Service names to this runner's processes.
	Proxy *Proxy
	// Dir gets the pods' files, and Logs a file for each container.
	Dir, Logs string
	// GitHub is the stand-in's URL.
	GitHub string
	// Env is set for every process, over its own.
	Env []string
}

// Runner is the kubelet of the pods that have a program.
type Runner struct {
	opts   Options
	cancel context.CancelFunc
	wg     sync.WaitGroup

	mu   sync.Mutex
	pods map[types.UID][]Container
}

// Container is a moment's view of a container that has a program.
type Container struct {
	Pod      *corev1.Pod
	Name     string
	Ready    bool
	Restarts int
	// Problem says why it is not ready.
	Problem string
	// Log is its log file, which spans restarts. Volumes has a folder for each volume of the pod.
	Log, Volumes string

	ports   map[int]int
	process *process.Process
}

// Start runs pods until Stop.
func Start(opts Options) *Runner {
	ctx, cancel := context.WithCancel(context.Background())
	r := &Runner{opts: opts, cancel: cancel, pods: map[types.UID][]Container{}}
	opts.Proxy.runner.Store(r)
	r.wg.Go(func() {
		for wait.Tick(ctx, tick) {
			var pods corev1.PodList
			if opts.Cluster.Cached.List(ctx, &pods, client.UnsafeDisableDeepCopy) != nil {
				continue
			}
			for i := range pods.Items {
				r.adopt(ctx, &pods.Items[i])
			}
		}
	})
	return r
}

func (r *Runner) adopt(ctx context.Context, object *corev1.Pod) {
	owner := metav1.GetControllerOfNoCopy(object)
	isWorkload := owner != nil && (owner.Kind == "ReplicaSet" || owner.Kind == "Job")
	if !isWorkload || object.Spec.NodeName == "" || drainplan.Finished(object) ||
		!slices.ContainsFunc(object.Spec.Containers, func(c corev1.Container) bool {
			_, ok := r.opts.Programs.forImage(c.Image)
			return ok
		}) {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if _, running := r.pods[object.UID]; running {
		return
	}
	r.pods[object.UID] = nil
	object = object.DeepCopy()
	r.wg.Go(func() {
		newPod(r, object).run(ctx)
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.pods, object.UID)
	})
}

func (r *Runner) publish(uid types.UID, containers []Container) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.pods[uid] = containers
}

// Stop kills every process.
func (r *Runner) Stop() {
	r.cancel()
	r.wg.Wait()
}

// All returns every container, ordered by namespace and pod.
func (r *Runner) All() []Container {
	r.mu.Lock()
	defer r.mu.Unlock()
	var all []Container
	for _, containers := range r.pods {
		all = append(all, containers...)
	}
	slices.SortStableFunc(all, func(a, b Container) int {
		return cmp.Or(cmp.Compare(a.Pod.Namespace, b.Pod.Namespace), cmp.Compare(a.Pod.Name, b.Pod.Name))
	})
	return all
}

// Deployment returns the containers of one Deployment, those of terminating pods included.
func (r *Runner) Deployment(namespace, name string) []Container {
	return slices.DeleteFunc(r.All(), func(c Container) bool {
		return c.Pod.Namespace != namespace ||
			metav1.GetControllerOfNoCopy(c.Pod).Name != name+"-"+c.Pod.Labels["pod-template-hash"]
	})
}

// Address returns the loopback address at which a ready pod of the Deployment serves a container port.
func (r *Runner) Address(namespace, deployment string, port int) (string, error) {
	for _, c := range r.Deployment(namespace, deployment) {
		if address, ok := c.Address(port); ok && c.Ready {
			return address, nil
		}
	}
	return "", fmt.Errorf("no ready pod of %s/%s has port %d", namespace, deployment, port)
}

// Problems describes each container that is not ready, with the end of its log. It is nil if all are.
func (r *Runner) Problems() error {
	var errs []error
	for _, c := range r.All() {
		if !c.Ready && c.Pod.DeletionTimestamp == nil {
			errs = append(errs, fmt.Errorf("%s: container %s of %s/%s is not ready after %d restarts: %s\n%s", r.opts.Cluster.Name,
				c.Name, c.Pod.Namespace, c.Pod.Name, c.Restarts, strings.TrimSpace(c.Problem), process.Tail(c.Log)))
		}
	}
	return errors.Join(errs...)
}

// Address returns where the container's port really is.
func (c Container) Address(port int) (string, bool) {
	local, ok := c.ports[port]
	return process.Loopback(local), ok
}

// Running reports whether the process still runs now. While it does, its volumes are in place.
func (c Container) Running() bool { return c.process != nil && !c.process.Exited() }

// PID is the id of the process, which must have started.
func (c Container) PID() int { return c.process.PID() }

// Kill ends the process with SIGKILL, as a crash would. It is then restarted.
func (c Container) Kill() {
	if c.process != nil {
		c.process.Kill()
	}
}
