package decide

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
)

var phrases = map[v1alpha1.Cause]string{
	v1alpha1.CauseNodeLost:     "its node was lost",
	v1alpha1.CauseNodePressure: "its node ran short of resources",
	v1alpha1.CauseVanished:     "its pod vanished",
	v1alpha1.CauseDrained:      "its node was drained",
	v1alpha1.CausePreempted:    "its pod was preempted",
	v1alpha1.CauseRefused:      "its node refused the pod",
	v1alpha1.CauseUnscheduled:  "no other node had room",
	v1alpha1.CauseOutOfMemory:  "it ran out of memory",
}

// judge decides on a pod that is not yet in the record. One that Plank has replaced counts as lost
// whatever became of it, or the job could restart without limit. So does one that passed and is gone,
// which Plank would run again.
func (s Snapshot) judge(pod Pod, replaced bool) Action {
	l := s.classify(pod)
	switch {
	case l.inDoubtUntil.IsZero() || replaced:
	case s.Now.Before(l.inDoubtUntil):
		return Action{Step: Wait, Pod: pod, Until: l.inDoubtUntil}
	case s.HandedBack != pod.UID:
		return Action{Step: HandBack, Pod: pod}
	}
	if l.cause == "" {
		passedUnseen := pod.Gone && pod.Status.Phase == corev1.PodSucceeded
		if !replaced && !passedUnseen {
			return Action{}
		}
		l = loss{cause: v1alpha1.CauseVanished, at: deletedAt(pod)}
	}
	action := s.meet(pod, l)
	inDoubt := l.byNode && !replaced && action.Step != Nothing
	if until, may := s.mayBePlanks(pod); inDoubt && may {
		return Action{Step: Wait, Pod: pod, Until: until}
	}
	return action
}

// meet answers a loss with the job's own result, a revival, or an end.
func (s Snapshot) meet(pod Pod, l loss) Action {
	if l.cause == v1alpha1.CauseOutOfMemory {
		return s.meetOutOfMemory(pod)
	}
	action := Action{Step: End, Pod: pod, Loss: s.lossOf(pod, l.cause)}
	action.State, action.Description = ownResult(pod, l)
	if action.State != "" {
		plankSeesFailure := !pod.Gone && pod.Status.Phase == corev1.PodFailed && pod.Status.Reason != reasonEvicted
		plankAgrees := plankSeesFailure && action.State == prowv1.FailureState
		if l.requested || plankAgrees {
			return Action{}
		}
		action.Reason = ResultKept
		return action
	}

	setting, limit := s.Policy.Budget(l.cause)
	used := s.used(setting, s.Record.Revivals)
	withThis := s.used(setting, append(slices.Clip(s.Record.Revivals), action.Loss))
	var why string
	switch {
	case s.Policy.ErrorOnEviction && evicted(pod, l.cause):
		action.Reason, why = ErrorOnEviction, "error_on_eviction is set"
	case s.Policy.ErrorOnTermination:
		action.Reason, why = ErrorOnTermination, "errorOnTermination is set"
	case withThis > limit:
		action.Reason, why = BudgetExhausted, fmt.Sprintf("it has had %d of %d revivals (%s)", used, limit, setting)
	case s.HourlyLimit != "":
		action.Reason, why = HourlyLimitReached, s.HourlyLimit
	default:
		action.Step = Record
		action.Description = revived(l.cause, withThis, limit)
		return s.learn(action)
	}
	if l.requested {
		return Action{}
	}
	action.State, action.Description = prowv1.ErrorState, fmt.Sprintf("Job not revived: %s, and %s.", phrases[l.cause], why)
	return action
}

func revived(cause v1alpha1.Cause, used, limit int) string {
	return fmt.Sprintf("Job revived (%d of %d): %s.", used, limit, phrases[cause])
}

// announcement describes the latest revival, also if Plank has started the job a second time from a stale cache, and written over that.
func (s Snapshot) announcement() string {
	if strings.Contains(s.Status.Description, "revived") {
		return s.Status.Description
	}
	cause := s.Record.Revivals[len(s.Record.Revivals)-1].Cause
	setting, limit := s.Policy.Budget(cause)
	return revived(cause, s.used(setting, s.Record.Revivals), limit)
}

// used counts the losses that a budget pays for. The scheduler may keep sending a job to one broken node, and
// several refusals by that node count as one.
func (s Snapshot) used(setting string, losses []v1alpha1.PodLoss) (used int) {
	const refusalsAsOne = 8
	refusals := map[string]int{}
	for _, lost := range losses {
		if other, _ := s.Policy.Budget(lost.Cause); other != setting {
			continue
		}
		if lost.Cause != v1alpha1.CauseRefused || refusals[lost.Node]%refusalsAsOne == 0 {
			used++
		}
		refusals[lost.Node]++
	}
	return used
}

// Phrase words a cause, as in "its node was lost".
func Phrase(cause v1alpha1.Cause) string { return phrases[cause] }

func evicted(pod Pod, cause v1alpha1.Cause) bool {
	return pod.Status.Reason == reasonEvicted || cause == v1alpha1.CauseDrained || cause == v1alpha1.CausePreempted
}

// ownResult is the end that the job had brought about by itself, if any.
func ownResult(pod Pod, l loss) (prowv1.ProwJobState, string) {
	switch result := resultBefore(pod, l); {
	case outOfMemory(pod):
		return prowv1.ErrorState, "Job ran out of memory."
	case ownDiskLimit(pod):
		return prowv1.ErrorState, "Job was evicted for exceeding its own disk limit."
	case result == prowv1.SuccessState, passed(pod):
		return prowv1.SuccessState, "Job succeeded before " + phrases[l.cause] + "."
	case result == prowv1.FailureState:
		return result, "Job failed before " + phrases[l.cause] + "."
	}
	return "", ""
}
