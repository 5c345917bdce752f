// Package decide is the revival controller's judgement, with no clock and no client.
package decide

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
	"sigs.k8s.io/prow/pkg/kube"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/placement"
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
	// HourlyLimit says which limit for the hour has been reached, if one has.
	HourlyLimit string
	// Spec is what the next pod would be made from, or nil. It is not changed.
	Spec *corev1.PodSpec
	// Widened is Spec with the affinity that the job began with, if we have since ruled out some nodes.
	Widened  *corev1.PodSpec
	Capacity placement.Capacity
	// HandedBack is a pod for which no replica may hold the job any longer.
	HandedBack types.UID
	Now        time.Time
	// plankReacted means that Plank has ended the job for what befell its pod, and so not for a timeout.
	plankReacted bool
}

// Step is a kind of action. Each makes one change, after which the controller can be killed.
type Step string

// The steps. A revival is Record, perhaps Interrupt and Wait, Remove and Announce.
const (
	Nothing Step = ""
	// Record adds the loss to the job's revivals.
	Record Step = "record"
	// Interrupt tells a recorded pod's test to stop, and gives it time to clean up.
	Interrupt Step = "interrupt"
	// Wait lets a recorded pod clean up or back off, or lets time tell whether a pod is lost.
	Wait Step = "wait"
	// HandBack wakes Plank for a pod that has proved not to be lost.
	HandBack Step = "hand-back"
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
	OutOfMemory        Reason = "OutOfMemory"
)

// Action is what to do next.
type Action struct {
	Step Step
	Pod  Pod
	// Loss and Description are for Record and End, Description also for Announce, State and Reason for End, and Until for Interrupt and Wait.
	Loss        v1alpha1.PodLoss
	Description string
	State       prowv1.ProwJobState
	Reason      Reason
	Until       time.Time
	// NextSpec is for Record, if the next pod is to differ.
	NextSpec *corev1.PodSpec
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
		return Action{Step: Announce, Pod: current, Description: s.announcement()}
	}
	if exists {
		return s.widen(current)
	}
	return Action{}
}

// Rehearse returns the Records and the End that a job would have had, had it stayed pending.
func Rehearse(s Snapshot) (actions []Action) {
	s.plankReacted = ReactsToPod(s.Status)
	ended := s.Status.CompletionTime
	s.Status.State, s.Status.CompletionTime = prowv1.PendingState, nil
	for {
		action := Next(s)
		// Words that we do not know may be a new Plank's, which the gate would not know either.
		if ended != nil && !s.plankReacted && action.Pod.Pod != nil && !s.showsLossBy(action.Pod, ended.Time) {
			return actions
		}
		if action.Step == Record || action.Step == End {
			actions = append(actions, action)
		}
		if action.Step != Record {
			return actions
		}
		s.Record.Revivals = append(slices.Clip(s.Record.Revivals), action.Loss)
	}
}

// showsLossBy reports whether the pod itself had been lost by a time. A plain deletion may be one of Plank's timeouts.
func (s Snapshot) showsLossBy(pod Pod, ended time.Time) bool {
	l := s.classify(pod)
	return l.cause != "" && !l.byNode && !l.requested && l.at.Before(ended.Add(watchLag))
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

func (s Snapshot) lossOf(pod Pod, cause v1alpha1.Cause) v1alpha1.PodLoss {
	lost := v1alpha1.PodLoss{
		Time: metav1.NewTime(s.Now), Cause: cause, Node: pod.Spec.NodeName, PodUID: pod.UID, BuildID: pod.Labels[kube.ProwBuildIDLabel],
		Spot: pod.OnSpot(),
	}
	if start := pod.Status.StartTime; start != nil {
		lost.Seconds = max(0, int64(s.Now.Sub(start.Time).Seconds()))
	}
	return lost
}
