package removal

import (
	"context"
	"slices"
	"testing"
	"time"

	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/controllers/internal/removal/decide"
	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
)

func TestAskingAboutBudgetsEvictsNothingAndSparesJobsThatHaveTime(t *testing.T) {
	w := newWorld(t, 1, 1, 1)
	w.addPod(w.nodes()[0].Name, 0)
	w.addPod(w.nodes()[0].Name, time.Hour)
	for left, want := range map[time.Duration]int{time.Second: 1, 0: 2} {
		asked := 0
		c := &Controller{api: interceptor.NewClient(w.store, interceptor.Funcs{
			SubResourceCreate: func(_ context.Context, _ client.Client, _ string, pod, eviction client.Object, options ...client.SubResourceCreateOption) error {
				asked++
				request := new(client.SubResourceCreateOptions).ApplyOptions(options)
				for _, dryRun := range [][]string{request.DryRun, eviction.(*policyv1.Eviction).DeleteOptions.DryRun} {
					if !slices.Equal(dryRun, []string{metav1.DryRunAll}) {
						t.Errorf("%s was evicted in earnest", pod.GetName())
					}
				}
				return nil
			},
		})}
		removal := &v1alpha1.NodeRemoval{Status: v1alpha1.NodeRemovalStatus{Deadline: new(metav1.NewTime(w.now.Add(left)))}}
		c.wouldBeBlocked(ctx, decide.Snapshot{Cluster: &drainplan.Cluster{Now: w.now}, Removal: removal, Pods: w.pods()})
		if asked != want {
			t.Errorf("with %s left it asked about %d pods, want %d", left, asked, want)
		}
	}
}
