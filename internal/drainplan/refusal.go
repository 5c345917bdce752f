package drainplan

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// refusals are the kubelet's reasons for not admitting a pod, apart from OutOfcpu and its like.
var refusals = []string{
	"NodeShutdown", "NodeAffinity", "NodeName", "NodePorts", "TaintToleration", "UnexpectedAdmissionError",
	"TopologyAffinityError", "VolumeAttachmentLimitExceeded",
}

// Refused reports whether a kubelet would not start the pod.
func Refused(status corev1.PodStatus) bool {
	byMessage := status.Reason != "" && strings.HasPrefix(status.Message, "Pod was rejected")
	return IsNodesRefusal(status.Reason) || byMessage
}

// IsNodesRefusal leaves out the reasons for which any node would refuse the pod, such as a forbidden sysctl.
func IsNodesRefusal(reason string) bool {
	return strings.HasPrefix(reason, "OutOf") || slices.Contains(refusals, reason)
}
