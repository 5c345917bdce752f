package decide

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

func TestRoomIsHeldOnlyForPodsThatCanMove(t *testing.T) {
	blockedFor := func(s *scene, length time.Duration) {
		s.blocked("ReplicaSet")
		s.condition(v1alpha1.ConditionDrained, metav1.ConditionFalse, ReasonEvictionBlocked, length)
	}
	const blocked = "Evicting EvictionBlocked"
	cases{
		"while a job runs":  {func(s *scene) { s.pod("ReplicaSet"); s.pod("job") }, "WaitingForJobs JobsRunning"},
		"when it has ended": {func(s *scene) { s.pod("ReplicaSet"); s.pod("job").Status.Phase = "Succeeded" }, awaits + "; create room for replicaset"},
		"near the deadline": {func(s *scene) {
			s.pod("ReplicaSet")
			s.pod("job")
			s.spec.Deadline = ago(-s.policy.SurgeTimeout.Duration)
		}, awaits + "; create room for replicaset"},
		"briefly blocked": {func(s *scene) { blockedFor(s, time.Minute) }, blocked},
		"long blocked":    {func(s *scene) { blockedFor(s, time.Hour) }, blocked + "; drop room for replicaset"},
		"free again":      {func(s *scene) { blockedFor(s, time.Hour); s.Blocked, s.Placeholders = nil, nil }, awaits + "; create room for replicaset"},
		"about to be forced": {func(s *scene) {
			blockedFor(s, time.Hour)
			s.Placeholders, s.policy.AtDeadline = nil, "force"
			s.overdue()
		}, awaits + "; create room for replicaset"},
	}.run(t)
}

func TestPlaceholderStaysInTheZoneOfASpreadPod(t *testing.T) {
	for when, leaves := range map[corev1.UnsatisfiableConstraintAction]bool{corev1.DoNotSchedule: false, corev1.ScheduleAnyway: true} {
		s := newScene()
		for i, zone := range []string{"x", "x", "y"} {
			s.Nodes[i].Labels[corev1.LabelTopologyZone] = zone
		}
		s.pod("ReplicaSet").Spec.TopologySpreadConstraints = []corev1.TopologySpreadConstraint{{TopologyKey: corev1.LabelTopologyZone, WhenUnsatisfiable: when}}
		placeholder := Next(s.snapshot()).Create[0]
		if !drainplan.Selects(placeholder, s.Nodes[1]) || drainplan.Selects(placeholder, s.Nodes[2]) != leaves {
			t.Errorf("with %s its affinity is %v", when, placeholder.Spec.Affinity)
		}
	}
}

func TestPlaceholderGoesBeforeJobsOnlyAfterALongWait(t *testing.T) {
	for wait, want := range map[time.Duration]string{4 * time.Minute: names.PlaceholderClass, 5 * time.Minute: names.FirmPlaceholderClass} {
		s := newScene()
		s.pod("ReplicaSet").Spec.TopologySpreadConstraints = []corev1.TopologySpreadConstraint{{
			MaxSkew: 1, TopologyKey: corev1.LabelHostname, WhenUnsatisfiable: corev1.DoNotSchedule,
		}}
		s.condition(capacity, metav1.ConditionFalse, ReasonAwaitingCapacity, wait)
		got := Next(s.snapshot()).Create[0].Spec
		if keepsSpread := got.Affinity.PodAntiAffinity != nil; got.PriorityClassName != want || keepsSpread != (want == names.PlaceholderClass) {
			t.Errorf("after %s it has the class %s and the affinity %v", wait, got.PriorityClassName, got.Affinity)
		}
	}
}

func TestPlaceholderImageCanBeSet(t *testing.T) {
	s := newScene()
	s.Config.PlaceholderImage, s.group.Min = "mirror.example.com/pause:3.10", 3
	s.pod("ReplicaSet")
	created := Next(s.snapshot()).Create
	if len(created) != 2 || created[0].Spec.Containers[0].Image != s.Config.PlaceholderImage || created[1].Spec.Containers[0].Image != s.Config.PlaceholderImage {
		t.Errorf("it creates %v", created)
	}
}
