package health

import (
	"fmt"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/bowsprit-ci/bowsprit/generators/internal/check/rules"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

// The findings on a size. Programs depend on the words.
const (
	throttled       = "throttled"
	nearMemoryLimit = "near-memory-limit"
	oversized       = "oversized"
)

const (
	headroom = 1.5
	// Too little does harm, so raising a size takes less evidence than lowering one.
	runsToRaiseCPU = 3
	runsToLower    = 10
)

// Size proposes an amount for one resource of one container.
type Size struct {
	About
	Container string              `json:"container"`
	Resource  corev1.ResourceName `json:"resource"`
	Finding   string              `json:"finding"`
	Current   resource.Quantity   `json:"current"`
	Proposed  resource.Quantity   `json:"proposed"`
	Evidence  string              `json:"evidence"`
	// Obstacle is the rule that the proposal would break. Such a one is not applied.
	Obstacle string `json:"obstacle,omitempty"`
}

// sample is one container in one run.
type sample struct {
	containerUsage
	run jobRun
	had *corev1.ResourceRequirements // nil if the history does not say
}

// whole reports whether both resources were watched for long enough to have shown their peaks. A
// run's duration includes getting a node and cloning, so half of it must do.
func (s sample) whole() bool {
	return s.PeakCores > 0 && s.PeakBytes > 0 && min(s.CPUMinutes, s.MemoryMinutes) >= max(3, s.run.Duration().Minutes()/2)
}

func (s sample) hadLimit(name corev1.ResourceName, limit resource.Quantity) bool {
	return s.had != nil && limit.Equal(s.had.Limits[name])
}

// judgeSizes also counts the runs whose usage is not whole.
func judgeSizes(job *rules.Job, runs []jobRun, used map[podContainer]containerUsage) (sizes []Size, unmeasured int) {
	pod := job.Final.Base().Spec
	if pod == nil {
		return nil, 0
	}
	for i, container := range pod.Containers {
		name := containerName(pod, i)
		var samples []sample
		for _, run := range runs {
			if run.Cluster != job.On.Name {
				continue
			}
			s := sample{containerUsage: used[podContainer{Pod: run.Name, Name: name}], run: run}
			if had, known := run.Resources[name]; known {
				s.had = &had
			}
			samples = append(samples, s)
			if i == 0 && !s.whole() {
				unmeasured++
			}
		}
		for _, size := range []*Size{judgeCPU(container.Resources, samples), judgeMemory(container.Resources, samples)} {
			if size != nil {
				size.About = about(job)
				size.Container = name
				sizes = append(sizes, *size)
			}
		}
	}
	return sizes, unmeasured
}

func judgeCPU(has corev1.ResourceRequirements, samples []sample) *Size {
	limit := has.Limits[corev1.ResourceCPU]
	var shares []float64
	for _, s := range samples {
		// Throttling under another limit says nothing of this one. Failing a record of it, a run that peaked near this one had it.
		seemsToHaveHad := s.had == nil && s.PeakCores >= 0.7*limit.AsApproximateFloat64()
		underThisLimit := s.hadLimit(corev1.ResourceCPU, limit) || seemsToHaveHad
		if s.Periods > 0 && underThisLimit {
			shares = append(shares, s.ThrottledPeriods/s.Periods)
		}
	}
	if !limit.IsZero() && len(shares) >= runsToRaiseCPU && median(shares) >= 0.25 {
		return &Size{
			Resource: corev1.ResourceCPU, Finding: throttled, Current: limit, Proposed: cores(headroom * limit.AsApproximateFloat64()),
			Evidence: fmt.Sprintf("it is held back %.0f%% of the time, in the median of %d runs", 100*median(shares), len(shares)),
		}
	}
	if len(shares) > 0 && median(shares) >= 0.05 {
		return nil // It works in bursts, which a mean hides.
	}
	return judgeExcess(corev1.ResourceCPU, has, samples, func(s sample) float64 { return s.PeakCores }, cores, func(peak float64) string { return fmt.Sprintf("%.2f cores", peak) })
}

func judgeMemory(has corev1.ResourceRequirements, samples []sample) *Size {
	limit := has.Limits[corev1.ResourceMemory]
	peak := 0.0
	killed := 0
	everKilled := false
	for _, s := range samples {
		peak = max(peak, s.PeakBytes)
		everKilled = everKilled || s.run.OutOfMemory
		// Prow does not say which container was killed.
		if s.run.OutOfMemory && s.hadLimit(corev1.ResourceMemory, limit) && len(s.run.Resources) == 1 {
			killed++
		}
	}
	size := &Size{Resource: corev1.ResourceMemory, Finding: nearMemoryLimit, Current: limit}
	switch most := limit.AsApproximateFloat64(); {
	case most > 0 && killed > 0:
		size.Proposed = memory(headroom * max(most, peak))
		size.Evidence = fmt.Sprintf("it ran out of memory in %d of %s", killed, diag.Count(len(samples), "run"))
	case most > 0 && peak >= 0.9*most:
		size.Proposed = memory(headroom * peak)
		size.Evidence = fmt.Sprintf("it peaked at %s, %.0f%% of its limit", gibibytes(peak), 100*peak/most)
	case everKilled:
		return nil // Its peak came between two scrapes.
	default:
		return judgeExcess(corev1.ResourceMemory, has, samples, func(s sample) float64 { return s.PeakBytes }, memory, gibibytes)
	}
	return size
}

// unexplainedKills counts the runs that were killed for lack of memory in a pod that is unknown, or had several containers.
func unexplainedKills(job *rules.Job, runs []jobRun) (kills int) {
	for _, run := range runs {
		if run.OutOfMemory && run.Cluster == job.On.Name && len(run.Resources) != 1 {
			kills++
		}
	}
	return kills
}

// judgeExcess takes the peak of every run, but counts only those that passed and were watched whole.
func judgeExcess(name corev1.ResourceName, has corev1.ResourceRequirements, samples []sample, peakOf func(sample) float64, round func(float64) resource.Quantity, show func(float64) string) *Size {
	reserved, stated := has.Requests[name]
	if !stated {
		reserved = has.Limits[name]
	}
	peak := 0.0
	for _, s := range samples {
		peak = max(peak, peakOf(s))
	}
	sound := len(slices.DeleteFunc(slices.Clone(samples), func(s sample) bool { return s.run.Outcome != outcomePassed || !s.whole() }))
	proposed := round(headroom * peak)
	if sound < runsToLower || peak > 0.4*reserved.AsApproximateFloat64() || proposed.Cmp(reserved) >= 0 {
		return nil
	}
	return &Size{Resource: name, Finding: oversized, Current: reserved, Proposed: proposed, Evidence: fmt.Sprintf("it used at most %s in %d runs", show(peak), sound)}
}

func cores(amount float64) resource.Quantity {
	if amount <= 0.5 {
		return resource.MustParse("500m")
	}
	return *resource.NewQuantity(int64(math.Ceil(amount)), resource.DecimalSI)
}

func memory(bytes float64) resource.Quantity {
	step := float64(1 << 30)
	if bytes < 4*step {
		step /= 2
	}
	return *resource.NewQuantity(int64(max(1, math.Ceil(bytes/step))*step), resource.BinarySI)
}

func gibibytes(bytes float64) string { return fmt.Sprintf("%.2f GiB", bytes/(1<<30)) }
