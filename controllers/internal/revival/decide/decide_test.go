package decide

import (
	"fmt"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
	"sigs.k8s.io/prow/pkg/kube"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/revivalpolicy"
)

var (
	now      = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
	defaults = revivalpolicy.Policy{Reasons: revivalpolicy.Defaults.TerminationConditionReasons, MaxRevivals: 3, Drained: 3, Preempted: 3, Refused: 3}
)

type change func(*Pod)

func newPod(n int, changes ...change) Pod {
	pod := Pod{Decorated: true, Pod: &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{UID: types.UID(fmt.Sprint("pod", n)), Labels: map[string]string{kube.ProwBuildIDLabel: fmt.Sprint(n)}},
		Spec:       corev1.PodSpec{NodeName: "node"},
		Status: corev1.PodStatus{
			Phase: corev1.PodRunning, StartTime: new(at(-600)),
			InitContainerStatuses: []corev1.ContainerStatus{{Name: "initupload"}}, ContainerStatuses: []corev1.ContainerStatus{{Name: "test"}, {Name: sidecar}},
		},
	}}
	for _, change := range changes {
		change(&pod)
	}
	return pod
}

func at(seconds int) metav1.Time {
	return metav1.NewTime(now.Add(time.Duration(seconds) * time.Second))
}

func phase(phase corev1.PodPhase, reason, message string) change {
	return func(p *Pod) { p.Status.Phase, p.Status.Reason, p.Status.Message = phase, reason, message }
}

func marked(reason string) change {
	return func(p *Pod) {
		p.Status.Conditions = append(p.Status.Conditions, corev1.PodCondition{Type: corev1.DisruptionTarget, Status: corev1.ConditionTrue, Reason: reason, LastTransitionTime: at(0)})
	}
}

func deleting(grace int) change {
	return func(p *Pod) { p.DeletionTimestamp, p.DeletionGracePeriodSeconds = new(at(grace)), new(int64(grace)) }
}

func exit(name string, code int32, seconds int) change {
	return func(p *Pod) {
		for _, statuses := range [][]corev1.ContainerStatus{p.Status.InitContainerStatuses, p.Status.ContainerStatuses} {
			for i := range statuses {
				if statuses[i].Name == name {
					statuses[i].State.Terminated = &corev1.ContainerStateTerminated{ExitCode: code, FinishedAt: at(seconds)}
				}
			}
		}
	}
}

func requested(cause string) change {
	return func(p *Pod) { p.Annotations = map[string]string{v1alpha1.RestartRequestedAnnotation: cause} }
}

func gone(p *Pod) { p.Gone = true }

func undecorated(p *Pod) {
	p.Decorated = false
	p.Status.ContainerStatuses = p.Status.ContainerStatuses[:1]
}

var (
	failed    = phase(corev1.PodFailed, "", "")
	shutdown  = phase(corev1.PodFailed, "Terminated", "Pod was terminated in response to imminent node shutdown.")
	byKubelet = marked("TerminationByKubelet")
	byAPI     = marked("EvictionByEvictionAPI")
	diskLimit = phase(corev1.PodFailed, "Evicted", `Usage of EmptyDir volume "code" exceeds the limit "1Gi". `)
)

func pending(pods ...Pod) Snapshot {
	return Snapshot{Status: prowv1.ProwJobStatus{State: prowv1.PendingState, BuildID: "1"}, Pods: pods, Policy: defaults, Now: now}
}

func summary(action Action) string {
	switch action.Step {
	case Record:
		return string(action.Loss.Cause)
	case End:
		return string(action.State)
	}
	return string(action.Step)
}

