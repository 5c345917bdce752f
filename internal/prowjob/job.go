// Package prowjob holds a job of any kind in Prow's own types.
package prowjob

import (
	"maps"
	"slices"
	"strings"

	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
	"sigs.k8s.io/prow/pkg/config"
	"sigs.k8s.io/prow/pkg/pjutil"
)

// Kind is a kind of job, named as the section that holds it.
type Kind string

// The kinds.
const (
	Presubmit  Kind = "presubmits"
	Postsubmit Kind = "postsubmits"
	Periodic   Kind = "periodics"
)

// Kinds lists every kind, in the order of a job file.
var Kinds = []Kind{Presubmit, Postsubmit, Periodic}

// Noun names one job of the kind.
func (k Kind) Noun() string { return strings.TrimSuffix(string(k), "s") }

// Job is a job of any kind in Prow's own types. Exactly one of its pointers is set.
type Job struct {
	Repo       string
	Presubmit  *config.Presubmit
	Postsubmit *config.Postsubmit
	Periodic   *config.Periodic
}

// New returns an empty job, to decode into.
func New(kind Kind, repo string) Job {
	switch kind {
	case Presubmit:
		return Job{Repo: repo, Presubmit: &config.Presubmit{}}
	case Postsubmit:
		return Job{Repo: repo, Postsubmit: &config.Postsubmit{}}
	}
	return Job{Periodic: &config.Periodic{}}
}

// Jobs lists a config's jobs by kind, then repo, then as they were read.
func Jobs(c *config.JobConfig) []Job {
	var jobs []Job
	for _, repo := range slices.Sorted(maps.Keys(c.PresubmitsStatic)) {
		for i := range c.PresubmitsStatic[repo] {
			jobs = append(jobs, Job{Repo: repo, Presubmit: &c.PresubmitsStatic[repo][i]})
		}
	}
	for _, repo := range slices.Sorted(maps.Keys(c.PostsubmitsStatic)) {
		for i := range c.PostsubmitsStatic[repo] {
			jobs = append(jobs, Job{Repo: repo, Postsubmit: &c.PostsubmitsStatic[repo][i]})
		}
	}
	for i := range c.Periodics {
		jobs = append(jobs, Job{Periodic: &c.Periodics[i]})
	}
	return jobs
}

func (j Job) parts() (Kind, any, *config.JobBase, config.Brancher, config.Reporter) {
	switch {
	case j.Presubmit != nil:
		return Presubmit, j.Presubmit, &j.Presubmit.JobBase, j.Presubmit.Brancher, j.Presubmit.Reporter
	case j.Postsubmit != nil:
		return Postsubmit, j.Postsubmit, &j.Postsubmit.JobBase, j.Postsubmit.Brancher, j.Postsubmit.Reporter
	}
	return Periodic, j.Periodic, &j.Periodic.JobBase, config.Brancher{}, config.Reporter{}
}

// Kind says which pointer is set.
func (j Job) Kind() Kind { kind, _, _, _, _ := j.parts(); return kind }

// Value returns the pointer that is set, for encoders and decoders.
func (j Job) Value() any { _, value, _, _, _ := j.parts(); return value }

// Base returns what all kinds have.
func (j Job) Base() *config.JobBase { _, _, base, _, _ := j.parts(); return base }

// Run returns the ProwJob that Prow would make of a finalized job, for no particular commit.
func (j Job) Run() prowapi.ProwJob {
	var refs prowapi.Refs
	refs.Org, refs.Repo, _ = strings.Cut(j.Repo, "/")
	var spec prowapi.ProwJobSpec
	switch {
	case j.Presubmit != nil:
		refs.Pulls = []prowapi.Pull{{Number: 1}}
		spec = pjutil.PresubmitSpec(*j.Presubmit, refs)
	case j.Postsubmit != nil:
		spec = pjutil.PostsubmitSpec(*j.Postsubmit, refs)
	default:
		spec = pjutil.PeriodicSpec(*j.Periodic)
	}
	return pjutil.NewProwJob(spec, j.Base().Labels, j.Base().Annotations)
}

// Brancher returns the branches; a periodic has none.
func (j Job) Brancher() config.Brancher { _, _, _, brancher, _ := j.parts(); return brancher }

// Context returns the status context; a periodic has none.
func (j Job) Context() string { _, _, _, _, reporter := j.parts(); return reporter.Context }

// Target returns the repo that it tests, which for a periodic is the first that it clones, or "".
func (j Job) Target() string {
	if refs := j.Base().ExtraRefs; j.Repo == "" && len(refs) > 0 {
		return refs[0].OrgRepoString()
	}
	return j.Repo
}
