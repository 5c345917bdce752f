package decide

import (
	"cmp"

	"sigs.k8s.io/prow/pkg/kube"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
)

// Overdue returns the losses that a finished job's record lacks. Plank replaces a pod that vanishes without
// meeting the gate, so a short job can lose its pod, run again and end while no replica leads.
func Overdue(s Snapshot) (losses []v1alpha1.PodLoss) {
	if s.Status.CompletionTime == nil || s.Record.Final != nil || !s.revives() {
		return nil
	}
	for i, next := range s.Pods[min(1, len(s.Pods)):] {
		if pod := s.Pods[i]; !s.recorded(pod) {
			then := s
			then.Now = next.CreationTimestamp.Time
			lost := then.lossOf(pod, cmp.Or(s.classify(pod).cause, v1alpha1.CauseVanished))
			lost.NextBuildID = next.Labels[kube.ProwBuildIDLabel]
			losses = append(losses, lost)
		}
	}
	return losses
}
