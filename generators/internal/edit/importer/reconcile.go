package importer

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/edit/importer/compose"
	"github.com/bowsprit-ci/bowsprit/generators/internal/edit/importer/record"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/load"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/yamlsource"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// reconcile decides what becomes of each file, job and preset.
func (im *importer) reconcile() error {
	for _, s := range im.sources {
		s.inPlace = paths.Within(s.key, paths.Jobs) && yamlsource.IsYAML(path.Ext(s.key))
	}
	im.sources = slices.DeleteFunc(im.sources, func(s *source) bool {
		return s.inPlace && (len(s.items) == 0 || load.Declines(im.model.ScopeOf(path.Dir(s.key)).YAML, path.Base(s.key)))
	})
	legacy, err := im.legacyImports()
	if err != nil {
		return err
	}
	im.followSource()
	im.chooseLayout(len(legacy) > 0)
	if im.findings.Errors() > 0 {
		return nil
	}
	ours := itemsOf(im.model)
	replaced, err := im.reconcileCopies(ours)
	if err != nil {
		return err
	}
	// What is in a file that stays YAML is that file's matter.
	ours = slices.DeleteFunc(ours, func(w *workspaceItem) bool { return replaced[w.fields.Pos.File] })
	theirs := slices.DeleteFunc(im.sourceItems(), func(t *sourceItem) bool { return t.source.copy != nil })
	recorded := slices.DeleteFunc(im.recorded(), func(m *match) bool { return im.record.Copies[m.baseFile].To != "" })
	if slices.ContainsFunc(im.sources, func(s *source) bool { return s.inPlace }) {
		recorded = nil
	}
	im.matches = im.pairWithSource(recorded, theirs)
	legacy.supplyBases(im.matches)
	unmatched := pairWithWorkspace(im.matches, ours)
	im.matches = append(im.matches, legacy.dropped(im, unmatched)...)
	if im.Update {
		im.matches = followRenames(im.matches)
	}
	for _, m := range im.matches {
		im.resolve(m)
	}
	im.orderPresets()
	return nil
}

// resolve decides one match. A plain import only adds, and counts the rest as stale.
func (im *importer) resolve(m *match) {
	var base record.Fingerprint
	var present *tree.Node
	if m.base != nil {
		base = m.base.Base
	}
	if m.ours != nil {
		present = m.ours.fields
	}
	m.want, m.next = present, base
	subject := m.known().subject()
	want, next, conflicts := im.merge(m, base, subject)
	isAddition := present == nil && base == nil
	isChange := !job.Same(want, present) || want != nil && present != nil && im.hasMoved(m)
	if isChange && m.ours != nil && m.ours.isYAML() {
		conflicts.About(subject).Errorf(present.Pos, "", "the source has changed or removed this, and it is in a YAML file that did not come from there; edit that file")
		want, next, isChange = present, base, false
	}
	if !im.Update && !isAddition && (isChange || conflicts != nil) {
		if subject.Kind == "job" {
			im.stale.jobs++
		} else {
			im.stale.others++
		}
		return
	}
	im.result.Conflicts = append(im.result.Conflicts, conflicts...)
	m.want, m.next = want, next
	m.rewrite = m.ours != nil && isChange && (want == nil || im.hasMoved(m))
	switch {
	case !isChange:
	case subject.Kind != "job":
		im.result.Presets++
	case present == nil:
		im.result.Added++
	case want == nil:
		im.result.Removed++
		im.result.RemovedNames = append(im.result.RemovedNames, subject.Name)
	default:
		im.result.Changed++
		if m.theirs.id.Name != subject.Name {
			im.result.Renamed = append(im.result.Renamed, subject.Name+" to "+m.theirs.id.Name)
		}
	}
}

