package importer

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"sigs.k8s.io/prow/pkg/config"

	"github.com/bowsprit-ci/bowsprit/generators/internal/check/prowloader"
	"github.com/bowsprit-ci/bowsprit/generators/internal/edit/importer/compose"
	"github.com/bowsprit-ci/bowsprit/generators/internal/edit/importer/record"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/internal/base/parallel"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// workspaceItem has either a job or a preset.
type workspaceItem struct {
	item
	job    *fleet.Job
	preset *fleet.Preset
}

func (w *workspaceItem) dir() string {
	if w.job != nil {
		return w.job.Scope.Dir
	}
	return w.preset.Dir
}

func (w *workspaceItem) isYAML() bool { return path.Ext(w.fields.Pos.File) != ".cue" }

// comparableFields are a job's without those that Prow's YAML has no place for.
func comparableFields(j *fleet.Job) *tree.Node {
	fields := j.Stated().Without(append([]string{"repo"}, job.OwnFields...)...)
	if fields.Get("size").Is(tree.String) {
		fields.Set(j.Written.Get("size"))
	}
	fields.Pos = j.Pos
	return fields
}

func localJobID(j *fleet.Job) record.ID {
	return record.ID{Section: string(j.Kind), Repo: j.Repo(), Name: j.Name}
}

func itemsOf(model *fleet.Fleet) []*workspaceItem {
	items, _ := parallel.Map(model.Jobs, func(j *fleet.Job) (*workspaceItem, error) {
		return &workspaceItem{item: newItem(localJobID(j), comparableFields(j)), job: j}, nil
	})
	return append(items, presetsOf(model)...)
}

func presetsOf(model *fleet.Fleet) (items []*workspaceItem) {
	for _, p := range model.Presets {
		labels := map[string]string{}
		for _, label := range p.ProwForm.Get("labels").Each() {
			labels[label.Key] = label.Text
		}
		items = append(items, &workspaceItem{item: newItem(presetID(labels), p.Own.Without("labels", "order")), preset: p})
	}
	return items
}

// match is one job or preset in the record, the source and the workspace. Any of the three may be nil.
type match struct {
	base   *record.Entry
	theirs *sourceItem
	ours   *workspaceItem
	// baseFile is the source file that had it at the last import.
	baseFile string

	// want is what the workspace is to have, or nil.
	want *tree.Node
	// next is the base to record, or nil.
	next record.Fingerprint
	// rewrite means that its text goes, and that it is written afresh if it is wanted.
	rewrite bool
}

// known is what the match is looked for by.
func (m *match) known() item {
	switch {
	case m.base != nil:
		return item{id: m.base.ID, print: m.base.Base}
	case m.theirs != nil:
		return m.theirs.item
	}
	return m.ours.item
}

func (i item) asItem() item { return i }

// pool is the items of one side that are not yet matched.
type pool[T interface{ asItem() item }] map[record.ID][]T

func poolOf[T interface{ asItem() item }](items []T) pool[T] {
	p := pool[T]{}
	for _, candidate := range items {
		p[candidate.asItem().id] = append(p[candidate.asItem().id], candidate)
	}
	return p
}

// take removes and returns the most similar item that has the ID and fits, or nil.
func (p pool[T]) take(like item, fits func(T) bool) (found T) {
	best, bestLikeness := -1, -1.0
	for i, candidate := range p[like.id] {
		if !fits(candidate) {
			continue
		}
		if likeness := like.print.Likeness(candidate.asItem().print); likeness > bestLikeness {
			best, bestLikeness = i, likeness
		}
	}
	if best >= 0 {
		found = p[like.id][best]
		p[like.id] = slices.Delete(p[like.id], best, best+1)
	}
	return found
}

func sameBranches(a, b item) bool {
	return a.print.Agrees(b.print, "branches") && a.print.Agrees(b.print, "skip_branches")
}

// clashes reports whether Prow would refuse to have both. Presets without labels clash with nothing, so they must be the same.
func clashes(a, b item) bool {
	if a.isPreset() {
		return a.id.Name != "" || a.print.Agrees(b.print)
	}
	return prowloader.Intersects(brancherOf(a.fields), brancherOf(b.fields))
}

func brancherOf(fields *tree.Node) (brancher config.Brancher) {
	for _, branch := range fields.Get("branches").Each() {
		brancher.Branches = append(brancher.Branches, job.BranchRegexp(branch))
	}
	for _, branch := range fields.Get("skip_branches").Each() {
		brancher.SkipBranches = append(brancher.SkipBranches, job.BranchRegexp(branch))
	}
	return brancher
}

// recorded returns a match for each entry of the record.
func (im *importer) recorded() (matches []*match) {
	for _, file := range slices.Sorted(maps.Keys(im.record.Entries)) {
		for _, entry := range im.record.Entries[file] {
			matches = append(matches, &match{base: entry, baseFile: file})
		}
	}
	return matches
}

// followSource finds out where the files of earlier imports are now.
func (im *importer) followSource() {
	var moves []record.Move
	unmatched := poolOf(slices.DeleteFunc(im.sourceItems(), func(theirs *sourceItem) bool { return theirs.source.inPlace }))
	for _, m := range im.recorded() {
		if theirs := unmatched.take(m.known(), func(theirs *sourceItem) bool { return sameBranches(m.known(), theirs.item) }); theirs != nil {
			moves = append(moves, record.Move{From: m.baseFile, To: theirs.source.key})
		}
	}
	isThere := func(key string) bool { return exists(filepath.Join(im.root, key)) }
	// If no job has kept its name, an update has only the names of the files that are gone to go by.
	if moves == nil && im.Update {
		for file := range im.record.Entries {
			for _, s := range im.sources {
				if path.Base(file) == path.Base(s.key) && !s.inPlace && !isThere(file) {
					moves = append(moves, record.Move{From: file, To: s.key})
				}
			}
		}
	}
	im.result.Moves = im.record.Follow(moves, im.keyOf(cmp.Or(im.Jobs, im.Config)), isThere)
}

