package decide

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
)

// sidecar is the container that Prow's decoration adds to upload logs.
const sidecar = "sidecar"

// interrupted is how Prow's entrypoint, which wraps a decorated job's tests, exits when told to stop.
const interrupted = 130

// killed is the code of SIGKILL, and reasonOOM the runtime's word for the kernel's.
const killed, reasonOOM = 137, "OOMKilled"

// noticeTime allows for a late mark that comes well after the last container has stopped.
const noticeTime = 2 * time.Minute

// signalCodes are SIGINT, SIGKILL and SIGTERM.
var signalCodes = []int32{interrupted, killed, 143}

// unaccounted is a container that the runtime found dead or missing, as after a reboot.
func unaccounted(end *corev1.ContainerStateTerminated) bool {
	return end != nil && (end.Reason == "Unknown" || end.Reason == "ContainerStatusUnknown")
}

func outOfMemory(pod Pod) bool {
	return slices.ContainsFunc(slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses), func(c corev1.ContainerStatus) bool {
		return c.State.Terminated != nil && c.State.Terminated.Reason == reasonOOM
	})
}

// passed is certain only under Prow's entrypoint, which never answers SIGTERM with 0.
func passed(pod Pod) bool {
	return pod.Decorated && pod.Status.Phase == corev1.PodSucceeded && pod.Status.Reason == ""
}

// resultBefore returns the result of a test that ended by itself before the loss, or "".
func resultBefore(pod Pod, l loss) prowv1.ProwJobState {
	if l.at.IsZero() && l.late {
		l.at = lastExit(pod)
	}
	for _, c := range pod.Status.InitContainerStatuses {
		if end := c.State.Terminated; endedByItself(end, false, pod, l) && end.ExitCode != 0 {
			return prowv1.FailureState
		}
	}
	passes := 0
	for _, c := range tests(pod) {
		switch end := c.State.Terminated; {
		case !endedByItself(end, pod.Decorated, pod, l):
		case end.ExitCode != 0:
			return prowv1.FailureState
		// Without Prow's entrypoint, a program may answer SIGTERM with 0 within the same second.
		case pod.Decorated || end.FinishedAt.Time.Before(l.at):
			passes++
		}
	}
	if passes > 0 && passes == len(tests(pod)) {
		return prowv1.SuccessState
	}
	return ""
}

// endedByItself goes by the clock, which has whole seconds, and by the exit code. Only a wrapped
// container's code is conclusive: any other program may answer SIGTERM with anything.
func endedByItself(end *corev1.ContainerStateTerminated, wrapped bool, pod Pod, l loss) bool {
	if end == nil || unaccounted(end) || end.FinishedAt.IsZero() {
		return false
	}
	if wrapped && end.ExitCode == interrupted {
		return false
	}
	signalled := slices.Contains(signalCodes, end.ExitCode)
	ended := end.FinishedAt.Time
	switch {
	case l.late && (signalled || !wrapped):
		return ended.Add(gracePeriod(pod) + noticeTime).Before(l.at)
	case l.at.IsZero():
		return !signalled
	case l.late, signalled:
		return ended.Before(l.at)
	}
	return !ended.After(l.at)
}

func gracePeriod(pod Pod) time.Duration {
	return time.Duration(ptr.Deref(pod.Spec.TerminationGracePeriodSeconds, corev1.DefaultTerminationGracePeriodSeconds)) * time.Second
}

// lastExit stands for the time of a loss that has none. It is zero while a container runs.
func lastExit(pod Pod) (last time.Time) {
	for _, c := range pod.Status.ContainerStatuses {
		if c.State.Terminated == nil {
			return time.Time{}
		}
		if end := c.State.Terminated.FinishedAt; end.After(last) {
			last = end.Time
		}
	}
	return last
}
