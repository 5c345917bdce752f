package decide

import (
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
)

// now is a Tuesday.
var now = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)

func ago(d time.Duration) *metav1.Time { return new(metav1.NewTime(now.Add(-d))) }

// scene starts as a removal of the empty node a, cordoned ten minutes ago, in a group of three that may shrink or grow.
type scene struct {
	Snapshot
	group  *drainplan.Group
	policy v1alpha1.DrainPolicy
	spec   *v1alpha1.NodeRemovalSpec
	status *v1alpha1.NodeRemovalStatus
}

func newScene() *scene {
	s := &scene{
		group: &drainplan.Group{ID: "main", Name: "main", Min: 1, Desired: 3, Max: 5, Instances: map[string]drainplan.Lifecycle{}},
		policy: v1alpha1.DrainPolicy{
			Enabled: true, Surge: true, MaxConcurrent: 2, AtDeadline: v1alpha1.DeadlineEvict, WithoutCapacity: v1alpha1.CapacityWait, OnRebalance: true, OnMaintenance: true,
			JobTimeout: metav1.Duration{Duration: time.Hour}, SurgeTimeout: metav1.Duration{Duration: 20 * time.Minute},
		},
	}
	s.Cluster = &drainplan.Cluster{Now: now, PodsOn: func(string) []*corev1.Pod { return nil }}
	s.Groups = []*drainplan.Group{s.group}
	s.Config.MaxConcurrent = 3
	for _, name := range []string{"a", "b", "c"} {
		s.addNode(name)
	}
	s.Node = s.Nodes[0]
	s.Removal = s.underway("a", 10*time.Minute)
	s.spec, s.status = &s.Removal.Spec, &s.Removal.Status
	Cordon(s.Node)
	LeaveLoadBalancers(s.Node)
	s.condition(v1alpha1.ConditionCordoned, metav1.ConditionTrue, "Cordoned", 10*time.Minute)
	return s
}

func (s *scene) snapshot() Snapshot {
	s.Config.NodeGroups = map[string]v1alpha1.DrainPolicy{"main": s.policy}
	if s.Pools != nil {
		s.Config.NodeGroups, s.Config.NodePools = nil, s.Config.NodeGroups
	}
	return s.Snapshot
}

func (s *scene) addNode(name string) *corev1.Node {
	node := &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name, CreationTimestamp: *ago(24 * time.Hour), Labels: map[string]string{corev1.LabelHostname: name}},
		Spec:       corev1.NodeSpec{ProviderID: "aws:///zone/i-" + name},
		Status:     corev1.NodeStatus{Allocatable: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("4"), corev1.ResourcePods: resource.MustParse("110")}},
	}
	setReady(node, corev1.ConditionTrue, time.Hour)
	s.Nodes = append(s.Nodes, node)
	s.group.Instances["i-"+name] = drainplan.InService
	return node
}

func setReady(node *corev1.Node, status corev1.ConditionStatus, since time.Duration) {
	node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: status, LastTransitionTime: *ago(since)}}
}

func (s *scene) underway(node string, since time.Duration) *v1alpha1.NodeRemoval {
	removal := &v1alpha1.NodeRemoval{
		ObjectMeta: metav1.ObjectMeta{Name: node, UID: types.UID(node), CreationTimestamp: *ago(time.Hour)},
		Status:     v1alpha1.NodeRemovalStatus{Phase: v1alpha1.RemovalSurging, ProviderID: "aws:///zone/i-" + node, NodeGroup: "main", StartedAt: ago(since)},
	}
	s.Removals = append(s.Removals, removal)
	return removal
}

func (s *scene) unstarted() {
	*s.status = v1alpha1.NodeRemovalStatus{}
	Release(s.Node)
}

func (s *scene) overdue() { s.spec.Deadline = ago(0) }

func (s *scene) condition(name string, status metav1.ConditionStatus, reason string, since time.Duration) {
	s.status.Conditions = append(s.status.Conditions, metav1.Condition{Type: name, Status: status, Reason: reason, LastTransitionTime: *ago(since)})
}

// pod puts a pod on the node. Its kind is "job", "bare" or that of its controller.
func (s *scene) pod(kind string) *corev1.Pod {
	name := strings.ToLower(kind)
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: name, UID: types.UID(name), CreationTimestamp: *ago(time.Hour)},
		Spec: corev1.PodSpec{NodeName: "a", Containers: []corev1.Container{{
			Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("1")}},
		}}},
	}
	if kind == "job" {
		pod.Labels = map[string]string{drainplan.JobLabel: "true"}
	} else if kind != "bare" {
		pod.OwnerReferences = []metav1.OwnerReference{{Kind: kind, Controller: new(true)}}
	}
	s.Pods = append(s.Pods, pod)
	return pod
}

// reserved makes the placeholders that the scene asks for, bound to the node or else unschedulable.
func (s *scene) reserved(node string) {
	for _, p := range Next(s.snapshot()).Create {
		p.Spec.NodeName = node
		if node == "" {
			p.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodScheduled, Reason: corev1.PodReasonUnschedulable}}
		}
		s.Placeholders = append(s.Placeholders, p)
	}
}

// stuck has a pod for which no node has room, in a group at its maximum.
func (s *scene) stuck() {
	s.group.Max = 3
	s.pod("ReplicaSet").Spec.Containers[0].Resources.Requests[corev1.ResourceCPU] = resource.MustParse("5")
	s.reserved("")
}

func (s *scene) blocked(kind string) {
	s.Blocked = map[types.UID]string{s.pod(kind).UID: "a budget"}
	s.reserved("b")
}

// summary reads as "Evicting PodsLeaving; evict x".
func summary(step Step) string {
	parts := []string{fmt.Sprint(step.Status.Phase, " ", step.Status.Reason)}
	add := func(verb string, pods []*corev1.Pod) {
		for _, pod := range pods {
			parts = append(parts, verb+" "+strings.NewReplacer("room-a-", "room for ", "spare-a", "spare").Replace(pod.Name))
		}
	}
	add("create", step.Create)
	add("drop", step.Drop)
	add(string(step.Cause), step.Restart)
	for _, e := range step.Evict {
		verb := "evict"
		if e.Placeholder != nil {
			verb = "make way and evict"
		} else if e.Fence != nil {
			verb = "fence and evict"
		}
		add(verb, []*corev1.Pod{e.Pod})
	}
	add("delete", step.Delete)
	if step.DeleteClaim != nil {
		parts = append(parts, "delete "+step.DeleteClaim.Name)
	}
	for word, set := range map[string]bool{"cordon": step.Cordon, "enqueue": step.Enqueue, "dequeue": step.Dequeue, "shrink": step.Terminate && step.Decrement, "replace": step.Terminate && !step.Decrement} {
		if set {
			parts = append(parts, word)
		}
	}
	return strings.Join(parts, "; ")
}
