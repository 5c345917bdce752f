// Package jobdiff finds the jobs that a change reaches, as Prow loads them, and what each gains.
package jobdiff

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"sigs.k8s.io/prow/pkg/config"

	"github.com/bowsprit-ci/bowsprit/internal/base/parallel"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
	"github.com/bowsprit-ci/bowsprit/internal/base/treediff"
	"github.com/bowsprit-ci/bowsprit/internal/prowjob"
)

// Side is the jobs on one side of a change.
type Side struct {
	Prow *config.Config
	Jobs []prowjob.Job
	// Waivers are each job's waive field, which Prow never sees. They are nil where only generated/ could be read.
	Waivers map[*config.JobBase]*tree.Node
}

// SideOf takes what Prow has loaded, and changes its jobs' skip_branches.
func SideOf(loaded *config.Config) Side {
	side := Side{Prow: loaded, Jobs: prowjob.Jobs(&loaded.JobConfig)}
	dropSiblingSkips(side.Jobs)
	return side
}

// Pair is a job on both sides of a change, or on one.
type Pair struct {
	Before, After *prowjob.Job
	// Shared means that other jobs have its name, on other branches.
	Shared  bool
	Changes []treediff.Change
	// Fields are those of a new job, and Given are those that Prow gives any job in its place.
	Fields, Given *tree.Node
	// Gains say which secrets and privileges are new to it, and Limits which memory limits are new or lower.
	Gains, Limits []string
	// Waived and Waives are its waivers before and after.
	Waived, Waives *tree.Node
}

// Either returns the job after the change, or before it if it is removed.
func (p *Pair) Either() *prowjob.Job { return cmp.Or(p.After, p.Before) }

// IsUnchanged reports whether the job is on both sides, and the same.
func (p *Pair) IsUnchanged() bool {
	return p.Before != nil && p.After != nil && len(p.Changes) == 0 && !p.IsRenamed()
}

// IsRenamed reports whether the two sides have different names.
func (p *Pair) IsRenamed() bool {
	return p.Before != nil && p.After != nil && p.Before.Base().Name != p.After.Base().Name
}

// AsNew returns a job as if nothing had been in its place, so that all that it holds is a gain.
func AsNew(prow *config.Config, job *prowjob.Job) (*Pair, error) {
	p := &Pair{After: job}
	return p, p.compare(prow)
}

// Compare returns every job, changed or not, by kind, repo and name.
func Compare(before, after Side) ([]*Pair, error) {
	type name struct {
		kind      int
		repo, job string
	}
	type sides [2][]*prowjob.Job
	byName := map[name]sides{}
	for side, s := range []Side{before, after} {
		for i, j := range s.Jobs {
			key := name{slices.Index(prowjob.Kinds, j.Kind()), j.Repo, j.Base().Name}
			both := byName[key]
			both[side] = append(both[side], &s.Jobs[i])
			byName[key] = both
		}
	}
	var pairs []*Pair
	for _, key := range slices.SortedFunc(maps.Keys(byName), func(a, b name) int {
		return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.repo, b.repo), cmp.Compare(a.job, b.job))
	}) {
		pairs = append(pairs, pairUp(byName[key][0], byName[key][1])...)
	}
	pairs, err := joinRenames(pairs)
	if err != nil {
		return nil, err
	}
	return parallel.Map(pairs, func(p *Pair) (*Pair, error) {
		p.findWaivers(before, after)
		return p, p.compare(after.Prow)
	})
}

// findWaivers leaves both out if those at the base are unknown.
func (p *Pair) findWaivers(before, after Side) {
	if before.Waivers == nil || p.After == nil {
		return
	}
	p.Waives = after.Waivers[p.After.Base()]
	if p.Before != nil {
		p.Waived = before.Waivers[p.Before.Base()]
	}
}

// SameBranches compares the expressions as text.
func SameBranches(a, b config.Brancher) bool {
	return slices.Equal(a.Branches, b.Branches) && slices.Equal(a.SkipBranches, b.SkipBranches)
}

