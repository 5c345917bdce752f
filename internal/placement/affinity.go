package placement

import (
	"cmp"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Avoid has the scheduler choose another node if there is one.
func Avoid(pod *corev1.PodSpec, node string) { prefer(pod, anyNodeBut(node)) }

// Exclude keeps the pod off the node. Karpenter adds no node for such a pod.
func Exclude(pod *corev1.PodSpec, node string) { require(pod, anyNodeBut(node)) }

func anyNodeBut(node string) corev1.NodeSelectorTerm {
	return corev1.NodeSelectorTerm{MatchFields: []corev1.NodeSelectorRequirement{{
		Key: metav1.ObjectNameField, Operator: corev1.NodeSelectorOpNotIn, Values: []string{node},
	}}}
}

// ownNodeAffinity gives the pod a copy to change.
func ownNodeAffinity(pod *corev1.PodSpec) *corev1.NodeAffinity {
	pod.Affinity = cmp.Or(pod.Affinity.DeepCopy(), &corev1.Affinity{})
	pod.Affinity.NodeAffinity = cmp.Or(pod.Affinity.NodeAffinity, &corev1.NodeAffinity{})
	return pod.Affinity.NodeAffinity
}

// require adds that one of the terms must hold. The pod's own are alternatives too, so each is paired with each.
func require(pod *corev1.PodSpec, oneOf ...corev1.NodeSelectorTerm) {
	affinity := ownNodeAffinity(pod)
	present := []corev1.NodeSelectorTerm{{}}
	if required := affinity.RequiredDuringSchedulingIgnoredDuringExecution; required != nil {
		present = required.NodeSelectorTerms
	}
	var pairs []corev1.NodeSelectorTerm
	for _, own := range present {
		for _, term := range oneOf {
			pairs = append(pairs, corev1.NodeSelectorTerm{
				MatchExpressions: union(own.MatchExpressions, term.MatchExpressions...), MatchFields: union(own.MatchFields, term.MatchFields...),
			})
		}
	}
	affinity.RequiredDuringSchedulingIgnoredDuringExecution = &corev1.NodeSelector{NodeSelectorTerms: pairs}
}

func prefer(pod *corev1.PodSpec, terms ...corev1.NodeSelectorTerm) {
	const highestWeight = 100
	preferred := &ownNodeAffinity(pod).PreferredDuringSchedulingIgnoredDuringExecution
	for _, term := range terms {
		*preferred = union(*preferred, corev1.PreferredSchedulingTerm{Weight: highestWeight, Preference: term})
	}
}

func dropPreferences(pod *corev1.PodSpec, terms []corev1.NodeSelectorTerm) {
	preferred := &ownNodeAffinity(pod).PreferredDuringSchedulingIgnoredDuringExecution
	*preferred = slices.DeleteFunc(*preferred, func(p corev1.PreferredSchedulingTerm) bool { return has(terms, p.Preference) })
}

func union[T any](list []T, more ...T) []T {
	list = slices.Clone(list)
	for _, item := range more {
		if !has(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func has[T any](list []T, item T) bool {
	return slices.ContainsFunc(list, func(other T) bool { return reflect.DeepEqual(other, item) })
}
