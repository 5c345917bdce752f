package removal

import (
	"fmt"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
)

func (g group) awaitRefusedPlaceholder(removal *v1alpha1.NodeRemoval) {
	g.t.Helper()
	refused := func(c corev1.PodCondition) bool { return c.Reason == corev1.PodReasonUnschedulable }
	labtest.Eventually(g.t, "the scheduler to refuse the placeholder", func() error {
		if pods := g.placeholders(removal); len(pods) != 1 || !slices.ContainsFunc(pods[0].Status.Conditions, refused) {
			return fmt.Errorf("the placeholders are %v", pods)
		}
		return nil
	})
}

func TestNoNodeIdlesWhileJobsFinish(t *testing.T) {
	onBoth(t, "late-room", 1, noNodeIdlesWhileJobsFinish)
}

func noNodeIdlesWhileJobsFinish(t *testing.T, g group) {
	node := g.Nodes[0]
	job, app := g.RunJob(node), g.RunApp(node, 8)
	g.Remove(node, spec{})
	if removal := g.Await(node, v1alpha1.RemovalWaitingForJobs, "JobsRunning"); len(g.placeholders(removal)) > 0 || g.Desired() != 1 {
		t.Errorf("while the job runs, the group wants %d nodes for %v", g.Desired(), g.placeholders(removal))
	}
	job.Pass()
	g.removed(node, "shrink")
	app.Pod()
	g.settled(1, 1)
}

func TestPlaceholderKeepsApartAsItsPodWould(t *testing.T) {
	t.Parallel()
	siblings := &metav1.LabelSelector{MatchLabels: map[string]string{"kind": "spread"}}
	for name, change := range map[string]func(*corev1.PodTemplateSpec){
		"host-port": func(pod *corev1.PodTemplateSpec) {
			pod.Spec.Containers[0].Ports = []corev1.ContainerPort{{ContainerPort: 80, HostPort: 8080}}
		},
		"spread": func(pod *corev1.PodTemplateSpec) {
			pod.Labels["kind"] = "spread"
			pod.Spec.TopologySpreadConstraints = []corev1.TopologySpreadConstraint{{
				MaxSkew: 1, TopologyKey: corev1.LabelHostname, WhenUnsatisfiable: corev1.DoNotSchedule, LabelSelector: siblings,
			}}
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := inParallel(t, name, 0, 2, 2)
			node := g.Nodes[0]
			g.RunApp(node, 1, change)
			other := g.RunApp(g.Nodes[1], 1, change)
			g.Remove(node, spec{})
			g.awaitRefusedPlaceholder(g.Await(node, v1alpha1.RemovalSurging, "AwaitingCapacity"))
			must(t, g.Build.Client.Delete(t.Context(), other.Deployment))
			g.removed(node, "shrink")
		})
	}
}

func TestBacklogOfJobsDoesNotStarveARemoval(t *testing.T) {
	g := inParallel(t, "backlog", 0, 2, 2)
	node, full := g.Nodes[0], g.Nodes[1]
	g.RunApp(full, 10)
	running := g.RunJob(full)
	app := g.RunApp(node, 6)
	g.Remove(node, spec{})
	removal := g.Await(node, v1alpha1.RemovalSurging, "GroupAtMaximum")
	g.NewJob(nil)
	g.NewJob(nil)
	labtest.Eventually(t, "a placeholder that goes before jobs", func() error {
		if pods := g.placeholders(removal); len(pods) != 1 || *pods[0].Spec.Priority <= 0 {
			return fmt.Errorf("the placeholders are %v", pods)
		}
		return nil
	})
	g.awaitRefusedPlaceholder(removal)
	running.Pass()
	g.removed(node, "shrink")
	app.Pod()
}
