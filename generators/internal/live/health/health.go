// Package health judges jobs by their runs: how they took a move, whether their sizes suit them,
// whether they should block merges, and whether they should run on spot.
package health

import (
	"cmp"
	"fmt"
	"slices"

	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
	"sigs.k8s.io/prow/pkg/config"

	"github.com/bowsprit-ci/bowsprit/generators/internal/check/merging"
	"github.com/bowsprit-ci/bowsprit/generators/internal/check/rules"
	"github.com/bowsprit-ci/bowsprit/generators/internal/edit"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

// Report is also a JSON form that programs depend on.
type Report struct {
	// Runs counts those of the chosen jobs.
	Runs     int        `json:"runs"`
	Moves    []Move     `json:"moves"`
	Sizes    []Size     `json:"sizes"`
	Blocking []Blocking `json:"blocking"`
	Hours    []JobHours `json:"hours"`
	// Capacities is empty, and Savings nil, unless a discount was given.
	Capacities []Capacity `json:"capacities"`
	Savings    *Savings   `json:"savings,omitempty"`
	// Notes say what the data leave out, and Problems which sources failed.
	Notes    []string `json:"notes"`
	Problems []string `json:"problems"`

	sizeEdits, otherEdits []edit.Edit
	inYAML                []*fleet.Job
}

// About is the job of a finding.
type About struct {
	Name string `json:"name"`
	ID   string `json:"id"`
	job  *rules.Job
}

func about(job *rules.Job) About { return About{job.Name, job.ID(), job} }

// gathered is what is known of the jobs.
type gathered struct {
	// Runs has the oldest first.
	Runs []jobRun
	// Usage is nil if it was not read.
	Usage map[podContainer]containerUsage
}

// assess judges the named jobs, or without names all of them.
func assess(checker *rules.Checker, prow *config.Config, request Request, evidence gathered) Report {
	names := request.Jobs
	report := Report{Moves: []Move{}, Sizes: []Size{}, Blocking: []Blocking{}, Hours: []JobHours{}, Capacities: []Capacity{}, Notes: []string{}, Problems: []string{}}
	if request.SpotDiscount > 0 {
		report.Savings = newSavings(request.SpotDiscount, evidence.Runs)
	}
	byJob, strays := attribute(checker.Jobs, evidence.Runs)
	commits := tallyCommits(evidence.Runs)
	jobs := slices.SortedStableFunc(slices.Values(checker.Jobs), func(a, b *rules.Job) int { return cmp.Compare(a.Name, b.Name) })
	unmeasured := 0
	for _, job := range jobs {
		if len(names) > 0 && !slices.ContainsFunc(names, job.IsNamed) {
			continue
		}
		runs := byJob[job]
		report.Runs += len(runs)
		if move, ok := judgeMove(job, runs); ok {
			report.Moves = append(report.Moves, move)
			if move.losesMoreNodes() {
				report.Notes = append(report.Notes, fmt.Sprintf("%s loses its node far more often since its move; it may need on-demand nodes.", job.Name))
			}
		}
		sizes, lacking := judgeSizes(job, runs, evidence.Usage)
		unmeasured += lacking
		raisesMemory := slices.ContainsFunc(sizes, func(s Size) bool { return s.Finding == nearMemoryLimit })
		if kills := unexplainedKills(job, runs); kills > 0 && !raisesMemory {
			report.Notes = append(report.Notes, fmt.Sprintf("%s ran out of memory in %s, and the history does not say under which limit.", job.Name, diag.Count(kills, "run")))
		}
		if len(runs) > 0 {
			report.Hours = append(report.Hours, JobHours{about(job), totalHours(runs)})
		}
		var capacity *Capacity
		if report.Savings != nil {
			capacity = report.Savings.add(job, runs)
		}
		policy := merging.For(prow, job.Repo())
		report.propose(draft{checker: checker, job: job}, sizes, capacity, judgeBlocking(job, policy, runs, commits), policy)
	}
	if slices.ContainsFunc(report.Capacities, func(c Capacity) bool { return c.Obstacle == "" && !c.job.On.UsesCapacity }) {
		report.Notes = append(report.Notes, "The fleet's first capacity has its autoscalers try spot groups first, also for jobs with none; see docs/spot.md.")
	}
	if strays > 0 {
		report.Notes = append(report.Notes, fmt.Sprintf("Left out %s of jobs that are not in this workspace.", diag.Count(strays, "run")))
	}
	if evidence.Usage != nil && unmeasured > 0 {
		report.Notes = append(report.Notes, fmt.Sprintf("Usage is missing, in whole or part, for %s. No size is lowered on such runs.", diag.Count(unmeasured, "run")))
	}
	return report
}

// propose adds one job's proposals, and an edit for those that have no obstacle. Capacity and blocking may be nil.
func (r *Report) propose(accepted draft, sizes []Size, capacity *Capacity, blocking *Blocking, policy merging.Policy) {
	for _, size := range sizes {
		size.Obstacle = accepted.addSize(size)
		r.Sizes = append(r.Sizes, size)
	}
	if capacity != nil {
		capacity.Obstacle = accepted.addCapacity(capacity.Proposed)
		r.Capacities = append(r.Capacities, *capacity)
		if capacity.Obstacle == "" {
			r.Savings.Proposed -= capacity.SavedCoreHours
		}
	}
	if blocking != nil {
		blocking.Obstacle = accepted.addBlocking(*blocking, policy)
		r.Blocking = append(r.Blocking, *blocking)
	}
	switch {
	case len(accepted.sizes) == 0 && accepted.optional == nil && accepted.capacity == nil:
	case accepted.job.YAML != nil:
		r.inYAML = append(r.inYAML, accepted.job.Job)
	case len(accepted.sizes) > 0:
		r.sizeEdits = append(r.sizeEdits, accepted.edit())
	default:
		r.otherEdits = append(r.otherEdits, accepted.edit())
	}
}

var kinds = map[prowv1.ProwJobType]job.Kind{
	prowv1.PresubmitJob: job.Presubmit, prowv1.BatchJob: job.Presubmit, prowv1.PostsubmitJob: job.Postsubmit, prowv1.PeriodicJob: job.Periodic,
}

// attribute gives each run to the job that would make it today.
func attribute(jobs []*rules.Job, runs []jobRun) (byJob map[*rules.Job][]jobRun, strays int) {
	type key struct {
		kind       job.Kind
		repo, name string
	}
	namesakes := map[key][]*rules.Job{}
	for _, job := range jobs {
		k := key{job.Kind, job.Repo(), job.Name}
		namesakes[k] = append(namesakes[k], job)
	}
	byJob = map[*rules.Job][]jobRun{}
	for _, run := range runs {
		candidates := namesakes[key{kinds[run.Type], run.Repo, run.Job}]
		if i := slices.IndexFunc(candidates, func(job *rules.Job) bool { return job.Final.Brancher().ShouldRun(run.Branch) }); i >= 0 {
			byJob[candidates[i]] = append(byJob[candidates[i]], run)
		} else {
			strays++
		}
	}
	return byJob, strays
}
