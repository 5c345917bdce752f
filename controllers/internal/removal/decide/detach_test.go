package decide

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
)

func TestVolumesDetachBeforeTheInstanceEnds(t *testing.T) {
	attachedFor := func(s *scene, length time.Duration) {
		s.Node.Status.VolumesAttached = []corev1.AttachedVolume{{Name: "data"}}
		s.condition(v1alpha1.ConditionDrained, metav1.ConditionTrue, "Drained", length)
	}
	const terminates = "Terminating AwaitingAWS; shrink"
	cases{
		"just drained":  {func(s *scene) { attachedFor(s, time.Minute) }, "Evicting VolumesDetaching"},
		"it never goes": {func(s *scene) { attachedFor(s, detachPatience) }, terminates},
		"a broken node": {func(s *scene) { attachedFor(s, time.Minute); setReady(s.Node, corev1.ConditionUnknown, time.Hour) }, terminates},
	}.run(t)
}

func TestNodeLeavesLoadBalancersOnceNoPodNeedsIt(t *testing.T) {
	for name, tc := range map[string]struct {
		arrange func(*scene)
		want    bool
	}{
		"a job runs":         {func(s *scene) { s.pod("job") }, false},
		"a budget holds one": {func(s *scene) { s.blocked("ReplicaSet") }, false},
		"the last is going":  {func(s *scene) { s.pod("ReplicaSet").DeletionTimestamp = ago(0) }, true},
		"it is empty":        {func(*scene) {}, true},
		"it has left them":   {func(s *scene) { LeaveLoadBalancers(s.Node) }, false},
	} {
		s := newScene()
		delete(s.Node.Labels, corev1.LabelNodeExcludeBalancers)
		tc.arrange(s)
		if step := Next(s.snapshot()); step.LeaveLoadBalancers != tc.want || step.LeaveLoadBalancers && step.Terminate {
			t.Errorf("%s: it leaves: %t, in the step %s", name, step.LeaveLoadBalancers, summary(step))
		}
	}
}

func TestReleaseReturnsTheNodeToLoadBalancers(t *testing.T) {
	for _, labels := range []map[string]string{{}, {corev1.LabelNodeExcludeBalancers: "theirs"}} {
		before := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Labels: labels, Annotations: map[string]string{}}}
		node := before.DeepCopy()
		Cordon(node)
		LeaveLoadBalancers(node)
		Cordon(node)
		if !metav1.HasLabel(node.ObjectMeta, corev1.LabelNodeExcludeBalancers) {
			t.Errorf("its labels are %v", node.Labels)
		}
		Release(node)
		if diff := cmp.Diff(before, node); diff != "" {
			t.Error(diff)
		}
	}
}
