// Package decide is the revival controller's judgement, with no clock and no client.
package decide

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
	"sigs.k8s.io/prow/pkg/kube"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/revivalpolicy"
)

// Pod is one of a job's pods, as it was last seen.
type Pod struct {
	*corev1.Pod
	Gone, Decorated bool
	// FirstDeleted is the DeletionTime of the earliest version that had one. The kubelet's own deletion, once
	// the containers have stopped, moves that time to after their end.
	FirstDeleted time.Time
	// Nodes are those known to have had the name of the pod's node, oldest first.
	Nodes []Node
}

// Snapshot is all that a decision depends on.
type Snapshot struct {
	Status prowv1.ProwJobStatus
	Record v1alpha1.RevivalRecord
	// Pods are those known, oldest first. All but the last are gone.
	Pods   []Pod
	Policy revivalpolicy.Policy
	// HourlyLimit is the fleet's, if it has been reached.
	HourlyLimit *int
	// Crowded means that no further job may be kept waiting for its pod's grace period.
	Crowded bool
	Now     time.Time
	// plankReacted means that Plank has ended the job for what befell its pod, and so not for a timeout.
	plankReacted bool
}

// Step is a kind of action. Each makes one change, after which the controller can be killed.
type Step string

// The steps. A revival is Record, perhaps Wait, Remove and Announce.
const (
	Nothing Step = ""
	// Record adds the loss to the job's revivals.
	Record Step = "record"
	// Wait lets a recorded pod clean up, or Plank own up to a deletion.
	Wait Step = "wait"
	// Remove deletes a recorded pod, upon which Plank makes a new one.
	Remove Step = "remove"
	// Announce notes the new pod's build, and has Crier link to it.
	Announce Step = "announce"
	// End completes the job.
	End Step = "end"
	// Stop deletes a pod that Plank started for a job that we have ended.
	Stop Step = "stop"
)

// Reason says why a job was ended. It is the reason of an Event and a metric's label.
type Reason string

// The reasons.
const (
	BudgetExhausted    Reason = "BudgetExhausted"
	HourlyLimitReached Reason = "HourlyLimitReached"
	ErrorOnTermination Reason = "ErrorOnTermination"
	ErrorOnEviction    Reason = "ErrorOnEviction"
	ResultKept         Reason = "ResultKept"
	ResultOverwritten  Reason = "ResultOverwritten"
)

// Action is what to do next.
type Action struct {
	Step Step
	Pod  Pod
	// Loss and Description are for Record and End, State and Reason for End, and Until for Wait.
	Loss        v1alpha1.PodLoss
	Description string
	State       prowv1.ProwJobState
	Reason      Reason
	Until       time.Time
}

// Next returns the next step for a job.
func Next(s Snapshot) Action {
	current, exists := s.current()
	ended := s.Status.State != prowv1.PendingState || s.Status.CompletionTime != nil
	succeeded := exists && current.Status.Phase == corev1.PodSucceeded
	switch {
	case s.Record.Final != nil && s.Status.State == prowv1.PendingState:
		// Plank got past the gate. It would now start a pod for each one that we stop.
		return Action{Step: End, Loss: *s.Record.Final, State: prowv1.ErrorState, Reason: ResultOverwritten, Description: "Job ended after it lost its pod, and Plank overwrote the result."}
	case s.Record.Final != nil && exists && running(current):
		return Action{Step: Stop, Pod: current}
	case ended, succeeded:
		return Action{}
	}
	for i, pod := range s.Pods {
		switch recorded := s.recorded(pod); {
		case recorded && !pod.Gone:
			return s.replace(pod)
		case !recorded && s.Policy.Off == "":
			if action := s.judge(pod, i < len(s.Pods)-1); action.Step != Nothing {
				return action
			}
		}
	}
	revivals := s.Record.Revivals
	unannounced := len(revivals) > 0 && revivals[len(revivals)-1].NextBuildID == ""
	knownToPlank := exists && current.Labels[kube.ProwBuildIDLabel] == s.Status.BuildID
	if unannounced && knownToPlank {
		return Action{Step: Announce, Pod: current}
	}
	return Action{}
}

// Rehearse returns the Records and the End that a job would have had, had it stayed pending.
func Rehearse(s Snapshot) (actions []Action) {
	s.plankReacted = ReactsToPod(s.Status)
	s.Status.State, s.Status.CompletionTime = prowv1.PendingState, nil
	for {
		action := Next(s)
		if action.Step == Record || action.Step == End {
			actions = append(actions, action)
		}
		if action.Step != Record {
			return actions
		}
		s.Record.Revivals = append(slices.Clip(s.Record.Revivals), action.Loss)
	}
}

// revives reports whether the policy has us act on this job.
func (s Snapshot) revives() bool { return s.Policy.Off == "" && !s.Policy.ObserveOnly }

func (s Snapshot) current() (Pod, bool) {
	if n := len(s.Pods); n > 0 && !s.Pods[n-1].Gone {
		return s.Pods[n-1], true
	}
	return Pod{}, false
}

func (s Snapshot) recorded(pod Pod) bool {
	return slices.ContainsFunc(s.Record.Revivals, func(r v1alpha1.PodLoss) bool { return r.PodUID == pod.UID })
}

func running(pod Pod) bool {
	return pod.DeletionTimestamp == nil && (pod.Status.Phase == corev1.PodPending || pod.Status.Phase == corev1.PodRunning)
}

// replace gives a pod on a working node its grace period, in which a test releases what it has
// rented and the sidecar uploads its log. An undecorated pod gets none: it could answer SIGTERM with
// 0, which Plank would report as a pass.
func (s Snapshot) replace(pod Pod) Action {
	l := classify(pod, s.Policy.Reasons)
	// The kubelet's word that the test had ended can arrive after the loss was recorded.
	state, description := ownResult(pod, l)
	testEnded := state == prowv1.SuccessState || state == prowv1.FailureState
	if l.cause != "" && testEnded {
		return Action{Step: End, Pod: pod, Loss: s.lossOf(pod, l.cause), State: state, Description: description, Reason: ResultKept}
	}
	onWorkingNode := (l.cause == v1alpha1.CauseDrained || l.cause == v1alpha1.CausePreempted) && requestOf(pod) == "" && !l.nodeGone
	inGracePeriod := pod.Status.Phase == corev1.PodRunning && pod.DeletionTimestamp != nil && pod.DeletionTimestamp.After(s.Now)
	if onWorkingNode && inGracePeriod && pod.Decorated && !s.Crowded {
		return Action{Step: Wait, Pod: pod, Until: pod.DeletionTimestamp.Time}
	}
	return Action{Step: Remove, Pod: pod}
}

func (s Snapshot) lossOf(pod Pod, cause v1alpha1.Cause) v1alpha1.PodLoss {
	lost := v1alpha1.PodLoss{
		Time: metav1.NewTime(s.Now), Cause: cause, Node: pod.Spec.NodeName, PodUID: pod.UID, BuildID: pod.Labels[kube.ProwBuildIDLabel],
	}
	if start := pod.Status.StartTime; start != nil {
		lost.Seconds = max(0, int64(s.Now.Sub(start.Time).Seconds()))
	}
	return lost
}
