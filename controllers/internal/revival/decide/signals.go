package decide

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
)

// silenceTime is how long a node that has died can still seem Ready. Kubernetes gives a kubelet 50 s.
const silenceTime = 90 * time.Second

// EntrypointsLastWords end a test's log, and so its container's message, if Prow's entrypoint has passed on the test's own exit code.
const EntrypointsLastWords = "Error executing test process"

// goInterrupted is how a Go program exits on SIGTERM as a container's first process, as do Prow's init containers.
const goInterrupted = 2

// lossBySignal judges a pod whose containers were signalled, with no mark to say by whom. A node that shuts down
// without a grace period does that, but so can a test. Only the Node tells which, and not at once.
func (s Snapshot) lossBySignal(pod Pod) loss {
	stopped := lastStop(pod)
	node, known := pod.node()
	orphaned := sidecarIsOrphaned(pod)
	// A node that waits for its jobs to end goes down because this one has, and not the other way round.
	waitsForJobs := false
	if known && !orphaned {
		_, ending := node.Ending()
		waitsForJobs = ending || node.Spec.Unschedulable
	}
	switch until := stopped.Add(silenceTime); {
	case waitsForJobs, s.HandedBack == pod.UID:
		return loss{}
	case node.wasDownSince(stopped.Add(-watchLag)):
		return loss{cause: v1alpha1.CauseNodeLost, at: stopped, late: true, byNode: true}
	case !known && !orphaned:
		return loss{}
	case s.Now.Before(until) || !orphaned:
		return loss{inDoubtUntil: until}
	}
	return loss{cause: v1alpha1.CauseOutOfMemory, at: stopped}
}

// failedBySignal reports whether the exit codes of a failed pod are those that a shutdown leaves.
func failedBySignal(pod Pod) bool {
	if pod.Status.Phase != corev1.PodFailed || pod.Status.Reason != "" {
		return false
	}
	inInit := exitedWith(pod.Status.InitContainerStatuses, signalCodes...) || pod.Decorated && exitedWith(pod.Status.InitContainerStatuses, goInterrupted)
	// A sidecar that ends well has had word from the entrypoint, which then passed on the test's own code.
	if pod.Decorated && exitedWith(sidecars(pod), 0) {
		return inInit || exitedWith(tests(pod), interrupted)
	}
	return inInit || exitedWith(tests(pod), signalCodes...)
}

// sidecarIsOrphaned reports whether a test was killed, and only the sidecar is left. If the entrypoint died
// too, the sidecar waits for its word for ever.
func sidecarIsOrphaned(pod Pod) bool {
	allEnded := !slices.ContainsFunc(tests(pod), func(c corev1.ContainerStatus) bool { return c.State.Terminated == nil })
	return pod.Decorated && pod.Status.Phase == corev1.PodRunning && allEnded && slices.ContainsFunc(tests(pod), wasKilled)
}

func wasKilled(c corev1.ContainerStatus) bool {
	end := c.State.Terminated
	if end == nil {
		return false
	}
	return end.Reason == reasonOOM || end.ExitCode == killed && !strings.Contains(end.Message, EntrypointsLastWords)
}

func exitedWith(containers []corev1.ContainerStatus, codes ...int32) bool {
	return slices.ContainsFunc(containers, func(c corev1.ContainerStatus) bool {
		return c.State.Terminated != nil && slices.Contains(codes, c.State.Terminated.ExitCode)
	})
}

func tests(pod Pod) []corev1.ContainerStatus {
	return slices.DeleteFunc(slices.Clone(pod.Status.ContainerStatuses), func(c corev1.ContainerStatus) bool { return pod.Decorated && c.Name == sidecar })
}

func sidecars(pod Pod) []corev1.ContainerStatus {
	return slices.DeleteFunc(slices.Clone(pod.Status.ContainerStatuses), func(c corev1.ContainerStatus) bool { return c.Name != sidecar })
}

// lastStop is when the last init container or test ended.
func lastStop(pod Pod) (last time.Time) {
	for _, c := range slices.Concat(pod.Status.InitContainerStatuses, tests(pod)) {
		if end := c.State.Terminated; end != nil && end.FinishedAt.After(last) {
			last = end.FinishedAt.Time
		}
	}
	return last
}
