package importer

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/edit/importer/record"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/load"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/yamlsource"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// The files that say what a folder is and has, as against what its jobs do.
const (
	teamFile   = "team.cue"
	repoFile   = "repo.cue"
	yamlFile   = "yaml.cue"
	imagesFile = "images.cue"
)

// fileCopy is a file that the workspace has as the source does: OWNERS, or jobs that stay YAML.
type fileCopy struct {
	// from is as the user would name it, key as the record does, and to is in the workspace.
	from, key, to string
	// data is nil if the source no longer has it.
	data   []byte
	source *source
	// write means that the workspace is to follow the source, and inStep that it does so afterwards.
	write, inStep bool
	// isSettled is false while a conflict or a change of the source is left for later.
	isSettled   bool
	presetOrder int
}

func (c *fileCopy) isOwners() bool { return path.Base(c.to) == paths.Owners }

func (im *importer) isDeclared(name string) bool {
	scope := im.model.Scopes[path.Dir(name)]
	return scope != nil && load.Declares(scope.YAML, path.Base(name))
}

// reconcileCopies returns the workspace's YAML files whose jobs are not to be matched one by one.
func (im *importer) reconcileCopies(ours []*workspaceItem) (replaced map[string]bool, _ error) {
	replaced = map[string]bool{}
	im.forgetConverted(ours)
	hasSource := map[string]bool{}
	for _, s := range im.sources {
		hasSource[s.key] = true
	}
	if im.Layout == ByFolder {
		for _, o := range im.owners {
			hasSource[o.key] = true
			im.copies = append(im.copies, &fileCopy{from: o.path, key: o.key, data: o.data, to: path.Join(im.dirOfSourceFolder(path.Dir(o.key)), paths.Owners)})
		}
	}
	for _, key := range slices.Sorted(maps.Keys(im.record.Copies)) {
		if c := im.record.Copies[key]; im.covers(key) {
			replaced[c.To] = im.Update
			if !hasSource[key] {
				im.copies = append(im.copies, &fileCopy{from: key, key: key, to: c.To})
			}
		}
	}
	present := poolOf(slices.DeleteFunc(slices.Clone(ours), func(w *workspaceItem) bool { return replaced[w.fields.Pos.File] }))
	taken := map[string]bool{}
	for _, s := range im.sources {
		recorded := im.record.Copies[s.key].To
		switch {
		case s.inPlace && im.isDeclared(s.key) && im.staysYAML(s, nil):
			if s.isGenerated && im.Convert == "" {
				im.findings.Warnf(diag.Pos{File: s.path}, "this says that it is generated, so it stays YAML; --convert all converts it")
			}
			s.copy = &fileCopy{source: s, to: s.key, inStep: true}
		case s.inPlace:
			replaced[s.key] = true
		case recorded != "", im.staysYAML(s, present):
			s.copy = &fileCopy{from: s.path, key: s.key, data: s.data, source: s}
			s.copy.to = cmp.Or(recorded, im.nameOfCopy(s, taken))
			im.copies = append(im.copies, s.copy)
		}
	}
	for _, c := range im.copies {
		if err := im.resolveCopy(c); err != nil {
			return nil, err
		}
	}
	return replaced, nil
}

// forgetConverted lets the jobs of a copy that is gone be followed one by one, wherever they are now.
func (im *importer) forgetConverted(ours []*workspaceItem) {
	present := poolOf(ours)
	for key, c := range im.record.Copies {
		hasJobsElsewhere := slices.ContainsFunc(im.record.Entries[key], func(e *record.Entry) bool {
			return slices.ContainsFunc(present[e.ID], func(w *workspaceItem) bool { return sameBranches(item{print: e.Base}, w.item) })
		})
		if hasJobsElsewhere && !exists(filepath.Join(im.root, c.To)) {
			delete(im.record.Copies, key)
		}
	}
}

// staysYAML decides for a file that is new to the workspace.
func (im *importer) staysYAML(s *source, present pool[*workspaceItem]) bool {
	if len(s.items) == 0 || s.inSettings || !s.inPlace && im.record.Entries[s.key] != nil {
		return false
	}
	losesOwners := !im.keepsOwnersAs(s, s.cueName())
	if im.Convert == ConvertAll {
		if losesOwners {
			im.findings.Warnf(diag.Pos{File: s.path}, "a filter in OWNERS tells this file from %s.cue, so its jobs get other approvers; change the filter", s.cueName())
		}
		return false
	}
	known := 0
	for _, theirs := range s.items {
		if slices.ContainsFunc(present[theirs.id], func(ours *workspaceItem) bool { return clashes(theirs.item, ours.item) }) {
			known++
		}
	}
	// An update removes the CUE of the few jobs that have moved into a generated file.
	isNew := known == 0 || im.Update && 2*known < len(s.items)
	return isNew && (im.Convert == ConvertNone || s.isGenerated || losesOwners)
}

func (im *importer) nameOfCopy(s *source, taken map[string]bool) string {
	extension := filepath.Ext(s.path)
	if !yamlsource.IsYAML(extension) {
		extension = ".yaml"
	}
	name := paths.Unique(path.Join(im.dirOfFile(s), paths.CUEName(s.stem())), "-", func(name string) bool {
		present, err := im.draft.Read(name + extension)
		// The same text is what an import that was cut short has left.
		return taken[strings.ToLower(name+extension)] || err != nil || present != nil && !bytes.Equal(present, s.data)
	}) + extension
	taken[strings.ToLower(name)] = true
	return name
}