// covers reports whether this import would have read the source file, if it were still there.
func (im *importer) covers(key string) bool {
	return im.Jobs != "" && record.Within(key, im.keyOf(im.Jobs)) || im.Config != "" && key == im.keyOf(im.Config)
}

// pairWithSource adds a match for each of theirs that is new, and drops the entries that are no concern of this import.
func (im *importer) pairWithSource(matches []*match, items []*sourceItem) []*match {
	unmatched := poolOf(items)
	for _, m := range matches {
		m.theirs = unmatched.take(m.known(), func(theirs *sourceItem) bool {
			isUnlabelled := theirs.isPreset() && theirs.id.Name == ""
			return sameBranches(m.known(), theirs.item) && (!isUnlabelled || im.covers(m.baseFile))
		})
	}
	matches = slices.DeleteFunc(matches, func(m *match) bool { return m.theirs == nil && !im.covers(m.baseFile) })
	byTheirs := map[*sourceItem]*match{}
	var removed []*match
	for _, m := range matches {
		if m.theirs == nil {
			// In another file, or beside more of that name, a namesake with other branches is the copy for another release.
			m.theirs = unmatched.take(m.known(), func(theirs *sourceItem) bool { return theirs.source.key == m.baseFile && !theirs.isOneOfReleases() })
		}
		if byTheirs[m.theirs] = m; m.theirs == nil {
			removed = append(removed, m)
		}
	}
	var inOrder []*match
	for _, theirs := range items {
		inOrder = append(inOrder, cmp.Or(byTheirs[theirs], &match{theirs: theirs}))
	}
	return append(inOrder, removed...)
}

func (t *sourceItem) isOneOfReleases() bool {
	return compose.IsRelease(compose.BranchHint(t.fields)) && slices.ContainsFunc(t.source.items, func(other *sourceItem) bool { return other != t && other.id == t.id })
}

// pairWithWorkspace returns the workspace's items that are in no match.
func pairWithWorkspace(matches []*match, items []*workspaceItem) pool[*workspaceItem] {
	unmatched := poolOf(items)
	for _, fits := range []func(*match, *workspaceItem) bool{
		func(m *match, ours *workspaceItem) bool { return m.known().print.Agrees(ours.print) },
		func(m *match, ours *workspaceItem) bool { return m.base != nil && sameBranches(m.known(), ours.item) },
		func(m *match, ours *workspaceItem) bool { return m.theirs != nil && clashes(m.theirs.item, ours.item) },
		// Its branches were edited, as from a pattern to a name.
		func(m *match, ours *workspaceItem) bool {
			return m.base != nil && m.theirs != nil && compose.BranchHint(ours.fields) == compose.BranchHint(m.theirs.fields)
		},
		func(m *match, ours *workspaceItem) bool { return m.base != nil && len(unmatched[ours.id]) == 1 },
	} {
		for _, m := range matches {
			if m.ours == nil {
				m.ours = unmatched.take(m.known(), func(ours *workspaceItem) bool { return fits(m, ours) })
			}
		}
	}
	return unmatched
}

// A job that the source dropped is taken for renamed if a new one agrees with it in this share of their fields.
const likenessOfRenamed = 0.6

// followRenames joins a job that the source dropped to a new one like it, so that what was edited here goes along.
// For a job without edits that would come to the same as removing one and adding the other.
func followRenames(matches []*match) []*match {
	added := slices.DeleteFunc(slices.Clone(matches), func(m *match) bool { return m.base != nil || m.ours != nil })
	for _, old := range matches {
		if old.theirs != nil || old.base == nil || old.ours == nil || !old.hasOwnEdits() && len(ownFieldsOf(old.ours)) == 0 {
			continue
		}
		var best *match
		bestLikeness := likenessOfRenamed
		for _, m := range added {
			if m.base != nil || m.theirs.id.Section != old.base.Section || m.theirs.id.Repo != old.base.Repo {
				continue
			}
			// The job for another release is not the same job.
			if !sameBranches(old.known(), m.theirs.item) || !old.base.Base.Agrees(m.theirs.print, "extra_refs") {
				continue
			}
			likeness := old.base.Base.Likeness(m.theirs.print)
			if m.theirs.source.key == old.baseFile {
				likeness += 0.01
			}
			if likeness > bestLikeness {
				best, bestLikeness = m, likeness
			}
		}
		if best != nil {
			best.base, best.baseFile, best.ours = old.base, old.baseFile, old.ours
			*old = match{}
		}
	}
	return slices.DeleteFunc(matches, func(m *match) bool { return m.theirs == nil && m.ours == nil && m.base == nil })
}

// hasOwnEdits is false for a job that changed only with its defaults, its templates or an image bump.
func (m *match) hasOwnEdits() bool {
	if m.ours.preset != nil {
		return !m.base.Base.Agrees(m.ours.print)
	}
	return slices.ContainsFunc(slices.Concat(m.ours.job.Own.Keys(), m.ours.job.Override.Keys()), func(key string) bool {
		return key != "image" && !m.base.Base.Agrees(m.ours.print, key)
	})
}

// ownFieldsOf returns what a job sets that its YAML could not.
func ownFieldsOf(ours *workspaceItem) (fields []*tree.Node) {
	if ours == nil || ours.job == nil {
		return nil
	}
	own := job.Merge(ours.job.Own, ours.job.Override)
	return slices.DeleteFunc(own.Without().Children, func(field *tree.Node) bool { return !slices.Contains(job.OwnFields, field.Key) })
}
