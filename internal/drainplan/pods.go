// Package drainplan works out what removing a node takes. The controller and `bowsprit drain
// --dry-run` share it. Only Load and LoadState do any I/O.
package drainplan

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bowsprit-ci/bowsprit/internal/names"
)

const (
	// PlaceholderPriority is below that of every ordinary pod, and above what the autoscaler ignores.
	PlaceholderPriority = -1
	// FirmPlaceholderPriority is just above that of a job with no class.
	FirmPlaceholderPriority = 1
	// JobLabel is "true" on the pods of Prow jobs.
	JobLabel = "created-by-prow"
)

// Fate is what a removal does with a pod.
type Fate string

// The fates.
const (
	// Stays is for DaemonSet, static and finished pods and placeholders, which go with the node.
	Stays Fate = "stays"
	// Finishes is for a Prow job, which may run until the deadline.
	Finishes Fate = "finishes"
	// Moves is for a pod that is evicted and that its controller makes again.
	Moves Fate = "moves"
	// Ends is for a pod that is evicted and has no controller.
	Ends Fate = "ends"
	// Leaving is for a pod that is already being deleted.
	Leaving Fate = "leaving"
)

// FateOf classifies a pod.
func FateOf(pod *corev1.Pod) Fate {
	owner := metav1.GetControllerOfNoCopy(pod)
	_, static := pod.Annotations[corev1.MirrorPodAnnotationKey]
	daemon := owner != nil && owner.Kind == "DaemonSet"
	switch {
	case Finished(pod) || static || daemon || IsPlaceholder(pod):
		return Stays
	case pod.DeletionTimestamp != nil:
		return Leaving
	case IsJob(pod):
		return Finishes
	case owner == nil:
		return Ends
	}
	return Moves
}

// IsJob reports whether the pod is a Prow job's.
func IsJob(pod *corev1.Pod) bool { return pod.Labels[JobLabel] == "true" }

// IsPlaceholder reports whether the pod is one of ours.
func IsPlaceholder(pod *corev1.Pod) bool {
	return pod.Namespace == names.RemovalNamespace && pod.Labels[names.PlaceholderLabel] != ""
}

// HostPorts returns the ports that the pod takes on its node.
func HostPorts(pod *corev1.Pod) (ports []corev1.ContainerPort) {
	for _, container := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		for _, port := range container.Ports {
			if port.HostPort != 0 {
				ports = append(ports, port)
			}
		}
	}
	return ports
}

// Finished reports whether the pod's containers have ended for good.
func Finished(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
}
