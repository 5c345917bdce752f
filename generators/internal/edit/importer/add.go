package importer

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/edit"
	"github.com/bowsprit-ci/bowsprit/generators/internal/edit/importer/compose"
	"github.com/bowsprit-ci/bowsprit/generators/internal/edit/importer/record"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/cuetext"
	"github.com/bowsprit-ci/bowsprit/internal/base/parallel"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// addMissing writes the jobs and presets that the workspace lacks, and the files that stay as they are.
func (im *importer) addMissing() error {
	folders := im.gather()
	if err := cmp.Or(im.writeCopies(), im.writeImages()); err != nil || len(folders) == 0 {
		return err
	}
	names, err := im.takenNames(folders)
	if err != nil {
		return err
	}
	im.describe(folders)
	trees := compose.Folders(folders, names)
	files := slices.Sorted(maps.Keys(trees))
	packages := map[string]string{}
	for _, name := range files {
		if packages[name], err = im.draft.Package(path.Dir(name)); err != nil {
			return err
		}
	}
	texts, err := parallel.Map(files, func(name string) ([]byte, error) { return cuetext.File(packages[name], trees[name]) })
	for i, name := range files {
		err = cmp.Or(err, im.addFile(name, trees[name], texts[i]))
	}
	return err
}

// addFile appends to a file that an earlier import wrote.
func (im *importer) addFile(name string, content *tree.Node, text []byte) error {
	present, err := im.draft.Read(name)
	switch {
	case err != nil:
		return err
	case present != nil:
		return im.draft.Extend(name, content.Children...)
	case len(content.Children)+len(content.Comments) > 0:
		im.draft.Put(name, text)
		im.record.Written[name] = record.Digest(text)
	}
	return nil
}

// gather returns the folders in order, and in each the source's files in order.
func (im *importer) gather() []*compose.Folder {
	type part struct {
		dir    string
		source *source
	}
	folders, files := map[string]*compose.Folder{}, map[part]*compose.File{}
	presetKeys := sets.New[string]()
	for _, p := range im.model.Presets {
		if p.Keys != nil {
			presetKeys.Insert(p.Name)
		}
	}
	for _, m := range im.matches {
		if !m.isToAdd() {
			continue
		}
		p := part{im.dirOf(m.theirs), m.theirs.source}
		if folders[p.dir] == nil {
			folders[p.dir] = &compose.Folder{Dir: p.dir}
		}
		if files[p] == nil {
			files[p] = &compose.File{Name: p.source.cueName(), Comments: p.source.heading(), Apart: !im.keepsOwnersAs(p.source, "defaults")}
			folders[p.dir].Files = append(folders[p.dir].Files, files[p])
		}
		if m.theirs.isPreset() {
			key := paths.Unique(m.theirs.preset.Fields.Key, "-", presetKeys.Has)
			presetKeys.Insert(key)
			files[p].Presets = append(files[p].Presets, presetFields(m, key))
		} else {
			files[p].Jobs = append(files[p].Jobs, im.newJob(m, im.model.ScopeOf(p.dir)))
		}
	}
	return slices.SortedFunc(maps.Values(folders), func(a, b *compose.Folder) int { return cmp.Compare(a.Dir, b.Dir) })
}

func (im *importer) newJob(m *match, scope *fleet.Scope) *compose.Job {
	written := m.theirs.job
	fields := im.images.refer(m.want).Without()
	inherited := scope.Defaults[written.Kind()]
	// A periodic needs a repo only to be forked with that repo's releases.
	repo := written.Repo
	if written.Periodic != nil && written.Base().Annotations["fork-per-release"] != "" {
		repo = ownRepo(m.theirs.source, written)
	}
	if repo != "" && (repo != scope.Repo || inherited.Get("repo") != nil) {
		fields.Set(tree.NewString("repo", repo))
	}
	for _, key := range job.OwnFields {
		fields.Set(inherited.Get(key))
	}
	cluster := im.model.Cluster(fields.Get("cluster").Value())
	if cluster.SetGOMAXPROCS || fields.Get("setGOMAXPROCS").True() {
		fields.Set(tree.NewBool("setGOMAXPROCS", false))
	}
	for _, field := range ownFieldsOf(m.ours) {
		fields.Set(field)
	}
	return &compose.Job{Kind: written.Kind(), Repo: written.Repo, Name: written.Base().Name, Fields: fields, Comments: written.Comments, Trusted: cluster.Trusted}
}

