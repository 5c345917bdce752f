package decide

import (
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
)

func TestSpotWarningDoesNotWaitForAWS(t *testing.T) {
	unread := func(s *scene) {
		s.spec.Source, s.Groups, s.Trouble = spot, nil, trouble
		s.pod("job")
	}
	cases{
		"it starts":            {func(s *scene) { s.unstarted(); unread(s) }, starts + "; NodeLost job; cordon"},
		"cordons":              {func(s *scene) { Release(s.Node); unread(s) }, "Surging Cordoning; NodeLost job; cordon"},
		"and restarts its job": {unread, "Surging AWSThrottled; NodeLost job"},
		"unless suspended":     {func(s *scene) { unread(s); s.policy.Suspend = true }, "Surging AWSThrottled"},
		"or protected":         {func(s *scene) { unread(s); s.policy.Protected = []map[string]string{s.Node.Labels} }, "Surging AWSThrottled"},
	}.run(t)
}

func TestMaintenanceDeadlineHolds(t *testing.T) {
	queued := func(s *scene, left time.Duration) {
		s.unstarted()
		s.underway("b", time.Minute)
		s.underway("c", time.Minute)
		s.spec.Source, s.spec.Deadline = "Maintenance", ago(-left)
	}
	beneath := func(s *scene) {
		s.spec.Source, s.spec.MaintenanceDeadline, s.spec.Deadline = "Annotation", s.spec.Deadline, nil
	}
	cases{
		"far off, it queues":     {func(s *scene) { queued(s, 2*time.Hour) }, "Pending Queued; enqueue"},
		"near, it does not":      {func(s *scene) { queued(s, time.Hour) }, starts},
		"nor beneath a mark":     {func(s *scene) { queued(s, time.Hour); beneath(s) }, starts},
		"over a person's longer": {func(s *scene) { s.pod("job"); s.spec.Deadline, s.spec.MaintenanceDeadline = ago(-time.Hour), ago(0) }, awaits + "; create room for job"},
		"a spot warning outranks it": {func(s *scene) {
			s.pod("job")
			s.spec.Source, s.spec.Deadline, s.spec.MaintenanceDeadline = spot, ago(-time.Minute), ago(time.Hour)
		}, "Evicting AwaitingReclaim; NodeLost job"},
		"and not a shorter": {func(s *scene) { s.pod("job"); s.spec.Deadline, s.spec.MaintenanceDeadline = ago(0), ago(-time.Hour) }, awaits + "; create room for job"},
	}.run(t)
}

func TestTerminationCannotHoldItsTurnForEver(t *testing.T) {
	since := func(s *scene, length time.Duration, reason string) {
		s.status.Phase = v1alpha1.RemovalTerminating
		s.condition(v1alpha1.ConditionTerminated, metav1.ConditionFalse, reason, length)
	}
	behind := func(s *scene, length time.Duration) {
		s.unstarted()
		s.policy.MaxConcurrent = 1
		other := &s.underway("b", time.Hour).Status
		other.Phase, other.Conditions = v1alpha1.RemovalTerminating, []metav1.Condition{{Type: v1alpha1.ConditionTerminated, LastTransitionTime: *ago(length)}}
	}
	behindDenial := func(s *scene, since time.Duration) {
		s.unstarted()
		other := &s.underway("b", 3*time.Hour).Status
		other.Phase, other.Reason, other.FinishedAt = v1alpha1.RemovalFailed, ReasonAWSDenied, ago(since)
	}
	const short, long = 29 * time.Minute, 30 * time.Minute
	cases{
		"denied":                   {func(s *scene) { s.Trouble = &Trouble{Denied: true} }, "Failed AWSDenied"},
		"denied after a lost call": {func(s *scene) { s.Trouble, s.status.TerminationRequestedAt = &Trouble{Denied: true}, ago(time.Hour) }, "Failed AWSDenied"},
		"throttled for a while":    {func(s *scene) { since(s, short, ReasonAWSThrottled); s.Trouble = trouble }, "Terminating AWSThrottled"},
		"and for long":             {func(s *scene) { since(s, long, ReasonAWSThrottled); s.Trouble = trouble }, "Failed TerminationTimedOut"},
		"calls that come to nothing": {func(s *scene) {
			since(s, long, ReasonAWSError)
			s.status.TerminationRequestedAt = ago(time.Minute)
		}, "Failed TerminationTimedOut"},
		"queued behind a denial":   {func(s *scene) { behindDenial(s, time.Minute) }, "Failed AWSDenied"},
		"asked for after one":      {func(s *scene) { behindDenial(s, 2*time.Hour) }, starts},
		"long on standby":          {func(s *scene) { since(s, long, ReasonAwaitingAWS); s.group.Instances["i-a"] = "Standby" }, "Failed TerminationTimedOut"},
		"a dying node is not back": {func(s *scene) { since(s, long, ReasonInstanceEnding) }, ending},
		"the next waits for it":    {func(s *scene) { behind(s, short) }, "Pending Queued; enqueue"},
		"but not for long":         {func(s *scene) { behind(s, long) }, starts},
		"a group that is not ours": {func(s *scene) { s.unstarted(); s.group.WrongTag = "tag=true" }, "Refused NotOwned"},
		"except for EC2":           {func(s *scene) { s.unstarted(); s.group.WrongTag, s.spec.Source = "tag=true", spot }, starts + "; cordon"},
		"replaced by rebalancing":  {func(s *scene) { s.group.Instances["i-new"] = "Pending" }, replaces},
	}.run(t)
}

func TestStatusNamesTheGenerationThatItAnswers(t *testing.T) {
	s := newScene()
	s.Removal.Generation = 7
	status := Next(s.snapshot()).Status
	if status.ObservedGeneration != 7 || status.Conditions[0].ObservedGeneration != 7 {
		t.Errorf("the status is %+v", status)
	}
}
