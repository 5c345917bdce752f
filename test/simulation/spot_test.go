// Package simulation estimates what spot costs and delays. It runs no Prow and no controller: docs/figures.md has its assumptions.
package simulation

import (
	"cmp"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"sigs.k8s.io/prow/pkg/config"

	"github.com/bowsprit-ci/bowsprit/internal/placement"
	"github.com/bowsprit-ci/bowsprit/internal/revivalpolicy"
)

const (
	spotPrice = 0.35
	// restartHours is from a loss until the next pod runs. Nothing is paid for it.
	restartHours = 3.0 / 60
	// A run takes this share of its job's timeout, evenly spread.
	leastShare, mostShare = 0.1, 0.6
	runsOfEachJob         = 100
)

type job struct {
	cores   float64
	timeout time.Duration
}

// outcome is in hours, and cost in on-demand core-hours.
type outcome struct {
	runs, delayed, red  int
	cost, needed, delay float64
}

// run adds one run. lossRate is the share of spot nodes that are lost in an hour.
func (o *outcome) run(random *rand.Rand, cores, length float64, capacity placement.Capacity, lossRate float64) {
	o.runs++
	o.needed += cores * length
	for losses := 0; ; losses++ {
		if capacity == placement.OnDemand || capacity == placement.SpotFirst && losses > 0 {
			o.cost += cores * length
			return
		}
		survives := random.ExpFloat64() / -math.Log1p(-lossRate)
		o.cost += cores * min(survives, length) * spotPrice
		if survives >= length {
			return
		}
		if losses == 0 {
			o.delayed++
		}
		o.delay += survives + restartHours
		if losses == *revivalpolicy.Defaults.MaxRevivals {
			o.red++
			return
		}
	}
}

func simulate(jobs []job, capacity placement.Capacity, lossRate float64) (o outcome) {
	// Two sources, so that every case has the same runs.
	lengths, losses := rand.New(rand.NewPCG(1, 1)), rand.New(rand.NewPCG(1, 2))
	for _, j := range jobs {
		for range runsOfEachJob {
			o.run(losses, j.cores, j.timeout.Hours()*(leastShare+(mostShare-leastShare)*lengths.Float64()), capacity, lossRate)
		}
	}
	return o
}

func TestItAgreesWithTheFormula(t *testing.T) {
	const length, lossRate, runs = 2, 0.2, 200_000
	var o outcome
	random := rand.New(rand.NewPCG(1, 1))
	for range runs {
		o.run(random, 1, length, placement.SpotFirst, lossRate)
	}
	chance := 1 - math.Pow(1-lossRate, length)
	want := spotPrice*chance/-math.Log(1-lossRate) + chance*length
	if got := o.cost / runs; math.Abs(got/want-1) > 0.01 || o.red > 0 {
		t.Errorf("a run costs %.3f, and should cost %.3f; %d turned red", got, want, o.red)
	}
}

func corpusJobs(t *testing.T) (jobs []job) {
	if os.Getenv("BOWSPRIT_CORPUS") == "" || testing.Short() {
		t.Skip("this needs BOWSPRIT_CORPUS; see docs/development.md")
	}
	dir := filepath.Join(os.Getenv("BOWSPRIT_CORPUS"), "kubernetes")
	loaded, err := config.Load(filepath.Join(dir, "config.yaml"), []string{filepath.Join(dir, "jobs")}, nil, "")
	if err != nil {
		t.Fatal(err)
	}
	add := func(base config.JobBase) {
		if base.Spec == nil || base.DecorationConfig == nil {
			return
		}
		j := job{timeout: base.DecorationConfig.Timeout.Get()}
		for _, container := range base.Spec.Containers {
			j.cores += container.Resources.Requests.Cpu().AsApproximateFloat64()
		}
		if j.cores > 0 && j.timeout > 0 {
			jobs = append(jobs, j)
		}
	}
	for _, presubmit := range loaded.AllStaticPresubmits(nil) {
		add(presubmit.JobBase)
	}
	for _, postsubmit := range loaded.AllStaticPostsubmits(nil) {
		add(postsubmit.JobBase)
	}
	for _, periodic := range loaded.Periodics {
		add(periodic.JobBase)
	}
	// Prow lists repos in no fixed order.
	slices.SortFunc(jobs, func(a, b job) int { return cmp.Or(cmp.Compare(a.cores, b.cores), cmp.Compare(a.timeout, b.timeout)) })
	return jobs
}

func TestSpotOnTheCorpus(t *testing.T) {
	jobs := corpusJobs(t)
	t.Logf("%d jobs state a CPU request and a timeout", len(jobs))
	for _, lossRate := range []float64{0.01, 0.05, 0.2} {
		outcomes := map[placement.Capacity]outcome{}
		for _, capacity := range []placement.Capacity{placement.OnDemand, placement.SpotOnly, placement.SpotFirst} {
			o := simulate(jobs, capacity, lossRate)
			outcomes[capacity] = o
			t.Logf("%2.0f%% lost, %-10s costs %3.0f%%; %4.1f%% of runs delayed, and %4.1f min added to the mean run; %d of %d red",
				100*lossRate, capacity, 100*o.cost/o.needed, 100*float64(o.delayed)/float64(o.runs), 60*o.delay/float64(o.runs), o.red, o.runs)
		}
		if first, only := outcomes[placement.SpotFirst], outcomes[placement.SpotOnly]; first.red > 0 || first.delay >= only.delay || only.cost >= first.cost {
			t.Errorf("spot first should pay for less delay and no red job: %+v, against %+v", first, only)
		}
	}
}
