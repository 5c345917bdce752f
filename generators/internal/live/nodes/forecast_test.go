package nodes

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/generators/internal/live/kube"
	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
)

func TestPrintPlan(t *testing.T) {
	pod := func(name string, fate drainplan.Fate, to string) drainplan.PodPlan {
		return drainplan.PodPlan{Pod: &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: name}}, Fate: fate, To: to}
	}
	for _, c := range []struct {
		plan   drainplan.Plan
		policy v1alpha1.DrainPolicy
		want   string
	}{
		{drainplan.Plan{Homeless: 1, BelowMinimum: true, AddsNode: true, Pods: []drainplan.PodPlan{
			pod("job", drainplan.Finishes, ""), pod("agent", drainplan.Stays, ""), pod("small", drainplan.Moves, "n2"),
			pod("large", drainplan.Moves, ""), pod("bare", drainplan.Ends, ""), pod("old", drainplan.Leaving, ""),
		}}, v1alpha1.DrainPolicy{Surge: true}, `n1: a node would be added first: no present node has room for 1 pod, and the group g would fall below its minimum of 3
  ns/job    is a job, and may finish first
  ns/small  moves; n2 has room
  ns/large  moves; no room is found for it
  ns/bare   is evicted, and has no controller to replace it
  ns/old    is already terminating
`},
		{drainplan.Plan{Homeless: 2, CannotGrow: true}, v1alpha1.DrainPolicy{Surge: true, WithoutCapacity: v1alpha1.CapacityStop},
			"n1: a node is needed but no group or pool for it can grow, so drain.withoutCapacity (stop) would apply: no present node has room for 2 pods\n"},
		{drainplan.Plan{Homeless: 2}, v1alpha1.DrainPolicy{},
			"n1: no node would be added first, as drain.surge is off, though no present node has room for 2 pods\n"},
		{drainplan.Plan{Homeless: 2}, v1alpha1.DrainPolicy{Surge: true},
			"n1: no node would be added first, as this one is not Ready, though no present node has room for 2 pods\n"},
		{drainplan.Plan{}, v1alpha1.DrainPolicy{Suspend: true}, "n1: no node would be added\n  It would not start while drain.suspend is set.\n"},
		{drainplan.Plan{}, v1alpha1.DrainPolicy{Windows: make([]v1alpha1.DrainWindow, 1)},
			"n1: no node would be added\n  It would start only in one of drain.windows.\n"},
	} {
		c.plan.Node, c.plan.Group = &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "n1"}}, &drainplan.Group{Name: "g", Min: 3, Max: 5}
		c.plan.Policy = c.policy
		var out strings.Builder
		printPlan(&kube.Printer{To: &out}, drainplan.State{}, c.plan)
		if diff := cmp.Diff(c.want, out.String()); diff != "" {
			t.Errorf("-want +got:\n%s", diff)
		}
	}
}
