package decide

import (
	"encoding/json"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
)

// Nobody has asked for the node that a renewal removes, so it takes more care than a person's request does.

// afterEveryJob puts a deadline off until each job has had its own timeout. It never comes nearer again.
func (d *decision) afterEveryJob(deadline metav1.Time) metav1.Time {
	ends := []time.Time{deadline.Time}
	if d.Status.Deadline != nil {
		ends = append(ends, d.Status.Deadline.Time)
	}
	for _, job := range d.pods(drainplan.Finishes) {
		ends = append(ends, latestEnd(job))
	}
	return metav1.NewTime(slices.MaxFunc(ends, time.Time.Compare).Truncate(time.Second))
}

// latestEnd is when Prow will have stopped a job and uploaded its log. It is zero for an undecorated one.
func latestEnd(job *corev1.Pod) (end time.Time) {
	// The timeout runs from the start of the test's container, after the clone.
	started := job.CreationTimestamp.Time
	for _, status := range job.Status.ContainerStatuses {
		if running := status.State.Running; running != nil && running.StartedAt.After(started) {
			started = running.StartedAt.Time
		}
	}
	grace := time.Duration(ptr.Deref(job.Spec.TerminationGracePeriodSeconds, 0)) * time.Second
	for _, container := range job.Spec.Containers {
		for _, variable := range container.Env {
			var options struct{ Timeout time.Duration }
			if variable.Name == "ENTRYPOINT_OPTIONS" && json.Unmarshal([]byte(variable.Value), &options) == nil {
				return started.Add(options.Timeout).Add(grace)
			}
		}
	}
	return end
}

func (d *decision) isQueuedDrift() bool {
	return d.Removal.Spec.Source == v1alpha1.SourceDrift && d.mustQueue()
}

// Protection returns the value of DoNotDisrupt on a pod that a removal would evict. Jobs get to finish anyway.
func Protection(pod *corev1.Pod) string {
	if fate := drainplan.FateOf(pod); fate != drainplan.Moves && fate != drainplan.Ends {
		return ""
	}
	return pod.Annotations[DoNotDisrupt]
}

// awaitProtectedPods leaves a drifted node in use while a pod forbids its replacement, as Karpenter would.
func (d *decision) awaitProtectedPods() bool {
	if !d.isQueuedDrift() {
		return true
	}
	var protected []*corev1.Pod
	for _, pod := range d.PodsOn(d.node.Name) {
		period, err := time.ParseDuration(Protection(pod))
		isInPeriod := err == nil && (pod.Status.StartTime == nil || d.Now.Sub(pod.Status.StartTime.Time) < period)
		if Protection(pod) == "true" || isInPeriod {
			protected = append(protected, pod)
		}
	}
	if len(protected) > 0 {
		return d.hold(v1alpha1.RemovalPending, ReasonDoNotDisrupt, "waiting for %s with the annotation %s", count("pod", protected), DoNotDisrupt)
	}
	return true
}

// awaitNewNodes keeps a mistake in a pool from costing it every working node. The first few go
// unproven, as no new node comes until a pod lacks room.
func (d *decision) awaitNewNodes() bool {
	pool, _ := d.PoolOf(d.Status.ProviderID)
	switch {
	case pool == nil || !d.isQueuedDrift():
	case pool.Fault != "":
		return d.hold(v1alpha1.RemovalPending, ReasonNewNodesUnproven, "%s cannot replace the node: %s", d.provider.home(), pool.Fault)
	case pool.Starting && !pool.Proven:
		return d.hold(v1alpha1.RemovalPending, ReasonNewNodesUnproven, "waiting to see the first new node of %s work", d.provider.home())
	}
	return true
}
