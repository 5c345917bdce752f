package edit

import (
	"cmp"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/load"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// shortenLoops removes jobs as a person would, by dropping an item from the list that their loop goes over.
// Only CUE can tell what else a list feeds, so each drop is tried out. It returns the removals that are still to do.
func (d *Draft) shortenLoops(change Change, remaining []*fleet.Job) ([]*fleet.Job, error) {
	if change.IsRetired == nil {
		return change.Removals, nil
	}
	items, err := d.itemsBehind(change.Removals, change.IsRetired)
	if err != nil || len(items) == 0 {
		return change.Removals, err
	}
	before, _, err := load.Workspace(d.Source())
	if err != nil {
		return nil, err
	}
	t := &trial{draft: d, before: before.Packages, removals: change.Removals, needed: sets.New[identity]()}
	for _, j := range remaining {
		t.needed.Insert(identify(j))
		for _, name := range j.Extends() {
			for dir := range paths.Upwards(j.Scope.Dir) {
				t.needed.Insert(identity{dir, templatesSection, name})
			}
		}
	}
	if err := t.dropMost(items); err != nil {
		return nil, err
	}
	for _, item := range t.dropped {
		item.in.cut(item.Node)
	}
	for id := range t.gone {
		if id.kind == templatesSection {
			continue
		}
		if err := cmp.Or(d.removeAt(id.folder, string(id.kind), id.key), d.removeAt(id.folder, "overrides", string(id.kind), id.key)); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(slices.Clone(change.Removals), func(j *fleet.Job) bool { return t.gone.Has(identify(j)) }), nil
}

// templatesSection lets a template have an identity as a job does.
const templatesSection job.Kind = "templates"

type trial struct {
	draft    *Draft
	before   load.Packages
	removals []*fleet.Job
	// needed are the jobs and templates that must stay as they are.
	needed sets.Set[identity]
	// dropped are the items that have passed, and gone is what the workspace then lacks.
	dropped []loopItem
	gone    sets.Set[identity]
}

// dropMost halves the items until they pass, since each try evaluates the workspace.
func (t *trial) dropMost(items []loopItem) error {
	all := slices.Concat(t.dropped, items)
	source, err := t.without(all)
	if err != nil {
		return err
	}
	after, findings, err := load.Workspace(source)
	if err != nil {
		return err
	}
	if gone, harmless := t.compare(after.Packages); harmless && findings.Errors() == 0 {
		t.dropped, t.gone = all, gone
		return nil
	}
	if len(items) == 1 {
		return nil
	}
	if err := t.dropMost(items[:len(items)/2]); err != nil {
		return err
	}
	return t.dropMost(items[len(items)/2:])
}

// without returns the workspace less the items, and less the plain text of the removals, which would keep a job alive.
func (t *trial) without(items []loopItem) (load.Source, error) {
	forks := map[*source]*source{}
	forkOf := func(s *source) *source {
		if forks[s] == nil {
			forks[s] = s.fork()
		}
		return forks[s]
	}
	for _, item := range items {
		forkOf(item.in).cut(item.Node)
	}
	for _, j := range t.removals {
		pieces, err := t.draft.piecesAt(j.Scope.Dir, keysOf(j)...)
		if err != nil {
			return load.Source{}, err
		}
		for _, p := range pieces {
			forkOf(p.in).remove(p.Field)
		}
	}
	overlay := maps.Clone(t.draft.settled)
	for _, fork := range forks {
		overlay[fork.syntax.Filename] = fork.result()
	}
	return load.Source{Root: t.draft.root, Overlay: overlay}, nil
}

// compare finds a change harmless if it touches only jobs and templates that are not needed.
func (t *trial) compare(after load.Packages) (gone sets.Set[identity], harmless bool) {
	gone = sets.New[identity]()
	for dir, was := range t.before {
		settingsWere, settingsAre := was.Without(), cmp.Or(after[dir], tree.NewMap("")).Without()
		for _, section := range append(slices.Clone(job.Kinds), templatesSection) {
			settingsWere.Delete(string(section))
			settingsAre.Delete(string(section))
			now := map[string]*tree.Node{}
			for _, n := range after[dir].Get(string(section)).Each() {
				now[n.Key] = n
			}
			for _, n := range was.Get(string(section)).Each() {
				id := identity{dir, section, n.Key}
				if t.needed.Has(id) && !job.Same(n, now[n.Key]) {
					return nil, false
				}
				if now[n.Key] == nil {
					gone.Insert(id)
				}
				delete(now, n.Key)
			}
			if len(now) > 0 {
				return nil, false
			}
		}
		if !tree.Equal(settingsWere, settingsAre) {
			return nil, false
		}
	}
	return gone, true
}
