package decide

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
)

func TestLossIsCountedAlthoughTheJobEndedBeforeAnyReplicaLed(t *testing.T) {
	finished := func() Snapshot {
		second := newPod(2)
		second.CreationTimestamp = at(-20)
		s := pending(newPod(1, byAPI, deleting(30), gone), second)
		s.Status = prowv1.ProwJobStatus{State: prowv1.SuccessState, CompletionTime: new(at(-5))}
		return s
	}
	want := []v1alpha1.PodLoss{{Time: at(-20), Cause: v1alpha1.CauseDrained, Node: "node", PodUID: "pod1", BuildID: "1", NextBuildID: "2", Seconds: 580}}
	if diff := cmp.Diff(want, Overdue(finished())); diff != "" {
		t.Error(diff)
	}
	for name, change := range map[string]func(*Snapshot){
		"counted already": func(s *Snapshot) { s.Record.Revivals = want },
		"still running":   func(s *Snapshot) { s.Status.CompletionTime = nil },
		"only observed":   func(s *Snapshot) { s.Policy.ObserveOnly = true },
		"ended by us":     func(s *Snapshot) { s.Record.Final = &want[0] },
		"one pod":         func(s *Snapshot) { s.Pods = s.Pods[:1] },
		"no pod":          func(s *Snapshot) { s.Pods = nil },
	} {
		s := finished()
		change(&s)
		if losses := Overdue(s); len(losses) > 0 {
			t.Errorf("%s: got %v", name, losses)
		}
	}
}