func digestOf(data []byte) string {
	if data == nil {
		return ""
	}
	return record.Digest(data)
}

// resolveCopy is Merge for a whole file.
func (im *importer) resolveCopy(c *fileCopy) error {
	present, err := im.draft.Read(c.to)
	if err != nil {
		return err
	}
	base, ours, theirs := im.record.Copies[c.key].Digest, digestOf(present), digestOf(c.data)
	isAddition := base == "" && (ours == "" || ours == theirs)
	switch {
	case isAddition:
		c.write, c.inStep = true, true
	case ours == theirs, base == theirs:
		c.inStep = ours == theirs
	case !im.Update && c.isOwners():
		im.stale.others++
		return nil
	case !im.Update:
		_, changed, removed := im.countChanges(c)
		if im.stale.jobs += changed + removed; changed+removed == 0 {
			im.stale.others++
		}
		return nil
	case base == ours, im.Prefer == record.Source:
		c.write, c.inStep = true, true
	case im.Prefer == "":
		line := firstDifference(present, c.data)
		im.result.Conflicts.Errorf(diag.Pos{File: c.to, Line: line}, "this file was changed or removed here, and in another way at %s; %s", diag.Pos{File: c.from, Line: line}, conflictAdvice)
		return nil
	}
	c.isSettled = true
	if c.write && !c.isOwners() {
		added, changed, removed := im.countChanges(c)
		im.result.Added, im.result.Changed, im.result.Removed = im.result.Added+added, im.result.Changed+changed, im.result.Removed+removed
	}
	return nil
}

// recordCopies comes after the matches are made, which must know the copies as they were.
func (im *importer) recordCopies() {
	for _, c := range im.copies {
		if !c.isSettled {
			continue
		}
		delete(im.record.Copies, c.key)
		delete(im.record.Entries, c.key)
		if c.data != nil {
			im.record.Copies[c.key] = record.Copy{To: c.to, Digest: digestOf(c.data)}
		}
		for _, theirs := range c.items() {
			im.record.Entries[c.key] = append(im.record.Entries[c.key], &record.Entry{ID: theirs.id, Base: theirs.print})
		}
	}
}

func (c *fileCopy) items() []*sourceItem {
	if c.source == nil {
		return nil
	}
	return c.source.items
}

// countChanges compares the jobs of a source file with its record.
func (im *importer) countChanges(c *fileCopy) (added, changed, removed int) {
	unmatched := poolOf(c.items())
	added = len(slices.DeleteFunc(slices.Clone(c.items()), (*sourceItem).isPreset))
	for _, e := range im.record.Entries[c.key] {
		was := item{id: e.ID, print: e.Base}
		switch now := unmatched.take(was, func(*sourceItem) bool { return true }); {
		case was.isPreset():
		case now == nil:
			removed++
		case now.print.Agrees(was.print):
			added--
		default:
			added--
			changed++
		}
	}
	return added, changed, removed
}

func firstDifference(a, b []byte) int32 {
	linesA, linesB := bytes.Split(a, []byte("\n")), bytes.Split(b, []byte("\n"))
	line := 0
	for line < min(len(linesA), len(linesB))-1 && bytes.Equal(bytes.TrimSpace(linesA[line]), bytes.TrimSpace(linesB[line])) {
		line++
	}
	return int32(line + 1)
}

// writeCopies also keeps each folder's list of YAML files in step.
func (im *importer) writeCopies() error {
	declarations := map[string]*tree.Node{}
	declarationsOf := func(name string) *tree.Node {
		dir := path.Dir(name)
		if declarations[dir] == nil {
			declarations[dir] = tree.NewMap("yaml", im.model.ScopeOf(dir).YAML.Each()...)
		}
		return declarations[dir]
	}
	for _, s := range im.sources {
		if s.inPlace && s.copy == nil {
			im.draft.Put(s.key, nil)
			declarationsOf(s.key).Delete(path.Base(s.key))
		}
	}
	// Removals go first, as a file may take the name of one that goes.
	for _, c := range slices.SortedStableFunc(slices.Values(im.copies), func(a, b *fileCopy) int { return cmp.Compare(min(len(a.data), 1), min(len(b.data), 1)) }) {
		if c.write {
			im.draft.Put(c.to, c.data)
		}
		switch name := path.Base(c.to); {
		case c.isOwners() && c.write && c.data != nil:
			im.result.OwnersFiles++
		case c.isOwners(), !c.inStep:
		case c.data == nil:
			declarationsOf(c.to).Delete(name)
		case len(c.source.Presets) > 0:
			declarationsOf(c.to).Set(tree.NewMap(name, tree.NewInt("presetOrder", c.presetOrder)))
		case !im.isDeclared(c.to):
			declarationsOf(c.to).Set(tree.NewBool(name, true))
		}
		if c.write && c.data != nil && !c.isOwners() {
			im.result.YAMLFiles++
		}
	}
	for dir, want := range declarations {
		was := im.model.ScopeOf(dir).YAML
		if len(want.Children) == 0 {
			want = nil
		}
		if job.Same(was, want) {
			continue
		}
		if err := im.set(path.Join(dir, yamlFile), []string{"yaml"}, was, want); err != nil {
			return err
		}
	}
	return nil
}
