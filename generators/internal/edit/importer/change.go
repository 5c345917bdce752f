package importer

import (
	"path"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/edit/importer/record"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// changePresent edits and removes what the workspace has. A folder that nobody has edited is written afresh
// instead, so that its loops and templates fit the jobs as they are now.
func (im *importer) changePresent() error {
	afresh, err := im.foldersToRewrite()
	if err != nil {
		return err
	}
	if err := im.changeLoops(afresh); err != nil || im.findings.Errors() > 0 {
		return err
	}
	before, model := im.draft.Source(), im.model
	for name := range im.record.Written {
		if afresh[path.Dir(name)] {
			im.draft.Put(name, nil)
			delete(im.record.Written, name)
		}
	}
	var removed []*fleet.Job
	for _, m := range im.matches {
		switch {
		case m.ours == nil, m.ours.isYAML():
		case afresh[m.ours.dir()]:
			m.rewrite = true
		case m.ours.preset != nil:
			im.refuse(m, im.changePreset(m))
		case m.rewrite:
			removed = append(removed, m.ours.job)
			im.refuse(m, im.draft.RemoveJob(m.ours.job))
		case !job.Same(m.want, m.ours.fields):
			im.refuse(m, im.draft.Restate(m.ours.job, im.restated(m)))
		}
	}
	isRemoved := sets.New(removed...)
	if err := im.draft.RemoveTemplatesOf(removed, slices.DeleteFunc(slices.Clone(model.Jobs), isRemoved.Has)); err != nil {
		return err
	}
	declared := map[string]bool{}
	for _, dir := range im.foldersToFill() {
		if err := im.declareFolder(dir, declared); err != nil {
			return err
		}
	}
	if err := im.writeImages(); err != nil || im.findings.Errors() > 0 {
		return err
	}
	return im.reload(before)
}

// changeLoops makes a change once, where the source has made it to every job that it has of a loop. The
// jobs for a branch that was added here follow.
func (im *importer) changeLoops(afresh map[string]bool) error {
	before := im.draft.Source()
	cells, changed := map[diag.Pos]int{}, map[diag.Pos][]*match{}
	for _, m := range im.matches {
		if m.ours == nil || m.ours.job == nil || m.rewrite || afresh[m.ours.dir()] {
			continue
		}
		cells[m.ours.job.Pos]++
		if !job.Same(m.want, m.ours.fields) {
			changed[m.ours.job.Pos] = append(changed[m.ours.job.Pos], m)
		}
	}
	for at, matches := range changed {
		if len(matches) < max(2, cells[at]) {
			continue
		}
		var jobs []*fleet.Job
		var wants []*tree.Node
		for _, m := range matches {
			jobs, wants = append(jobs, m.ours.job), append(wants, im.restated(m))
		}
		if err := im.draft.RestateBody(jobs, wants); err != nil {
			return err
		}
	}
	if err := im.writeImages(); err != nil {
		return err
	}
	return im.reloadMatches(before)
}

func (im *importer) refuse(m *match, err error) {
	if err != nil {
		im.findings.About(m.ours.subject()).Errorf(m.ours.fields.Pos, "", "this cannot follow the source, as %v; change it by hand, and update again", err)
	}
}

func (m *match) isToAdd() bool { return m.want != nil && (m.ours == nil || m.rewrite) }

func (im *importer) foldersToFill() []string {
	dirs := sets.New[string]()
	for _, m := range im.matches {
		if m.isToAdd() {
			dirs.Insert(im.dirOf(m.theirs))
		}
	}
	for _, c := range im.copies {
		if c.write && c.source != nil {
			dirs.Insert(path.Dir(c.to))
		}
	}
	return sets.List(dirs)
}

// foldersToRewrite are those that the source has changed, and that hold only what imports wrote for these jobs.
func (im *importer) foldersToRewrite() (map[string]bool, error) {
	changed, matched := map[string]bool{}, map[diag.Pos]int{}
	if !im.Update {
		return changed, nil
	}
	for _, m := range im.matches {
		if m.isToAdd() {
			changed[im.dirOf(m.theirs)] = true
		}
		if m.ours == nil {
			continue
		}
		staysPut := m.theirs != nil && im.dirOf(m.theirs) == m.ours.dir()
		if m.rewrite || staysPut {
			matched[m.ours.fields.Pos]++
		}
		if m.rewrite || !job.Same(m.want, m.ours.fields) || staysPut && m.baseFile != m.theirs.source.key {
			changed[m.ours.dir()] = true
		}
	}
	for _, ours := range itemsOf(im.model) {
		if matched[ours.fields.Pos]--; matched[ours.fields.Pos] < 0 && !ours.isYAML() {
			delete(changed, ours.dir())
		}
	}
	// An edited file may use the templates and lists of any folder above it, and every repo those of its org.
	for dir := range im.model.Scopes {
		edited, err := im.isEdited(dir)
		if err != nil {
			return nil, err
		}
		for above := range paths.Upwards(dir) {
			isOrg := paths.Level(above) < paths.RepoLevel && !im.model.ScopeOf(above).Team
			if edited || isOrg {
				delete(changed, above)
			}
		}
	}
	return changed, nil
}

func (im *importer) isEdited(dir string) (bool, error) {
	names, err := im.draft.CUEFiles(dir)
	for _, name := range names {
		if slices.Contains([]string{teamFile, repoFile, yamlFile, imagesFile}, path.Base(name)) {
			continue
		}
		text, err := im.draft.Read(name)
		if err != nil || im.record.Written[name] != record.Digest(text) {
			return true, err
		}
	}
	return false, err
}

// restated returns the wanted job in the form of fleet.Job.Stated. It keeps the workspace's own nodes
// wherever the value stays, so that only what differs is touched.
func (im *importer) restated(m *match) *tree.Node {
	stated := m.ours.job.Stated()
	want := im.withChanges(m.ours.fields, m.want)
	if job.Same(want.Get("size"), m.ours.fields.Get("size")) {
		want.Set(stated.Get("size"))
	}
	for _, key := range append([]string{"repo"}, job.OwnFields...) {
		want.Set(stated.Get(key))
	}
	return want
}

func (im *importer) withChanges(ours, want *tree.Node) *tree.Node {
	switch {
	case job.Same(ours, want) && ours.Key != "":
		return ours
	case !ours.Is(tree.Map) || !want.Is(tree.Map):
		return im.images.refer(want)
	}
	changed := ours.Holding(tree.Map)
	for _, field := range want.Children {
		changed.Children = append(changed.Children, im.withChanges(ours.Get(field.Key), field))
	}
	return changed
}

func (im *importer) changePreset(m *match) error {
	p := m.ours.preset
	if m.rewrite {
		return im.draft.Assign(p.Dir, p.Keys, p.Own, nil)
	} else if !im.Update || m.theirs == nil {
		return nil
	}
	want := m.want.Uncommented().As(p.Own.Key)
	want.Set(p.Own.Get("labels"))
	want.Set(p.Own.Get("order"))
	if m.theirs.order != p.Order {
		want.Set(tree.NewInt("order", m.theirs.order))
	}
	return im.draft.Assign(p.Dir, p.Keys, p.Own, want)
}
