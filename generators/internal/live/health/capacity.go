package health

import (
	"fmt"
	"math"

	"github.com/bowsprit-ci/bowsprit/generators/internal/check/rules"
	"github.com/bowsprit-ci/bowsprit/internal/placement"
)

// docs/health.md states these.
const (
	// assumedLossRate stands in until the fleet has had enoughSpotHours.
	assumedLossRate, enoughSpotHours = 0.05, 200
	runsToPrice                      = 5
	// The gaps between the two pairs keep a job from going back and forth.
	savingToMove, delayToMove = 0.2, 0.1
	savingToStay, delayToStay = 0.05, 0.2
)

// JobHours is where one job's runs spent their time.
type JobHours struct {
	About
	hours
}

// Capacity proposes that a job's nodes be bought another way.
type Capacity struct {
	About
	Current  placement.Capacity `json:"current"`
	Proposed placement.Capacity `json:"proposed"`
	// SavedCoreHours is what the runs would have cost less, at the price of one core for an hour on demand. It may be negative.
	SavedCoreHours float64 `json:"savedCoreHours"`
	Evidence       string  `json:"evidence"`
	// Obstacle is what is in the proposal's way. Such a one is not applied, nor counted in Savings.
	Obstacle string `json:"obstacle,omitempty"`
}

// Savings prices the runs, in on-demand core-hours.
type Savings struct {
	DiscountPercent float64 `json:"discountPercent"`
	// LossRate is for one hour on spot.
	LossRate         float64 `json:"lossRate"`
	LossRateMeasured bool    `json:"lossRateMeasured"`
	// AllOnDemand is an estimate without spot and its losses, and Proposed one with the proposals.
	AllOnDemand float64 `json:"allOnDemandCoreHours"`
	Actual      float64 `json:"actualCoreHours"`
	Proposed    float64 `json:"proposedCoreHours"`
}

// newSavings takes the loss rate from all of the fleet's runs, since one job's losses are too few.
func newSavings(discountPercent float64, runs []jobRun) *Savings {
	s := &Savings{DiscountPercent: discountPercent, LossRate: assumedLossRate}
	if all := totalHours(runs); all.Spot >= enoughSpotHours {
		s.LossRate, s.LossRateMeasured = float64(all.SpotLosses)/all.Spot, true
	}
	return s
}

func totalHours(runs []jobRun) (total hours) {
	for _, run := range runs {
		total.add(run.Hours)
	}
	return total
}

func (s *Savings) price(h hours) float64 { return h.OnDemand + h.Spot*(1-s.DiscountPercent/100) }

// spotFirst is what to expect of a run of this many hours, if losses come at random.
func (s *Savings) spotFirst(length float64) hours {
	if s.LossRate == 0 {
		return hours{Spot: length}
	}
	chance := -math.Expm1(-s.LossRate * length)
	onSpot := chance / s.LossRate
	wasted := onSpot - (1-chance)*length
	return hours{Spot: onSpot, OnDemand: chance * length, Lost: wasted, Delay: wasted}
}

// add prices a job's runs, and returns a proposal or nil.
func (s *Savings) add(job *rules.Job, runs []jobRun) *Capacity {
	var expected hours
	needed := 0.0
	for _, run := range runs {
		length := run.Hours.Spot + run.Hours.OnDemand - run.Hours.Lost
		needed += length
		expected.add(s.spotFirst(length))
	}
	cores, had := job.Cores(), totalHours(runs)
	s.AllOnDemand += cores * needed
	s.Actual += cores * s.price(had)
	s.Proposed += cores * s.price(had)
	if len(runs) < runsToPrice || needed <= 0 || cores == 0 {
		return nil
	}

	saving, delay := 1-s.price(expected)/needed, expected.Delay/needed
	proposal := &Capacity{About: about(job), Current: job.Capacity(), Evidence: fmt.Sprintf(
		"spot first costs %.0f%% of on demand, and losses add %.1f%% to its time", 100*(1-saving), 100*delay)}
	mostlyOnSpot := job.Capacity() != placement.OnDemand
	if job.Capacity() == "" {
		mostlyOnSpot = had.Spot > had.OnDemand
	}
	switch {
	case mostlyOnSpot && (saving < savingToStay || delay > delayToStay):
		proposal.Proposed, proposal.SavedCoreHours = placement.OnDemand, cores*(s.price(had)-needed)
	case !mostlyOnSpot && saving >= savingToMove && delay <= delayToMove && job.RevivalPolicy().Revives():
		proposal.Proposed, proposal.SavedCoreHours = placement.SpotFirst, cores*(s.price(had)-s.price(expected))
	default:
		return nil
	}
	return proposal
}
