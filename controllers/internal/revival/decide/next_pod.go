package decide

import (
	"fmt"
	"reflect"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/names"
	"github.com/bowsprit-ci/bowsprit/internal/placement"
)

// learn has a revival's pod avoid what befell the last one.
func (s Snapshot) learn(revival Action) Action {
	if s.Spec == nil {
		return revival
	}
	next, lost := s.Spec.DeepCopy(), revival.Loss
	node, known := revival.Pod.node()
	// Karpenter would add no node for a pod that rules one out by name.
	inGroup := known && node.Labels[names.PoolLabel] == ""
	mayHaveBeenSpot := lost.Spot || !known
	switch {
	case lost.Node == "" || next.NodeName != "":
	case lost.Cause.IsReclaim() && mayHaveBeenSpot && s.Capacity == placement.SpotFirst && len(s.Policy.SpotLabels) > 0:
		placement.OnDemand.Apply(next, s.Policy.SpotLabels)
		revival.Description += " It now runs on demand."
	case lost.Cause == v1alpha1.CauseRefused && inGroup:
		placement.Exclude(next, lost.Node)
	case turnedAway(lost.Cause):
		placement.Avoid(next, lost.Node)
	}
	if !reflect.DeepEqual(next, s.Spec) {
		revival.NextSpec = next
	}
	return revival
}

// patience is under Plank's default pod_unscheduled_timeout, which would end the job in error.
const patience = 4 * time.Minute

// widen takes back what learn or a storm has ruled out, if that leaves the pod with no node.
func (s Snapshot) widen(pod Pod) Action {
	switch until := pod.CreationTimestamp.Add(patience); {
	case s.Widened == nil || !s.revives() || pod.Spec.NodeName != "" || !running(pod) || s.HourlyLimit != "":
		return Action{}
	case s.Now.Before(until):
		return Action{Step: Wait, Pod: pod, Until: until}
	}
	return Action{
		Step: Record, Pod: pod, Loss: s.lossOf(pod, v1alpha1.CauseUnscheduled), NextSpec: s.Widened,
		Description: "Job revived: " + phrases[v1alpha1.CauseUnscheduled] + ". It may again use any of its nodes.",
	}
}

// meetOutOfMemory gives a job one more run, with more memory, or else ends it and says why.
func (s Snapshot) meetOutOfMemory(pod Pod) Action {
	action := Action{Step: End, Pod: pod, Loss: s.lossOf(pod, v1alpha1.CauseOutOfMemory), State: prowv1.ErrorState, Reason: OutOfMemory}
	what := "Job ran out of memory"
	if !outOfMemory(pod) {
		what = "Job was killed, most likely for lack of memory"
	}
	next, amount := s.withMoreMemory(pod)
	switch {
	case s.Policy.RetryMemoryUpTo.IsZero():
		action.Description = what + "."
	case slices.ContainsFunc(s.Record.Revivals, func(r v1alpha1.PodLoss) bool { return r.Cause == v1alpha1.CauseOutOfMemory }):
		action.Description = what + ", although it had been revived with more."
	case next == nil:
		action.Description = fmt.Sprintf("%s, and has no request or limit to raise below %s (retryMemoryUpTo).", what, &s.Policy.RetryMemoryUpTo)
	case s.HourlyLimit != "":
		action.Reason, action.Description = HourlyLimitReached, what+", and "+s.HourlyLimit+"."
	default:
		return Action{Step: Record, Pod: pod, Loss: action.Loss, NextSpec: next, Description: fmt.Sprintf("%s, and is revived once with %s.", what, amount)}
	}
	return action
}

// withMoreMemory raises that of each test that was killed. It returns nil if none can have more.
func (s Snapshot) withMoreMemory(pod Pod) (next *corev1.PodSpec, amount string) {
	if s.Spec == nil {
		return nil, ""
	}
	spec := s.Spec.DeepCopy()
	for _, test := range tests(pod) {
		// Prow renames an only container.
		i := slices.IndexFunc(spec.Containers, func(c corev1.Container) bool { return c.Name == test.Name || len(spec.Containers) == 1 })
		if i < 0 || !wasKilled(test) {
			continue
		}
		if raised := placement.RaiseMemory(&spec.Containers[i], s.Policy.RetryMemoryUpTo); raised != nil {
			next, amount = spec, raised.String()
		}
	}
	return next, amount
}