// pairUp matches jobs of one name by their branches. One release's job is not taken for another's.
func pairUp(before, after []*prowjob.Job) (pairs []*Pair) {
	shared := len(before) > 1 || len(after) > 1
	for _, j := range after {
		pairs = append(pairs, &Pair{After: j, Shared: shared})
	}
	for _, matches := range []func(a, b config.Brancher) bool{SameBranches, config.Brancher.Intersects} {
		for _, p := range pairs {
			i := slices.IndexFunc(before, func(j *prowjob.Job) bool { return !shared || matches(j.Brancher(), p.After.Brancher()) })
			if p.Before == nil && i >= 0 {
				p.Before = before[i]
				before = slices.Delete(before, i, i+1)
			}
		}
	}
	for _, j := range before {
		pairs = append(pairs, &Pair{Before: j, Shared: shared})
	}
	return pairs
}

func (p *Pair) compare(prow *config.Config) error {
	if p.After == nil {
		return nil
	}
	if p.Before == nil {
		fields, err := fieldsOf(p.After)
		given, defaultsErr := defaultFields(prow, p.After)
		if err := errors.Join(err, defaultsErr); err != nil {
			return err
		}
		fields.Set(p.Waives)
		p.Fields, p.Given = fields, given
		return p.judgePod(given, fields)
	}
	// Most jobs do not change, and this is much cheaper than their trees.
	oldJSON, oldErr := json.Marshal(p.Before.Value())
	newJSON, newErr := json.Marshal(p.After.Value())
	if err := errors.Join(oldErr, newErr); err != nil {
		return err
	}
	if bytes.Equal(oldJSON, newJSON) && silenced(p.Before) == silenced(p.After) && tree.Equal(p.Waived, p.Waives) {
		return nil
	}
	oldFields, oldErr := fieldsOf(p.Before)
	newFields, newErr := fieldsOf(p.After)
	if err := errors.Join(oldErr, newErr); err != nil {
		return err
	}
	oldFields.Set(p.Waived)
	newFields.Set(p.Waives)
	p.Changes = treediff.Compare(oldFields.Without("name"), newFields.Without("name"))
	if !slices.ContainsFunc(p.Changes, mayAffectPowers) {
		return nil
	}
	return p.judgePod(oldFields, newFields)
}

func fieldsOf(j *prowjob.Job) (*tree.Node, error) {
	fields, err := tree.FromGo(j.Value())
	if err == nil && silenced(j) {
		fields.Get("reporter_config", "slack").Set(tree.NewList("job_states_to_report"))
	}
	return fields, err
}

// silenced finds the empty list that turns Slack off for a job, which Prow's JSON leaves out.
func silenced(j *prowjob.Job) bool {
	reporter := j.Base().ReporterConfig
	if reporter == nil || reporter.Slack == nil {
		return false
	}
	states := reporter.Slack.JobStatesToReport
	return states != nil && len(states) == 0
}

// defaultFields are what Prow would give any job in this one's place, and so no gain for a new job.
func defaultFields(prow *config.Config, j *prowjob.Job) (*tree.Node, error) {
	return tree.FromGo(config.UtilityConfig{DecorationConfig: prow.Plank.GuessDefaultDecorationConfig(j.Target(), j.Base().Cluster)})
}

// dropSiblingSkips leaves out the skip_branches that are there only for Prow's comparison of siblings.
func dropSiblingSkips(jobs []prowjob.Job) {
	added := map[[2]string]bool{}
	for _, j := range jobs {
		for _, branch := range j.Brancher().Branches {
			if skip := prowjob.SiblingSkip(branch); skip != "" {
				added[[2]string{j.Repo, skip}] = true
			}
		}
	}
	for _, j := range jobs {
		isAdded := func(skip string) bool { return added[[2]string{j.Repo, skip}] }
		if j.Presubmit != nil {
			j.Presubmit.SkipBranches = slices.DeleteFunc(j.Presubmit.SkipBranches, isAdded)
		} else if j.Postsubmit != nil {
			j.Postsubmit.SkipBranches = slices.DeleteFunc(j.Postsubmit.SkipBranches, isAdded)
		}
	}
}
