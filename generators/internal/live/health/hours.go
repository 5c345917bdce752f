package health

import (
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
)

// hours is where runs spent their time. Programs depend on the names.
type hours struct {
	// Spot and OnDemand include Lost, which is the time of pods that went with their nodes.
	Spot     float64 `json:"spotHours"`
	OnDemand float64 `json:"onDemandHours"`
	Lost     float64 `json:"lostHours"`
	// Delay is how much later the results came for it.
	Delay      float64 `json:"delayHours"`
	SpotLosses int     `json:"spotLosses"`
}

func (h *hours) add(other hours) {
	h.Spot += other.Spot
	h.OnDemand += other.OnDemand
	h.Lost += other.Lost
	h.Delay += other.Delay
	h.SpotLosses += other.SpotLosses
}

func (h *hours) ran(length float64, onSpot bool) {
	if onSpot {
		h.Spot += length
	} else {
		h.OnDemand += length
	}
}

// hoursOf takes a pod to have been on demand unless the revival controller saw it on spot.
func hoursOf(job *prowv1.ProwJob, record v1alpha1.RevivalRecord, run jobRun) (h hours) {
	const secondsInHour = 3600
	began := run.Start
	for _, loss := range record.Revivals {
		length := float64(loss.Seconds) / secondsInHour
		h.ran(length, loss.Spot)
		if loss.Cause != v1alpha1.CauseOutOfMemory {
			h.Lost += length
			h.Delay += max(0, loss.Time.Sub(began).Hours())
		}
		if loss.Spot && loss.Cause.IsReclaim() {
			h.SpotLosses++
		}
		began = loss.Time.Time
	}
	length := max(0, run.End.Sub(began).Hours())
	seenOnSpot := job.Status.BuildID != "" && job.Annotations[v1alpha1.SpotBuildAnnotation] == job.Status.BuildID
	lostOnSpot := record.Final != nil && record.Final.Spot
	onSpot := seenOnSpot || lostOnSpot
	h.ran(length, onSpot)
	if run.Outcome == outcomeLost {
		h.Lost += length
		if onSpot {
			h.SpotLosses++
		}
	}
	return h
}
