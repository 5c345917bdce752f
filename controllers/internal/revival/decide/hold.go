package decide

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Hold is a reason to refuse Plank's update.
type Hold struct {
	// Pod is the lost pod. Until is the end of its grace period, if we wait for that.
	Pod   types.UID
	Until time.Time
}

// Deadline returns when a job is handed back to Plank: limit after the first refusal, or after the pod's
// grace period if that is later. present is the deadline so far, or zero.
func (h Hold) Deadline(present, now time.Time, limit time.Duration) time.Time {
	if present.IsZero() {
		present = now.Add(limit)
	}
	if afterGrace := h.Until.Add(limit); afterGrace.After(present) {
		return afterGrace
	}
	return present
}

// holds reports whether a pending job must be kept from a status for which ReactsToPod is true.
func holds(s Snapshot) (Hold, bool) {
	if !s.revives() || s.Record.Final != nil {
		return Hold{}, false
	}
	switch action := Next(s); action.Step {
	case Record, Interrupt, Wait, Remove, End:
		return Hold{Pod: action.Pod.UID, Until: action.Until}, true
	}
	// Plank saw the pod being deleted, and has yet to see that the test passed in the same moment.
	if current, exists := s.current(); exists && passed(current) {
		return Hold{Pod: current.UID}, true
	}
	if len(s.Record.Revivals) == 0 {
		return Hold{}, false
	}
	// Plank's cache lags, so its update can come when the lost pod is gone or already replaced.
	last := s.Record.Revivals[len(s.Record.Revivals)-1]
	late := last.BuildID == s.Status.BuildID
	if current, exists := s.current(); exists {
		late = current.DeletionTimestamp == nil && current.Status.Phase != corev1.PodFailed && current.Status.Reason == "" && !outOfMemory(current)
	}
	return Hold{Pod: last.PodUID}, late
}
