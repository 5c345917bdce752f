package revival

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/internal/names"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/workload"
	"github.com/bowsprit-ci/bowsprit/test/internal/operator"
)

var replicas = operator.RevivalReplicas

func metric(l *lab.Lab, name string, values ...string) (float64, error) {
	samples, err := workload.Scrape(replicas(l)...)
	return samples.Sum(name, values...), err
}

func awaitMetric(t testing.TB, l *lab.Lab, least float64, name string, values ...string) {
	t.Helper()
	labtest.Eventually(t, fmt.Sprint(name, values, " to reach ", least), func() error {
		if value, err := metric(l, name, values...); err != nil || value < least {
			return errors.Join(err, fmt.Errorf("it is %v", value))
		}
		return nil
	})
}

func awaitReady(t testing.TB, l *lab.Lab) {
	t.Helper()
	labtest.Eventually(t, "both replicas", func() error {
		ready := slices.DeleteFunc(replicas(l), func(c workload.Container) bool { return !c.Ready || !c.Running() })
		if len(ready) != 2 {
			return fmt.Errorf("%d are ready", len(ready))
		} else if door := ready[0].Pod.Labels[names.DoorLabel]; door == ready[1].Pod.Labels[names.DoorLabel] {
			return fmt.Errorf("both are behind the %s door", door)
		}
		return nil
	})
}

// awaitLeader waits until both replicas are ready and one leads.
func awaitLeader(t testing.TB, l *lab.Lab) (leader workload.Container) {
	t.Helper()
	awaitReady(t, l)
	labtest.Eventually(t, "a leader", func() error {
		for _, leader = range replicas(l) {
			if samples, _ := workload.Scrape(leader); samples.Sum("leader_election_master_status") == 1 {
				return nil
			}
		}
		return errors.New("neither leads")
	})
	return leader
}

func (r *run) awaitEvent(reason, text string) {
	r.t.Helper()
	labtest.Eventually(r.t, "the Event "+reason, func() error {
		var events corev1.EventList
		err := r.service.Client.List(r.t.Context(), &events, client.InNamespace(prow), client.MatchingFields{"involvedObject.name": r.name})
		var seen []string
		for _, event := range events.Items {
			if seen = append(seen, event.Reason+": "+event.Message); event.Reason == reason && strings.Contains(event.Message, text) {
				return nil
			}
		}
		return errors.Join(err, fmt.Errorf("there are %q", seen))
	})
}
