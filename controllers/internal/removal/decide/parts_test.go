package decide

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

func TestReleaseUndoesCordon(t *testing.T) {
	for _, cordoned := range []bool{false, true} {
		for _, annotations := range []map[string]string{{}, {scaleDownDisabled: "true"}, {scaleDownDisabled: "false"}, {scaleDownDisabled: ""}} {
			before := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Annotations: annotations}, Spec: corev1.NodeSpec{Unschedulable: cordoned}}
			node := before.DeepCopy()
			Cordon(node)
			Cordon(node)
			if !Cordoned(node) {
				t.Errorf("%v is not cordoned", node)
			}
			Release(node)
			if !cmp.Equal(before, node) {
				t.Error(cmp.Diff(before, node))
			}
		}
	}
}

func TestMarksThatCannotBeRead(t *testing.T) {
	for _, value := range []string{"", "-1", "1.5", "5m", "yes", "99999999999999999999"} {
		for _, node := range []*corev1.Node{
			{ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{names.RequestAnnotation: value}}},
			{Spec: corev1.NodeSpec{Taints: []corev1.Taint{{Key: names.RequestTaint, Value: value}}}},
		} {
			if spec, err := Mark(node); spec != nil || !strings.Contains(fmt.Sprint(err), fmt.Sprintf("%q", value)) {
				t.Errorf("%q gave %v, %v", value, spec, err)
			}
		}
	}
	if spec, err := Mark(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{names.RequestAnnotation: "false"}}}); spec != nil || err != nil {
		t.Errorf("false gave %v, %v", spec, err)
	}
}

func TestPlaceholderFitsWhereThePodWould(t *testing.T) {
	s := newScene()
	for _, node := range s.Nodes {
		node.Labels[corev1.LabelTopologyZone] = "one"
	}
	s.Nodes[2].Labels[corev1.LabelTopologyZone] = "two"
	s.addNode("d").Labels[corev1.LabelTopologyZone] = "one"
	Cordon(s.Nodes[3])
	pod := s.pod("StatefulSet")
	pod.Labels = map[string]string{"app": "x"}
	pod.Spec.Tolerations = []corev1.Toleration{{Operator: corev1.TolerationOpExists}}
	pod.Spec.Volumes = []corev1.Volume{{VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{}}}}
	pod.Spec.Containers[0].Resources.Requests["nvidia.com/gpu"] = resource.MustParse("1")
	pod.Spec.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{
		{TopologyKey: corev1.LabelTopologyZone}, {TopologyKey: corev1.LabelHostname, MatchLabelKeys: []string{"app"}},
	}}}
	p := Next(s.snapshot()).Create[0]
	for i, want := range []bool{false, true, false, false} {
		if drainplan.Selects(p, s.Nodes[i]) != want {
			t.Errorf("that it selects %s should be %t", s.Nodes[i].Name, want)
		}
	}
	wantApart := []corev1.PodAffinityTerm{{TopologyKey: corev1.LabelHostname, Namespaces: []string{"ns"}}}
	if diff := cmp.Diff(wantApart, p.Spec.Affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution); diff != "" {
		t.Error(diff)
	}
	if limits := p.Spec.Containers[0].Resources.Limits; len(limits) != 1 || !cmp.Equal(drainplan.Requests(p), drainplan.Requests(pod)) || p.Labels["app"] != "" {
		t.Errorf("it has the labels %v, requests %v and limits %v", p.Labels, drainplan.Requests(p), limits)
	}
}

func TestSpareFitsOnlyANewNodeOfItsGroup(t *testing.T) {
	s := newScene()
	s.Groups = append(s.Groups, &drainplan.Group{Name: "gpu", Labels: map[string]string{"gpu": "yes"}})
	setReady(s.Nodes[2], corev1.ConditionFalse, 0)
	spare := spareFor(s.Cluster, s.group, "spare")
	for want, nodes := range map[bool][]*corev1.Node{
		true:  {s.Nodes[2], s.addNode("new")},
		false: {s.Nodes[0], s.Nodes[1], {ObjectMeta: metav1.ObjectMeta{Labels: s.Groups[1].Labels}}},
	} {
		for _, node := range nodes {
			if drainplan.Selects(spare, node) != want {
				t.Errorf("that it selects %v should be %t", node.Labels, want)
			}
		}
	}
}

func TestMinimums(t *testing.T) {
	spare := func(s *scene, node string) {
		p := groupSpare(s.Cluster, s.group, nil)
		p.Spec.NodeName = node
		s.Placeholders = append(s.Placeholders, p)
	}
	for name, c := range map[string]struct {
		arrange      func(*scene)
		create, drop int
	}{
		"at it":                      {func(*scene) {}, 0, 0},
		"a node is briefly unready":  {func(s *scene) { setReady(s.Nodes[1], "Unknown", time.Minute) }, 0, 0},
		"a node is broken":           {func(s *scene) { setReady(s.Nodes[1], "Unknown", 5*time.Minute) }, 1, 0},
		"and is being removed":       {func(s *scene) { setReady(s.Nodes[0], "Unknown", time.Hour) }, 0, 0},
		"the workspace wants more":   {func(s *scene) { s.policy.Min = 4 }, 1, 0},
		"but suspended":              {func(s *scene) { s.policy.Min, s.policy.Suspend = 4, true; spare(s, "") }, 0, 1},
		"but at the maximum":         {func(s *scene) { s.policy.Min, s.group.Max = 4, 3 }, 0, 0},
		"and has asked":              {func(s *scene) { s.policy.Min = 4; spare(s, "") }, 0, 0},
		"and a node is coming":       {func(s *scene) { s.policy.Min, s.group.Desired = 4, 4; spare(s, "") }, 0, 0},
		"a spare holds its node":     {func(s *scene) { s.policy.Min, s.group.Min = 3, 1; spare(s, "b") }, 0, 0},
		"and another is needed":      {func(s *scene) { s.policy.Min, s.group.Min = 4, 1; spare(s, "b") }, 1, 0},
		"AWS holds the node":         {func(s *scene) { spare(s, "b") }, 0, 1},
		"the group has grown anyway": {func(s *scene) { s.group.Min = 1; spare(s, "b") }, 0, 1},
		"the node has recovered":     {func(s *scene) { spare(s, "") }, 0, 1},
	} {
		s := newScene()
		s.group.Min = 3
		c.arrange(s)
		if create, drop := Minimums(s.snapshot().Cluster, s.Placeholders); len(create) != c.create || len(drop) != c.drop {
			t.Errorf("%s: it creates %d and drops %d, want %d and %d", name, len(create), len(drop), c.create, c.drop)
		}
	}
}

func TestParseConfig(t *testing.T) {
	const good = `{maxConcurrent: 1, nodeGroups: {main: {atDeadline: evict, withoutCapacity: wait, maxConcurrent: 1, surgeTimeout: 1m, windows: [{cron: "0 0 * * *"}]}}}`
	if _, err := ParseConfig([]byte(good)); err != nil {
		t.Error(err)
	}
	for old, bad := range map[string]string{good: "", "evict": "Evict", "wait": "", "1m": "0s", "windows": "window", "0 0 * * *": "TZ=UTC", "0 0 *": "0 0 32"} {
		if _, err := ParseConfig([]byte(strings.Replace(good, old, bad, 1))); err == nil {
			t.Errorf("%q in place of %q was accepted", bad, old)
		}
	}
}