// The lab has the common cases. These are the edges that it cannot hit at will.
func TestOnePod(t *testing.T) {
	for name, c := range map[string]struct {
		changes []change
		want    string
	}{
		"healthy":                      {nil, ""},
		"marked only":                  {[]change{byAPI}, ""},
		"mark cleared, then failed":    {[]change{byAPI, func(p *Pod) { p.Status.Conditions[0].Status = corev1.ConditionFalse }, failed}, ""},
		"marked after success":         {[]change{phase(corev1.PodSucceeded, "", ""), byAPI, deleting(0)}, ""},
		"evicted before it started":    {[]change{phase(corev1.PodPending, "", ""), byAPI, deleting(30)}, "Drained"},
		"preempted, still running":     {[]change{marked("PreemptionByScheduler"), deleting(30)}, "Preempted"},
		"phase unknown":                {[]change{phase(corev1.PodUnknown, "", "")}, "NodeLost"},
		"NodeLost":                     {[]change{phase(corev1.PodRunning, "NodeLost", ""), deleting(30)}, "NodeLost"},
		"NodeLost, and may come back":  {[]change{phase(corev1.PodRunning, "NodeLost", "")}, ""},
		"Terminated for another cause": {[]change{phase(corev1.PodFailed, "Terminated", "by hand")}, ""},
		"refused during a shutdown":    {[]change{phase(corev1.PodFailed, "NodeShutdown", "")}, "Refused"},
		"refused under pressure":       {[]change{phase(corev1.PodFailed, "Evicted", "Pod was rejected: The node had condition: [DiskPressure]. ")}, "Refused"},
		"past its deadline":            {[]change{phase(corev1.PodFailed, "DeadlineExceeded", "")}, ""},
		"own disk limit, then drained": {[]change{diskLimit, byAPI, deleting(0)}, "error"},
		"deleted with grace":           {[]change{deleting(30)}, ""},
		"deleted by force":             {[]change{deleting(0)}, "Vanished"},
		"deleted while unscheduled":    {[]change{deleting(0), func(p *Pod) { p.Spec.NodeName = "" }}, ""},
		"deleted, never having grace":  {[]change{deleting(0), func(p *Pod) { p.Spec.TerminationGracePeriodSeconds = new(int64(0)) }}, ""},
		"collected in an instant":      {[]change{failed, marked("DeletionByPodGC"), gone}, "NodeLost"},

		"signalled in the second of the eviction": {[]change{byAPI, deleting(30), exit("test", 130, 0)}, "Drained"},
		"failed in the second of the eviction":    {[]change{byAPI, deleting(30), exit("test", 1, 0)}, "failure"},
		"failed after the eviction":               {[]change{byAPI, deleting(30), exit("test", 1, 1)}, "Drained"},
		"killed well before the eviction":         {[]change{byAPI, deleting(30), exit("test", 137, -60)}, "failure"},
		"signalled before the kubelet's mark":     {[]change{shutdown, byKubelet, exit("test", 130, -20)}, "NodeLost"},
		"failed in the second of the shutdown":    {[]change{shutdown, byKubelet, exit("test", 2, 0)}, "NodeLost"},
		"failed before an undated shutdown":       {[]change{shutdown, exit("test", 1, -9), exit(sidecar, 137, 0)}, ""},
		"failed with an undated shutdown":         {[]change{undecorated, shutdown, exit("test", 1, 0)}, "NodeLost"},
		"could not clone, then evicted":           {[]change{phase(corev1.PodPending, "", ""), exit("initupload", 1, -5), byAPI, deleting(30)}, "failure"},
		"cloned, then evicted":                    {[]change{exit("initupload", 0, -5), byAPI, deleting(30)}, "Drained"},
		"answered SIGTERM with 0":                 {[]change{undecorated, byAPI, deleting(30), exit("test", 0, 0)}, "Drained"},
		"failed, and collected unseen by Plank":   {[]change{failed, exit("test", 1, -5), byAPI, gone}, "failure"},
		"clone stopped by a shutdown":             {[]change{shutdown, byKubelet, exit("initupload", 2, -2)}, "NodeLost"},
		"undecorated, stopped by a shutdown":      {[]change{undecorated, shutdown, byKubelet, exit("test", 1, -2)}, "NodeLost"},
		"fatal error before a shutdown":           {[]change{shutdown, byKubelet, exit("test", 255, -60)}, ""},
		"interrupted, and collected later":        {[]change{failed, marked("DeletionByPodGC"), exit("test", 130, -60)}, "NodeLost"},
		"shut down, then drained":                 {[]change{shutdown, byAPI, deleting(0), exit("test", 137, -2)}, "NodeLost"},
		"marked for nothing, then failed":         {[]change{failed, marked("PreemptionByScheduler"), exit("test", 1, 30)}, ""},
		"rebooted":                                {[]change{failed, exit("test", 255, 0), func(p *Pod) { p.Status.ContainerStatuses[0].State.Terminated.Reason = "Unknown" }}, "NodeLost"},
		"one of two tests passed": {[]change{byAPI, deleting(30), exit("test", 0, -5), func(p *Pod) {
			p.Status.ContainerStatuses = append(p.Status.ContainerStatuses, corev1.ContainerStatus{Name: "other"})
		}}, "Drained"},

		"restart requested":             {[]change{requested("Drained")}, "Drained"},
		"restart requested, no cause":   {[]change{requested("true")}, ""},
		"restart requested, uploading":  {[]change{requested("NodeLost"), exit("test", 0, -5)}, ""},
		"restart requested, and failed": {[]change{requested("NodeLost"), failed, exit("test", 1, 0)}, ""},
	} {
		if got := summary(Next(pending(newPod(1, c.changes...)))); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestPodThatPlankReplaced(t *testing.T) {
	for name, c := range map[string]struct {
		changes []change
		want    string
	}{
		"last seen healthy": {nil, "Vanished"},
		"node pressure":     {[]change{phase(corev1.PodFailed, "Evicted", "The node was low on resource: pids."), byKubelet}, "NodePressure"},
		"own disk limit":    {[]change{diskLimit, exit("test", 130, 0)}, "error"},
		"had passed":        {[]change{phase(corev1.PodSucceeded, "", ""), exit("test", 0, -5), byAPI, deleting(0)}, "success"},
	} {
		s := pending(newPod(1, append(c.changes, gone)...), newPod(2))
		if got := summary(Next(s)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
		s.Pods[1].Status.Phase = corev1.PodSucceeded
		if got := Next(s); got.Step != Nothing {
			t.Errorf("%s: a success was met with %s", name, got.Step)
		}
	}
}

func TestPassInTheMomentOfAnEviction(t *testing.T) {
	passes := []change{byAPI, deleting(30), phase(corev1.PodSucceeded, "", ""), exit("test", 0, 1)}
	for name, c := range map[string]struct {
		changes []change
		want    string
		held    bool
	}{
		"Plank will see it":    {nil, "", true},
		"Plank never will":     {[]change{gone}, "success", true},
		"undecorated":          {[]change{undecorated}, "", false},
		"undecorated and gone": {[]change{undecorated, gone}, "Vanished", true},
	} {
		s := pending(newPod(1, slices.Concat(passes, c.changes)...))
		if _, held := holds(s); held != c.held || summary(Next(s)) != c.want {
			t.Errorf("%s: held is %t, and the next step %q", name, held, summary(Next(s)))
		}
	}
}

func TestJobThatPlankReopenedIsEndedAgain(t *testing.T) {
	s := pending(newPod(2))
	s.Record.Final = &v1alpha1.PodLoss{PodUID: "pod1"}
	s.Status.CompletionTime = new(at(-1))
	action := Next(s)
	s.Status.State = action.State
	if summary(action) != "error" || action.Loss != *s.Record.Final || Next(s).Step != Stop {
		t.Errorf("it is met with %+v, and then with %q", action, Next(s).Step)
	}
}

func TestOnlyAWorkingNodeGivesGrace(t *testing.T) {
	for name, c := range map[string]struct {
		changes []change
		want    Step
	}{
		"drained":              {[]change{byAPI, deleting(30)}, Wait},
		"grace is over":        {[]change{byAPI, deleting(-1)}, Remove},
		"undecorated":          {[]change{byAPI, deleting(30), undecorated}, Remove},
		"had failed after all": {[]change{byAPI, deleting(30), exit("test", 1, -1)}, End},
		"node unreachable":     {[]change{marked("DeletionByTaintManager"), deleting(30)}, Remove},
	} {
		s := pending(newPod(1, c.changes...))
		s.Record.Revivals = []v1alpha1.PodLoss{{PodUID: "pod1"}}
		if got := Next(s).Step; got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestLateUpdates(t *testing.T) {
	lost := newPod(1, shutdown, gone)
	for name, c := range map[string]struct {
		pods    []Pod
		buildID string
		held    bool
	}{
		"pod gone":                    {[]Pod{lost}, "1", true},
		"pod gone and never seen":     {nil, "1", true},
		"replaced":                    {[]Pod{lost, newPod(2)}, "2", true},
		"replacement failed":          {[]Pod{lost, newPod(2, failed)}, "2", false},
		"replacement failed and gone": {[]Pod{lost, newPod(2, failed, gone)}, "2", false},
		"replacement deleted by hand": {[]Pod{lost, newPod(2, deleting(30))}, "2", false},
	} {
		s := pending(c.pods...)
		s.Status.BuildID = c.buildID
		s.Record.Revivals = []v1alpha1.PodLoss{{PodUID: "pod1", BuildID: "1"}}
		if _, held := holds(s); held != c.held {
			t.Errorf("%s: held is %v", name, held)
		}
	}
}
