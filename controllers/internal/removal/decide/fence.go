package decide

import (
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

const (
	// fenceTime is short, as Karpenter adds no node for a pod that a fence applies to.
	fenceTime            = 15 * time.Second
	fenceUntilAnnotation = "bowsprit.dev/fence-until"
)

// fenceFor returns a pod that keeps the given pod's successor off every queued node, or nil. The
// successor then preempts its placeholder, and no job can take that room first.
//
// The fence runs on the node that is being drained. All of a pool's leaving nodes have one label,
// so to its anti-affinity they are one place.
func (d *decision) fenceFor(pod *corev1.Pod) *corev1.Pod {
	placeholder := d.placeholder(placeholderName(d.Removal, pod))
	canBePreempted := placeholder != nil && placeholder.Spec.PriorityClassName == names.PlaceholderClass &&
		ptr.Deref(pod.Spec.PreemptionPolicy, "") != corev1.PreemptNever && ptr.Deref(pod.Spec.Priority, 0) > drainplan.PlaceholderPriority
	successor := successorOf(pod)
	if !canBePreempted || successor == nil || !d.avoidsQueue(false) || d.node.Labels[names.LeavingLabel] == "" {
		return nil
	}
	until := d.Now.Add(fenceTime)
	if !replacedAtOnce(pod) {
		until = until.Add(time.Duration(ptr.Deref(pod.Spec.TerminationGracePeriodSeconds, 0)) * time.Second)
	}
	fence := ownedBy(d.Removal, newPlaceholder(d.Cluster, "fence-"+string(pod.UID), nil))
	metav1.SetMetaDataAnnotation(&fence.ObjectMeta, fenceUntilAnnotation, clock(until))
	fence.Spec.NodeName = d.node.Name
	fence.Spec.Tolerations = []corev1.Toleration{{Operator: corev1.TolerationOpExists}}
	fence.Spec.Affinity.PodAntiAffinity = &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{{
		TopologyKey: names.LeavingLabel, Namespaces: []string{pod.Namespace}, LabelSelector: successor,
	}}}
	// Unless the Node owns it too, Karpenter seeks a new place for it when the node ends.
	fence.OwnerReferences = append(fence.OwnerReferences, metav1.OwnerReference{APIVersion: "v1", Kind: "Node", Name: d.node.Name, UID: d.node.UID})
	return fence
}

// successorOf returns nil if it cannot tell. Not every label will do, as a pod gets some only once it has a node.
func successorOf(pod *corev1.Pod) *metav1.LabelSelector {
	for _, key := range []string{appsv1.DefaultDeploymentUniqueLabelKey, appsv1.StatefulSetPodNameLabel} {
		if value := pod.Labels[key]; value != "" {
			return &metav1.LabelSelector{MatchLabels: map[string]string{key: value}}
		}
	}
	return nil
}

func fenceEnd(placeholder *corev1.Pod) (until time.Time, isFence bool) {
	until, err := time.Parse(time.RFC3339, placeholder.Annotations[fenceUntilAnnotation])
	return until, err == nil
}