// merge returns what an update would leave in the workspace and in the record.
func (im *importer) merge(m *match, base record.Fingerprint, subject diag.Subject) (want *tree.Node, next record.Fingerprint, conflicts diag.List) {
	report := conflicts.About(subject)
	switch {
	case m.theirs == nil && m.ours == nil:
		return nil, nil, nil
	case m.theirs == nil && (im.Prefer == record.Source || base != nil && !m.hasOwnEdits()):
		return nil, nil, nil
	case m.theirs == nil && im.Prefer == record.Workspace:
		return m.ours.fields, nil, nil
	case m.theirs == nil:
		report.Errorf(m.ours.fields.Pos, "", "this was edited or added here, and %s does not have it now; remove it, or keep it with --prefer workspace", m.baseFile)
		return m.ours.fields, base, conflicts
	case m.ours == nil && base == nil:
		return m.theirs.fields, m.theirs.print, nil
	case m.ours == nil && (base.Agrees(m.theirs.print) || im.Prefer == record.Workspace):
		return nil, m.theirs.print, nil
	case m.ours == nil && im.Prefer == record.Source:
		return m.theirs.fields, m.theirs.print, nil
	case m.ours == nil:
		report.Errorf(m.theirs.fields.Pos, "", "this has changed, and the workspace has removed or renamed it; choose with --prefer source or --prefer workspace")
		return nil, base, conflicts
	}
	merged := record.Merge(base, m.ours.fields, m.theirs.fields, im.Prefer)
	return merged.Fields, merged.Base, asFindings(subject, merged.Conflicts)
}

// hasMoved reports whether the source's change calls for another key or another folder.
func (im *importer) hasMoved(m *match) bool {
	if m.base == nil || m.theirs == nil || m.ours == nil {
		return false
	}
	s := m.theirs.source
	switch {
	case m.base.ID != m.theirs.id, im.changesLayout && im.dirOf(m.theirs) != m.ours.dir():
		return true
	case im.keepsFolderOf(s) && (path.Dir(m.baseFile) != path.Dir(s.key) || im.audience(m.baseFile) != im.audience(s.key)):
		return true
	case m.theirs.isPreset():
		return false
	}
	changedBranch := !sameBranches(m.known(), m.theirs.item) && compose.BranchHint(m.ours.fields) != compose.BranchHint(m.theirs.fields)
	changedTrust := !m.base.Base.Agrees(m.theirs.print, "cluster") && im.isTrusted(m.ours.fields) != im.isTrusted(m.theirs.fields)
	return changedBranch && m.ours.job.Own.Key != m.ours.job.Name || changedTrust && !im.keepsFolderOf(s)
}

// recordMatches replaces the entries that the import has looked at.
func (im *importer) recordMatches() {
	seen := map[*record.Entry]bool{}
	for _, m := range im.matches {
		seen[m.base] = true
	}
	for file, entries := range im.record.Entries {
		im.record.Entries[file] = slices.DeleteFunc(entries, func(e *record.Entry) bool { return seen[e] })
	}
	for _, m := range im.matches {
		if m.next == nil || m.theirs != nil && m.theirs.source.inPlace {
			continue
		}
		// A move that a plain import did not follow is left for an update to find.
		file, id := m.baseFile, m.known().id
		if m.theirs != nil && (im.Update || m.base == nil) {
			file, id = m.theirs.source.key, m.theirs.id
		}
		im.record.Entries[file] = append(im.record.Entries[file], &record.Entry{ID: id, Base: m.next})
	}
	maps.DeleteFunc(im.record.Entries, func(_ string, entries []*record.Entry) bool { return len(entries) == 0 })
}

// reloadMatches is reload, after which it points the matches at the new model.
func (im *importer) reloadMatches(before load.Source) error {
	old := im.model
	if err := im.reload(before); err != nil || im.model == old {
		return err
	}
	type place struct{ dir, section, key string }
	placeOf := func(w *workspaceItem) place {
		if w.job != nil {
			return place{w.dir(), w.id.Section, w.job.Own.Key}
		}
		return place{w.dir(), w.id.Section, w.preset.Name}
	}
	now := map[place]*workspaceItem{}
	for _, ours := range itemsOf(im.model) {
		if !ours.isYAML() {
			now[placeOf(ours)] = ours
		}
	}
	for _, m := range im.matches {
		if m.ours != nil && !m.ours.isYAML() {
			m.ours = cmp.Or(now[placeOf(m.ours)], m.ours)
		}
	}
	return nil
}
