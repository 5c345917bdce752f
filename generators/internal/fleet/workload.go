package fleet

import (
	"maps"

	corev1 "k8s.io/api/core/v1"

	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Workload is the settings that Prow's programs and our controllers have in common.
type Workload struct {
	Replicas int32               `json:"replicas"`
	Size     corev1.ResourceList `json:"size"`
	RoleARN  string              `json:"roleARN"`

	limitsCPU bool
}

// noteLimits takes the settings as they were written, without defaults.
func (w *Workload) noteLimits(written *tree.Node) {
	w.limitsCPU = written.Get("size", "cpu").Value() != ""
}

// Resources leave the default CPU without a limit, since a throttled reload would fail its probes.
func (w Workload) Resources() corev1.ResourceRequirements {
	limits := maps.Clone(w.Size)
	if !w.limitsCPU {
		delete(limits, corev1.ResourceCPU)
	}
	return corev1.ResourceRequirements{Requests: w.Size, Limits: limits}
}
