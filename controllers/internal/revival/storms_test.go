package revival

import (
	"encoding/json"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/revivalpolicy"
)

func TestWhatMakesAStorm(t *testing.T) {
	now := time.Now()
	ago := func(minutes int, node string) v1alpha1.PodLoss {
		return v1alpha1.PodLoss{Time: metav1.NewTime(now.Add(-time.Duration(minutes) * time.Minute)), Node: node, Cause: v1alpha1.CauseNodeLost, Spot: true}
	}
	onDemand, refused := ago(1, "b"), ago(1, "b")
	onDemand.Spot, refused.Cause = false, v1alpha1.CauseRefused
	for name, c := range map[string]struct {
		losses []v1alpha1.PodLoss
		want   bool
	}{
		"two nodes":            {[]v1alpha1.PodLoss{ago(9, "a"), ago(1, "b")}, true},
		"still paused":         {[]v1alpha1.PodLoss{ago(29, "b"), ago(38, "a")}, true},
		"over":                 {[]v1alpha1.PodLoss{ago(32, "a"), ago(31, "b")}, false},
		"too far apart":        {[]v1alpha1.PodLoss{ago(12, "a"), ago(1, "b")}, false},
		"two jobs on one node": {[]v1alpha1.PodLoss{ago(2, "a"), ago(1, "a")}, false},
		"not spot":             {[]v1alpha1.PodLoss{ago(2, "a"), onDemand}, false},
		"not reclaimed":        {[]v1alpha1.PodLoss{ago(2, "a"), refused}, false},
	} {
		var s storms
		for _, loss := range c.losses {
			text, err := json.Marshal(v1alpha1.RevivalRecord{Revivals: []v1alpha1.PodLoss{loss}})
			if err != nil {
				t.Fatal(err)
			}
			s.note(&prowv1.ProwJob{Annotations: map[string]string{v1alpha1.RevivalsAnnotation: string(text)}})
		}
		rate := revivalpolicy.SpotStorm{Nodes: 2, Within: metav1.Duration{Duration: 10 * time.Minute}, Pause: metav1.Duration{Duration: 30 * time.Minute}}
		if got := now.Before(s.of(prowv1.DefaultClusterAlias, rate).until); got != c.want || !s.of("other", rate).until.IsZero() {
			t.Errorf("%s: a storm is %t", name, got)
		}
	}
}
