package edit

import (
	"cmp"
	"errors"
	"path"
	"slices"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

var errYAML = errors.New("it is in a YAML file, which edits never rewrite")

func keysOf(j *fleet.Job) []string { return []string{string(j.Kind), j.Own.Key} }

func overrideKeysOf(j *fleet.Job) []string { return append([]string{"overrides"}, keysOf(j)...) }

// Restate gives a job the fields in want, which is in the form of fleet.Job.Stated. It changes the job's own
// struct if it can. A job that shares its text with others, as in a comprehension, gets an override.
func (d *Draft) Restate(j *fleet.Job, want *tree.Node) error { return d.restateAs(j, j.Own.Key, want) }

// restateAs takes the key that the job is about to have, for a new override.
func (d *Draft) restateAs(j *fleet.Job, key string, want *tree.Node) error {
	if j.YAML != nil {
		return errYAML
	}
	if j.Override == nil {
		err := d.Assign(j.Scope.Dir, keysOf(j), j.Own, ownFields(j, want))
		if !errors.Is(err, ErrComputed) {
			return err
		}
	}
	override := restated(cmp.Or(j.Override, tree.NewMap(j.Own.Key)), j.BelowOverride(), want)
	if len(override.Children) == 0 {
		override = nil
	}
	return d.override(j, override.As(key))
}

// ownFields goes on stating a plain value that the job could now inherit, since other CUE may refer to it.
func ownFields(j *fleet.Job, want *tree.Node) *tree.Node {
	inherited := j.Inherited()
	least := restated(j.Own, inherited, want)
	fuller := least.Without()
	for _, field := range j.Own.Children {
		if wanted := want.Get(field.Key); least.Get(field.Key) == nil && field.Is(tree.String) && wanted.Is(tree.String) {
			fuller.Set(wanted)
		}
	}
	if job.Same(job.Merge(inherited, fuller.Without("extends")), want) {
		return fuller
	}
	return least
}

// restated returns the layer that gives want when it lies over below. It keeps the fields that need no change as they are.
func restated(layer, below, want *tree.Node) *tree.Node {
	least := job.InReadingOrder(job.Delta(want, below).As("")).As(layer.Key)
	least.Comments = nil
	stated := job.Merge(below, layer.Without("extends"))
	gentlest := least.Without()
	for _, key := range slices.Concat(layer.Keys(), least.Keys()) {
		if now := stated.Get(key); job.Same(now, want.Get(key)) && (now != nil || below.Get(key) != nil) {
			gentlest.Delete(key)
			gentlest.Set(layer.Get(key))
		}
	}
	if job.Same(job.Merge(below, gentlest), want) {
		least = gentlest
	}
	least.Set(layer.Get("extends"))
	return least
}

func (d *Draft) override(j *fleet.Job, override *tree.Node) error {
	switch {
	case j.Override != nil:
		return d.Assign(j.Scope.Dir, overrideKeysOf(j), j.Override, override)
	case override == nil:
		return nil
	}
	return d.Append(fileFor(j), tree.NewMap("overrides", tree.NewMap(string(j.Kind), override)))
}

// fileFor is the job's file, unless a folder above makes the job.
func fileFor(j *fleet.Job) string {
	if path.Dir(j.Pos.File) != j.Scope.Dir {
		return path.Join(j.Scope.Dir, "overrides.cue")
	}
	return j.Pos.File
}

// RemoveJob removes a job's text. A job that a comprehension makes is overridden with null.
func (d *Draft) RemoveJob(j *fleet.Job) error {
	if j.YAML != nil {
		return errYAML
	}
	computed, err := d.isComputed(j)
	if err := cmp.Or(err, d.removeAt(j.Scope.Dir, keysOf(j)...)); err != nil {
		return err
	}
	if computed {
		return d.override(j, &tree.Node{Kind: tree.Null, Key: j.Own.Key})
	}
	return d.override(j, nil)
}

// RemoveTemplatesOf removes the templates that jobs extended, and that none of the remaining jobs does.
func (d *Draft) RemoveTemplatesOf(removed, remaining []*fleet.Job) error {
	idle := map[diag.Pos]*tree.Node{}
	for _, j := range removed {
		// The comprehension that made it still names its templates.
		if computed, err := d.isComputed(j); err != nil {
			return err
		} else if computed {
			continue
		}
		for _, name := range j.Extends() {
			idle[j.Scope.Templates[name].Pos] = j.Scope.Templates[name]
		}
	}
	for _, j := range remaining {
		for _, name := range j.Extends() {
			delete(idle, j.Scope.Templates[name].Pos)
		}
	}
	for at, template := range idle {
		// One that is computed, or serves a whole org or the fleet, is left for check to report.
		if err := d.removeAt(path.Dir(at.File), "templates", template.Key); err != nil {
			return err
		}
	}
	return nil
}