// describe tells each folder what it inherits, and what it may share.
func (im *importer) describe(folders []*compose.Folder) {
	reachesOthers := map[string]bool{paths.Jobs: true}
	noteAbove := func(dir string) {
		for above := range paths.Upwards(dir) {
			reachesOthers[above] = true
		}
	}
	for _, j := range im.model.Jobs {
		if j.YAML == nil {
			noteAbove(j.Scope.Dir)
		}
	}
	for dir, scope := range im.model.Scopes {
		if scope.HasPlainDefaults {
			noteAbove(dir)
		}
	}
	for _, f := range folders {
		noteAbove(path.Dir(f.Dir))
	}
	// Their defaults would reach the folders that are imported later, or converted.
	for _, s := range im.sources {
		if im.keepsFolderOf(s) {
			noteAbove(path.Dir(im.dirOfFile(s)))
		}
	}
	for _, f := range folders {
		scope := im.model.ScopeOf(f.Dir)
		f.MayAddDefaults = !reachesOthers[f.Dir] && !scope.HasPlainDefaults
		f.Defaults, f.Templates = map[job.Kind]*tree.Node{}, map[string]*tree.Node{}
		for kind, defaults := range scope.Defaults {
			f.Defaults[kind] = im.images.refer(defaults)
		}
		// The templates of a team above are its own to change, and an update may write them afresh.
		for name, template := range scope.Templates {
			if home := im.model.ScopeOf(path.Dir(template.Pos.File)); home.Dir == f.Dir || paths.Level(home.Dir) < paths.RepoLevel && !home.Team {
				f.Templates[name] = im.images.refer(template)
			}
		}
		if im.Layout == ByRepo && paths.Level(f.Dir) == paths.RepoLevel && im.mayGainTemplates(path.Dir(f.Dir)) {
			f.Org = path.Dir(f.Dir)
		}
	}
}

// mayGainTemplates is true of an org's folder that has none of its own yet.
func (im *importer) mayGainTemplates(org string) bool {
	scope := im.model.ScopeOf(org)
	return !scope.Team && len(scope.Templates) == len(im.model.ScopeOf(paths.Jobs).Templates)
}

// takenNames are those in, above and below the folders.
func (im *importer) takenNames(folders []*compose.Folder) (*compose.Names, error) {
	names := compose.NewNames()
	names.Take(paths.Jobs, compose.Hidden, edit.ImagesField)
	for _, j := range im.model.Jobs {
		if j.YAML == nil {
			names.Take(j.Scope.Dir, string(j.Kind), j.Own.Key)
		}
	}
	dirs := sets.KeySet(im.model.Scopes)
	for _, f := range folders {
		dirs.Insert(f.Dir)
	}
	for dir := range dirs {
		for name, template := range im.model.ScopeOf(dir).Templates {
			if path.Dir(template.Pos.File) == dir {
				names.Take(dir, compose.Templates, name)
			}
		}
		files, err := im.draft.CUEFiles(dir)
		if err != nil {
			return nil, err
		}
		for _, name := range files {
			if !im.Update || im.record.Written[name] == "" {
				names.TakeFile(name)
			}
		}
		for _, name := range []string{teamFile, repoFile, yamlFile, imagesFile} {
			names.TakeFile(path.Join(dir, name))
		}
		// A job that is overridden with null is in no model, and still has its key.
		declared := map[string][]string{compose.Hidden: nil}
		for _, kind := range job.Kinds {
			declared[string(kind)] = []string{"overrides", string(kind)}
		}
		for section, keys := range declared {
			fields, err := im.draft.Declared(dir, keys...)
			if err != nil {
				return nil, err
			}
			for _, field := range fields {
				names.Take(dir, section, field.Key)
			}
		}
	}
	return names, nil
}
