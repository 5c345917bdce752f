package decide

import (
	"fmt"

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
}

// judge decides on a pod that is not yet in the record. One that Plank has replaced counts as lost
// whatever became of it, or the job could restart without limit. So does one that passed and is gone,
// which Plank would run again.
func (s Snapshot) judge(pod Pod, replaced bool) Action {
	l := classify(pod, s.Policy.Reasons)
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
	used := 0
	for _, earlier := range s.Record.Revivals {
		if other, _ := s.Policy.Budget(earlier.Cause); other == setting {
			used++
		}
	}
	var why string
	switch {
	case s.Policy.ErrorOnEviction && evicted(pod, l.cause):
		action.Reason, why = ErrorOnEviction, "error_on_eviction is set"
	case s.Policy.ErrorOnTermination:
		action.Reason, why = ErrorOnTermination, "errorOnTermination is set"
	case used >= limit:
		action.Reason, why = BudgetExhausted, fmt.Sprintf("it has had %d of %d revivals (%s)", used, limit, setting)
	case s.HourlyLimit != nil:
		action.Reason, why = HourlyLimitReached, fmt.Sprintf("the fleet has had its %d revivals for the hour (maxPerHour)", *s.HourlyLimit)
	default:
		action.Step = Record
		action.Description = fmt.Sprintf("Job revived (%d of %d): %s.", used+1, limit, phrases[l.cause])
		return action
	}
	if l.requested {
		return Action{}
	}
	action.State, action.Description = prowv1.ErrorState, fmt.Sprintf("Job not revived: %s, and %s.", phrases[l.cause], why)
	return action
}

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
