package decide

import (
	"testing"

	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
)

func TestMissedRevivalShowsWhateverPlankCallsIt(t *testing.T) {
	for name, c := range map[string]struct {
		pod     Pod
		endedAt int
		missed  bool
	}{
		"reclaimed":                {newPod(1, shutdown, byKubelet), 1, true},
		"evicted":                  {newPod(1, byAPI, deleting(30)), 1, true},
		"evicted after a timeout":  {newPod(1, byAPI, deleting(30)), -60, false},
		"deleted for a timeout":    {newPod(1, deleting(30)), 1, false},
		"only asked for a restart": {newPod(1, requested("Drained")), 1, false},
		"failed":                   {newPod(1, exit("test", 1, 0), failed), 1, false},
	} {
		s := pending(c.pod)
		s.Status = prowv1.ProwJobStatus{State: prowv1.ErrorState, Description: "The pod has left us.", CompletionTime: new(at(c.endedAt))}
		if actions := Rehearse(s); (len(actions) == 1 && actions[0].Step == Record) != c.missed {
			t.Errorf("%s: got %v", name, actions)
		}
	}
}
