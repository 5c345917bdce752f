package removal

import (
	"fmt"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
	"github.com/bowsprit-ci/bowsprit/test/internal/operator"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/asg"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/sqs"
)

const (
	stormNodes  = 100
	stormTarget = 10 * time.Second
)

// BenchmarkSpotStorm warns of every node of a group at once, to a new leader that AWS throttles.
// It times how long it takes until each node's job is marked for a restart, which follows the cordon.
func BenchmarkSpotStorm(b *testing.B) {
	g := fleet.AddGroup(b, asg.Group{Name: "storm", Desired: stormNodes, Max: stormNodes})
	labels := map[string]string{drainplan.JobLabel: "true", "example.com/storm": "true"}
	var warnings []string
	for _, node := range g.Nodes {
		pod := &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Namespace: operator.PodNamespace, Name: "storm-" + node.Name, Labels: labels},
			Spec:       corev1.PodSpec{NodeName: node.Name, Containers: []corev1.Container{{Name: "test", Image: "test"}}},
		}
		g.Place(&pod.Spec, nil)
		must(b, g.Build.Client.Create(b.Context(), pod))
	}
	g.Lab.AutoScaling.Throttle("bowsprit", time.Hour)
	defer g.Lab.AutoScaling.Throttle("bowsprit", 0)
	restart(b, g)

	describes := func() int { return len(g.Lab.AutoScaling.Calls("DescribeAutoScalingGroups")) }
	start, before := time.Now(), describes()
	for _, node := range g.Nodes {
		warnings = append(warnings, sqs.SpotWarning(drainplan.InstanceID(node.Spec.ProviderID), start))
	}
	g.Lab.SQS.Send(operator.QueueURL, warnings...)
	labtest.Eventually(b, "every job to be marked", func() error {
		var pods corev1.PodList
		if err := g.Build.Cached.List(b.Context(), &pods, client.MatchingLabels(labels)); err != nil {
			return err
		}
		unmarked := slices.DeleteFunc(pods.Items, func(pod corev1.Pod) bool { return pod.Annotations[v1alpha1.RestartRequestedAnnotation] != "" })
		if len(unmarked) > 0 {
			return fmt.Errorf("%d are not", len(unmarked))
		}
		return nil
	})
	took := time.Since(start)
	b.Logf("%d warnings took %s, in which the controller and the autoscaler described the groups %d times", stormNodes, took.Round(time.Millisecond), describes()-before)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(took.Seconds()/stormTarget.Seconds(), "x-target")
	if took > stormTarget {
		b.Errorf("the target is %s", stormTarget)
	}
	for _, node := range g.Nodes {
		must(b, g.Lab.AutoScaling.Reclaim(drainplan.InstanceID(node.Spec.ProviderID)))
	}
}
