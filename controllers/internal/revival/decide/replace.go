package decide

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
)

const (
	// uploadTime is for a sidecar whose test is dead. It uploads the log when told to stop, and then waits for ever.
	uploadTime = 20 * time.Second

	firstBackOff, longestBackOff = 2 * time.Second, time.Minute
)

// replace sees a recorded pod out.
func (s Snapshot) replace(pod Pod) Action {
	l := s.classify(pod)
	nth := slices.IndexFunc(s.Record.Revivals, func(r v1alpha1.PodLoss) bool { return r.PodUID == pod.UID })
	recorded := s.Record.Revivals[nth]
	// The kubelet's word that the test had ended can arrive after the loss was recorded.
	state, description := ownResult(pod, l)
	testEnded := state == prowv1.SuccessState || state == prowv1.FailureState
	if l.cause != "" && testEnded && recorded.Cause != v1alpha1.CauseOutOfMemory {
		return Action{Step: End, Pod: pod, Loss: s.lossOf(pod, l.cause), State: state, Description: description, Reason: ResultKept}
	}
	if until := backOff(s.Record.Revivals[:nth+1]); s.Now.Before(until) {
		return Action{Step: Wait, Pod: pod, Until: until}
	}
	switch until := s.cleanUpEnds(pod, l, recorded); {
	case !s.Now.Before(until):
		return Action{Step: Remove, Pod: pod}
	case pod.DeletionTimestamp == nil:
		return Action{Step: Interrupt, Pod: pod, Until: until}
	default:
		return Action{Step: Wait, Pod: pod, Until: until}
	}
}

// cleanUpEnds is when the pod's time runs out to release what it has rented and upload its log, or zero if it gets none.
// An undecorated pod gets none: it could answer SIGTERM with 0, which Plank would report as a pass.
func (s Snapshot) cleanUpEnds(pod Pod, l loss, recorded v1alpha1.PodLoss) time.Time {
	if !pod.Decorated || pod.Status.Phase != corev1.PodRunning || l.nodeGone || s.diedWithNode(pod) {
		return time.Time{}
	}
	end := s.Now.Add(gracePeriod(pod))
	if pod.DeletionTimestamp != nil {
		end = pod.DeletionTimestamp.Time
	}
	node, _ := pod.node()
	switch requested := requestOf(pod) != ""; {
	case recorded.Cause == v1alpha1.CauseOutOfMemory:
		return earlier(end, recorded.Time.Add(uploadTime))
	case requested && node.unreachable():
		return time.Time{}
	case requested:
		if deadline, err := time.Parse(time.RFC3339, pod.Annotations[v1alpha1.RestartDeadlineAnnotation]); err == nil {
			return earlier(end, deadline)
		}
		return end
	case l.cause == v1alpha1.CauseDrained, l.cause == v1alpha1.CausePreempted:
		return end
	}
	return time.Time{}
}

func earlier(a, b time.Time) time.Time { return slices.MinFunc([]time.Time{a, b}, time.Time.Compare) }

// backOff is when the last of the losses may be followed by a new pod. The wait doubles each time that a node turns the job away.
func backOff(losses []v1alpha1.PodLoss) time.Time {
	last := losses[len(losses)-1]
	if !turnedAway(last.Cause) {
		return time.Time{}
	}
	wait := firstBackOff
	for _, before := range losses[:len(losses)-1] {
		if turnedAway(before.Cause) {
			wait = min(2*wait, longestBackOff)
		}
	}
	return last.Time.Add(wait)
}

// turnedAway is a loss on a node that is still there, and would do the same again.
func turnedAway(cause v1alpha1.Cause) bool {
	return cause == v1alpha1.CauseRefused || cause == v1alpha1.CauseNodePressure
}
