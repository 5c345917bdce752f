// Package edit changes jobs in a workspace's CUE, keeping comments and layout, and proves
// that nothing else changes.
package edit

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/generators/internal/workspace"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Change is a set of edits to make as one.
type Change struct {
	// Edits has at most one for a job.
	Edits []Edit
	// Renames gives jobs new keys.
	Renames  map[*fleet.Job]string
	Copies   []Copy
	Removals []*fleet.Job
	// IsRetired picks the strings that name what the Removals were for, such as a branch. An item of a loop's
	// list that holds one is dropped, if that takes away nothing but Removals. It may be nil.
	IsRetired func(string) bool
	// Image returns the image to use in place of one, wherever the CUE in jobs/ or prow/ names it.
	Image func(string) string
	// MayBreakRules turns the refusal of a newly broken rule into a warning.
	MayBreakRules bool
}

// Edit lays fields over a job. Their comments are written with them.
type Edit struct {
	Job    *fleet.Job
	Fields *tree.Node
}

// Result says what Make did.
type Result struct {
	// Files were written or removed.
	Files []string
	// Excused counts new lines in the baseline.
	Excused int
	// Warnings are the rules that the change makes a job or repo break.
	Warnings diag.List
	// Fleet is as the change leaves it.
	Fleet *fleet.Fleet
}

// Make makes the whole change, or nothing. It proves that no job or preset changes in any other way,
// refuses to break a rule, and carries the baseline along. The caller holds the workspace's lock.
func Make(root string, built *workspace.Built, change Change) (Result, error) {
	d, intended := NewDraft(root), change.intents(built.Fleet)
	if err := d.draft(built.Fleet, change, intended); err != nil {
		return Result{}, err
	}
	d.settle()
	edited := built
	if len(d.settled) > 0 {
		var err error
		if edited, err = d.build(); err != nil {
			return Result{}, err
		}
	}
	intended.replaceImages(change.Image)
	if findings := intended.proveImages(built.Fleet, edited.Fleet, change.Image); findings != nil {
		return Result{}, findings
	}
	follows := d.imageReplacer()
	findings := slices.Concat(provePresets(built.Fleet, edited.Fleet, follows), intended.prove(edited.Fleet, follows))
	if len(findings) > 0 {
		return Result{}, append(findings, d.links.explain(d.settled)...)
	}
	if len(d.settled) == 0 {
		return Result{Fleet: built.Fleet}, nil
	}
	result, err := d.keepRules(built, edited, intended, change.MayBreakRules)
	if err != nil {
		return Result{}, err
	}
	failures, err := newFailures(built, edited)
	if err != nil {
		return Result{}, err
	}
	result.Warnings = append(result.Warnings, failures...)
	result.Fleet = edited.Fleet
	result.Files, err = d.Write()
	return result, err
}

// refusals are the jobs whose text cannot be changed.
type refusals struct{ diag.List }

// note ignores a nil error.
func (r *refusals) note(job *fleet.Job, err error) {
	if err != nil {
		r.About(diag.Job(job.Name)).Errorf(job.Pos, "", "this cannot be edited safely: %v; change it by hand", err)
	}
}

func (d *Draft) draft(model *fleet.Fleet, change Change, intended intents) error {
	var refused refusals
	remaining := change.remaining(model)
	// First, since it tries its changes out, and others would blur the outcome.
	stillMade, err := d.shortenLoops(change, remaining)
	if err != nil {
		return err
	}
	for _, j := range stillMade {
		refused.note(j, d.RemoveJob(j))
	}
	for _, edit := range change.Edits {
		if _, renamed := change.Renames[edit.Job]; !renamed {
			refused.note(edit.Job, d.Restate(edit.Job, intended[identify(edit.Job)].want))
		}
	}
	images := d.imageNames(model)
	if err := d.placeJobs(change, intended, images, &refused); err != nil {
		return err
	}
	if refused.List != nil {
		return refused.List
	}
	if err := d.RemoveTemplatesOf(change.Removals, remaining); err != nil {
		return err
	}
	if change.Image != nil {
		for _, dir := range foldersWithImages(model) {
			if err := d.ReplaceImages(dir, change.Image); err != nil {
				return err
			}
		}
	}
	return images.removeIdle(change.Removals, remaining)
}

// remaining returns the jobs that stay, and those that are copied.
func (change Change) remaining(model *fleet.Fleet) []*fleet.Job {
	jobs := sets.New(model.Jobs...).Delete(change.Removals...)
	for _, c := range change.Copies {
		jobs.Insert(c.Of)
	}
	return jobs.UnsortedList()
}

// intents lays the change over the fleet's jobs.
func (change Change) intents(fleet *fleet.Fleet) intents {
	all := intents{}
	for _, job := range fleet.Jobs {
		all[identify(job)] = intent{origin: job, want: job.Stated()}
	}
	for _, edit := range change.Edits {
		id := identify(edit.Job)
		all[id] = intent{edit.Job, job.Merge(all[id].want, edit.Fields), true}
	}
	// One job may take the key that another gives up.
	renamed := intents{}
	for job, key := range change.Renames {
		renamed[identify(job).as(key)] = all[identify(job)]
		delete(all, identify(job))
	}
	maps.Copy(all, renamed)
	for _, job := range change.Removals {
		delete(all, identify(job))
	}
	for _, c := range change.Copies {
		all[identify(c.Of).as(c.Key)] = intent{c.Of, c.Fields, true}
	}
	return all
}
