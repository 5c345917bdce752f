package workload

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/volume"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/wait"
)

// pod plays the kubelet for one pod.
type pod struct {
	runner     *Runner
	object     *corev1.Pod
	dir        string
	createdAt  time.Time
	volumes    map[string]*volume.Volume
	mounted    bool
	containers []*container
	// killAt is set once the pod has been asked to end.
	killAt time.Time
}

func newPod(r *Runner, object *corev1.Pod) *pod {
	name := object.Namespace + "_" + object.Name
	p := &pod{
		runner: r, object: object, createdAt: time.Now(), volumes: map[string]*volume.Volume{},
		dir: filepath.Join(r.opts.Dir, name),
	}
	for _, spec := range object.Spec.Volumes {
		p.volumes[spec.Name] = volume.New(r.opts.Cluster.Cached, object, spec, filepath.Join(p.dir, "volumes", spec.Name))
	}
	for _, spec := range object.Spec.Containers {
		if program, ok := r.opts.Programs.forImage(spec.Image); ok {
			log := filepath.Join(r.opts.Logs, name+"_"+spec.Name+".log")
			p.containers = append(p.containers, &container{spec: spec, program: program, log: log})
		}
	}
	return p
}

// run returns when the pod or the lab has ended. An API call that fails is made again in the next round.
func (p *pod) run(ctx context.Context) {
	defer p.cleanUp()
	for wait.Tick(ctx, tick) {
		current := &corev1.Pod{}
		err := p.runner.opts.Cluster.Cached.Get(ctx, client.ObjectKeyFromObject(p.object), current)
		if apierrors.IsNotFound(err) || err == nil && (current.UID != p.object.UID || drainplan.Finished(current)) {
			return
		} else if err != nil {
			continue
		}
		p.object = current

		over := false
		if current.DeletionTimestamp != nil {
			over = p.terminate()
		} else if p.syncVolumes(ctx) {
			for _, c := range p.containers {
				c.step(ctx, p)
			}
			over = current.Spec.RestartPolicy == corev1.RestartPolicyNever && !slices.ContainsFunc(p.containers, func(c *container) bool { return c.last == nil })
		}
		p.runner.publish(current.UID, p.snapshot())
		// Once the phase is final, the cluster completes the deletion.
		if status := p.status(over); !equality.Semantic.DeepEqual(status, current.Status) {
			update := current.DeepCopy()
			update.Status = status
			_ = p.runner.opts.Cluster.Client.Status().Update(ctx, update)
		}
	}
}

// syncVolumes reports whether containers may run. After the first mount, a source that goes
// missing only leaves the files as they were.
func (p *pod) syncVolumes(ctx context.Context) bool {
	var err error
	for _, spec := range p.object.Spec.Volumes {
		err = errors.Join(err, p.volumes[spec.Name].Sync(ctx))
	}
	if p.mounted = p.mounted || err == nil; !p.mounted {
		for _, c := range p.containers {
			c.problem = fmt.Sprintf("cannot mount %v", err)
		}
	}
	return p.mounted
}

// terminate sends SIGTERM, and SIGKILL after the grace period. It reports whether all have ended.
func (p *pod) terminate() bool {
	first := p.killAt.IsZero()
	if first {
		p.killAt = time.Now().Add(time.Duration(ptr.Deref(p.object.DeletionGracePeriodSeconds, 0)) * time.Second)
	}
	over := true
	for _, c := range p.containers {
		c.ready = false
		switch {
		case c.process == nil:
			continue
		case c.process.Exited():
			c.reap()
			continue
		case first:
			c.process.Terminate()
		case time.Now().After(p.killAt):
			c.process.Kill()
		}
		over = false
	}
	return over
}

func (p *pod) cleanUp() {
	for _, c := range p.containers {
		if c.process != nil {
			c.process.Kill()
		}
	}
	_ = os.RemoveAll(p.dir)
}

func (p *pod) status(over bool) corev1.PodStatus {
	status := *p.object.Status.DeepCopy()
	status.StartTime, status.ContainerStatuses = new(seconds(p.createdAt)), nil
	if over {
		status.Phase = corev1.PodSucceeded
	} else if p.mounted {
		status.Phase = corev1.PodRunning
	}

	ready := corev1.ConditionTrue
	for _, spec := range p.object.Spec.Containers {
		// A container without a program only pretends to run.
		s := corev1.ContainerStatus{Name: spec.Name, Image: spec.Image, Ready: !over, State: corev1.ContainerState{
			Running: &corev1.ContainerStateRunning{StartedAt: *status.StartTime},
		}}
		end := &corev1.ContainerStateTerminated{Reason: "Completed"}
		if i := slices.IndexFunc(p.containers, func(c *container) bool { return c.spec.Name == spec.Name }); i >= 0 {
			s = p.containers[i].status()
			end = new(ptr.Deref(p.containers[i].last, *end))
		}
		if over {
			s.State, s.LastTerminationState = corev1.ContainerState{Terminated: end}, corev1.ContainerState{}
			if end.ExitCode != 0 {
				status.Phase = corev1.PodFailed
			}
		}
		if !s.Ready {
			ready = corev1.ConditionFalse
		}
		status.ContainerStatuses = append(status.ContainerStatuses, s)
	}
	setCondition(&status, corev1.PodInitialized, corev1.ConditionTrue)
	setCondition(&status, corev1.ContainersReady, ready)
	setCondition(&status, corev1.PodReady, ready)
	return status
}

func setCondition(status *corev1.PodStatus, kind corev1.PodConditionType, value corev1.ConditionStatus) {
	condition := corev1.PodCondition{Type: kind, Status: value, LastTransitionTime: seconds(time.Now())}
	if i := slices.IndexFunc(status.Conditions, func(c corev1.PodCondition) bool { return c.Type == kind }); i < 0 {
		status.Conditions = append(status.Conditions, condition)
	} else if status.Conditions[i].Status != value {
		status.Conditions[i] = condition
	}
}

func (p *pod) snapshot() []Container {
	var all []Container
	for _, c := range p.containers {
		s := Container{
			Pod: p.object, Name: c.spec.Name, Ready: c.ready, Restarts: int(c.restarts), Problem: c.problem,
			Log: c.log, Volumes: filepath.Join(p.dir, "volumes"), ports: maps.Clone(c.ports), process: c.process,
		}
		all = append(all, s)
	}
	return all
}
