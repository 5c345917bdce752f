package placement

import (
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
)

var allLabels = slices.Sorted(maps.Keys(SpotValues))

// inZones wants either of two zones, as two terms.
func inZones() *corev1.Affinity {
	required := &corev1.NodeSelector{}
	for _, zone := range []string{"a", "b"} {
		required.NodeSelectorTerms = append(required.NodeSelectorTerms, corev1.NodeSelectorTerm{
			MatchExpressions: []corev1.NodeSelectorRequirement{{Key: "zone", Operator: corev1.NodeSelectorOpIn, Values: []string{zone}}},
		})
	}
	return &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: required}}
}

func TestAJobsOwnAffinityStillHolds(t *testing.T) {
	nodes := map[string]map[string]string{
		"pool-spot": {"zone": "a", PoolLabel: "spot"}, "managed-spot": {"zone": "b", ManagedLabel: "SPOT"}, "own-spot": {"zone": "b", SelfManagedLabel: "spot"},
		"pool": {"zone": "b", PoolLabel: "on-demand"}, "unlabelled": {"zone": "a"},
		"far": {"zone": "c"}, "far-spot": {"zone": "c", PoolLabel: "spot"},
	}
	for name, c := range map[string]struct {
		change func(*corev1.PodSpec)
		want   []string
	}{
		"spot first": {func(p *corev1.PodSpec) { SpotFirst.Apply(p, allLabels) }, []string{"managed-spot", "own-spot", "pool", "pool-spot", "unlabelled"}},
		"spot only":  {func(p *corev1.PodSpec) { SpotOnly.Apply(p, allLabels) }, []string{"managed-spot", "own-spot", "pool-spot"}},
		"on demand":  {func(p *corev1.PodSpec) { OnDemand.Apply(p, allLabels) }, []string{"pool", "unlabelled"}},
		"lost, and then refused": {func(p *corev1.PodSpec) {
			SpotFirst.Apply(p, allLabels)
			OnDemand.Apply(p, allLabels)
			Exclude(p, "pool")
		}, []string{"unlabelled"}},
	} {
		pod := &corev1.Pod{Spec: corev1.PodSpec{Affinity: inZones()}}
		c.change(&pod.Spec)
		got := slices.DeleteFunc(slices.Sorted(maps.Keys(nodes)), func(node string) bool {
			matches, err := nodeaffinity.GetRequiredNodeAffinity(pod).Match(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: node, Labels: nodes[node]}})
			return err != nil || !matches
		})
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: it may run on %v, want %v", name, got, c.want)
		}
	}
}

func withMemory(request, limit string) corev1.Container {
	list := func(amount string) corev1.ResourceList {
		if amount == "" {
			return nil
		}
		return corev1.ResourceList{corev1.ResourceMemory: resource.MustParse(amount)}
	}
	return corev1.Container{Resources: corev1.ResourceRequirements{Requests: list(request), Limits: list(limit)}}
}

func TestRaiseMemory(t *testing.T) {
	for _, c := range []struct{ from, to corev1.Container }{
		{withMemory("2Gi", "2Gi"), withMemory("3Gi", "3Gi")},
		{withMemory("2Gi", "6Gi"), withMemory("3Gi", "8Gi")},
		{withMemory("1G", ""), withMemory("1431Mi", "")},
		{withMemory("2Gi", "8Gi"), withMemory("2Gi", "8Gi")},
		{withMemory("", ""), withMemory("", "")},
	} {
		got := c.from
		raised := RaiseMemory(&got, resource.MustParse("8Gi"))
		if diff := cmp.Diff(c.to, got); diff != "" || (raised == nil) != cmp.Equal(c.from, c.to) {
			t.Errorf("from %v, it is raised to %v: %s", c.from.Resources, raised, diff)
		}
	}
}

func TestRestoreUndoesEveryChange(t *testing.T) {
	first := &prowv1.ProwJob{ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{}}, Spec: prowv1.ProwJobSpec{
		PodSpec:          &corev1.PodSpec{Containers: []corev1.Container{withMemory("2Gi", "2Gi")}},
		DecorationConfig: &prowv1.DecorationConfig{SchedulingOptions: &prowv1.SchedulingOptions{Affinity: inZones()}},
	}}
	job := first.DeepCopy()
	for range 2 {
		next := SpecOf(&job.Spec)
		Avoid(next, "node")
		RaiseMemory(&next.Containers[0], resource.MustParse("8Gi"))
		Replace(job, next)
	}
	if required := job.Spec.PodSpec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution; required == nil {
		t.Error("the affinity from scheduling_options is lost")
	}
	// Never edit this text: stored jobs have it.
	if got := job.Annotations[v1alpha1.OriginalSpecAnnotation]; got != `{"resources":[{"limits":{"memory":"2Gi"},"requests":{"memory":"2Gi"}}]}` {
		t.Errorf("the original is stored as %s", got)
	}
	if Widened(job) != nil {
		t.Error("a preference counts as ruling nodes out")
	}
	Exclude(job.Spec.PodSpec, "node")
	if widened := Widened(job); !cmp.Equal(widened.Affinity, inZones()) || widened.Containers[0].Resources.Limits.Memory().String() != "4608Mi" {
		t.Errorf("it is widened to %v", widened)
	}
	Restore(job)
	if diff := cmp.Diff(first, job); diff != "" {
		t.Error(diff)
	}
}
