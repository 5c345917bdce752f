package decide

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

// keepSpread stands in for a pod's topology spread, which counts only pods of its own namespace.
// Staying in its zone leaves the spread as it is, and so does a node with none of its siblings.
// Both can be stricter than the spread itself, so they are kept only where it is tightest.
func (d *decision) keepSpread(placeholder, pod *corev1.Pod) {
	for _, spread := range pod.Spec.TopologySpreadConstraints {
		switch domain, isIn := d.node.Labels[spread.TopologyKey]; {
		case spread.WhenUnsatisfiable != corev1.DoNotSchedule || spread.MaxSkew > 1:
		case spread.TopologyKey == corev1.LabelHostname:
			keepFrom(placeholder, pod.Namespace, spread.LabelSelector)
		case isIn:
			require(placeholder, spread.TopologyKey, corev1.NodeSelectorOpIn, domain)
		}
	}
}

// keepFromPorts stands in for a pod's host ports, which Pod Security would refuse in a placeholder.
func (d *decision) keepFromPorts(placeholder, pod *corev1.Pod) {
	wanted := portLabels(pod)
	if wanted == nil {
		return
	}
	for _, label := range wanted {
		metav1.SetMetaDataLabel(&placeholder.ObjectMeta, label, "true")
		keepFrom(placeholder, names.RemovalNamespace, &metav1.LabelSelector{MatchLabels: map[string]string{label: "true"}})
	}
	for _, node := range d.Nodes {
		for _, other := range d.PodsOn(node.Name) {
			clashes := slices.ContainsFunc(portLabels(other), func(label string) bool { return slices.Contains(wanted, label) })
			// An empty selector would match the namespace's every pod.
			if clashes && len(other.Labels) > 0 && !drainplan.Finished(other) {
				keepFrom(placeholder, other.Namespace, &metav1.LabelSelector{MatchLabels: other.Labels})
			}
		}
	}
}

func portLabels(pod *corev1.Pod) (labels []string) {
	for _, port := range drainplan.HostPorts(pod) {
		labels = append(labels, fmt.Sprintf("bowsprit.dev/host-port-%s-%d", strings.ToLower(string(port.Protocol)), port.HostPort))
	}
	return labels
}

// keepFrom bars a placeholder from the nodes that have such pods.
func keepFrom(placeholder *corev1.Pod, namespace string, pods *metav1.LabelSelector) {
	if placeholder.Spec.Affinity.PodAntiAffinity == nil {
		placeholder.Spec.Affinity.PodAntiAffinity = &corev1.PodAntiAffinity{}
	}
	terms := &placeholder.Spec.Affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	term := corev1.PodAffinityTerm{TopologyKey: corev1.LabelHostname, Namespaces: []string{namespace}, LabelSelector: pods}
	if !slices.ContainsFunc(*terms, func(other corev1.PodAffinityTerm) bool { return equality.Semantic.DeepEqual(other, term) }) {
		*terms = append(*terms, term)
	}
}
