package workload

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bowsprit-ci/bowsprit/test/internal/lab/process"
)

const (
	// A kubelet backs off from 10 seconds to 5 minutes.
	firstBackoff, maxBackoff = time.Second, 16 * time.Second
	// Without a probe, a container is ready once it has run this long, so that one which dies on
	// a wrong flag never is.
	settleTime = 2 * time.Second
)

// container is the state of one container that has a program. Only its pod's goroutine uses it.
type container struct {
	spec    corev1.Container
	program Program
	log     string

	process   *process.Process // Nil between runs.
	ports     map[int]int
	probes    []*probe
	startedAt time.Time
	ready     bool
	// problem says why the container is not ready.
	problem string

	restarts int32
	last     *corev1.ContainerStateTerminated
	backoff  time.Duration
	retryAt  time.Time
}

// step starts, reaps or probes the process, whichever is due.
func (c *container) step(ctx context.Context, p *pod) {
	switch {
	case c.last != nil && p.object.Spec.RestartPolicy == corev1.RestartPolicyNever:
	case c.process == nil && time.Now().After(c.retryAt):
		c.start(ctx, p)
	case c.process == nil:
	case c.process.Exited():
		c.reap()
		c.restarts++
	default:
		c.watch(ctx)
	}
}

func (c *container) start(ctx context.Context, p *pod) {
	var err error
	if c.process, c.ports, err = p.launch(ctx, c); err != nil {
		c.problem, c.retryAt = err.Error(), time.Now().Add(firstBackoff)
		return
	}
	c.startedAt, c.probes, c.problem = time.Now(), newProbes(c.spec), "starting"
}

// reap waits for the process, records its end and schedules the next start.
func (c *container) reap() {
	code := int32(c.process.ExitCode())
	c.last = &corev1.ContainerStateTerminated{
		ExitCode: code, Reason: "Error", StartedAt: seconds(c.startedAt), FinishedAt: seconds(time.Now()),
	}
	if code == 0 {
		c.last.Reason = "Completed"
	}
	if time.Since(c.startedAt) > 2*maxBackoff {
		c.backoff = 0
	}
	c.backoff = min(max(2*c.backoff, firstBackoff), maxBackoff)
	c.process, c.ports, c.ready = nil, nil, false
	c.problem, c.retryAt = fmt.Sprintf("exited with code %d", code), time.Now().Add(c.backoff)
}

func (c *container) watch(ctx context.Context) {
	fixed := c.program.FixedPort
	if fixed != 0 && c.ports[fixed] == 0 {
		// Deck carries on without its port when another replica or lab has it. Once that one has gone,
		// start again to take it. No real pod would need this, so it does not count as a restart.
		if c.process.Listens(fixed) {
			c.ports[fixed] = fixed
		} else if c.ready && time.Since(c.startedAt) > 2*settleTime && process.PortIsFree(fixed) {
			c.process.Kill()
			c.process, c.ports, c.ready = nil, nil, false
			return
		}
	}

	c.ready, c.problem = len(c.probes) > 0 || time.Since(c.startedAt) > settleTime, ""
	for _, probe := range c.probes {
		probe.run(ctx, c)
		if probe.healthy {
			continue
		}
		c.ready, c.problem = false, probe.problem
		if probe.fatal() {
			c.process.Kill()
			return
		}
	}
}

func (c *container) status() corev1.ContainerStatus {
	status := corev1.ContainerStatus{
		Name: c.spec.Name, Image: c.spec.Image, Ready: c.ready, Started: new(c.process != nil),
		RestartCount: c.restarts, LastTerminationState: corev1.ContainerState{Terminated: c.last},
	}
	switch {
	case c.process != nil:
		status.State.Running = &corev1.ContainerStateRunning{StartedAt: seconds(c.startedAt)}
	case c.last != nil:
		status.State.Waiting = &corev1.ContainerStateWaiting{Reason: "CrashLoopBackOff", Message: c.problem}
	default:
		status.State.Waiting = &corev1.ContainerStateWaiting{Reason: "ContainerCreating", Message: c.problem}
	}
	return status
}

// seconds drops what the API server would, so that statuses compare equal.
func seconds(t time.Time) metav1.Time { return metav1.NewTime(t.Truncate(time.Second)) }
