package importer

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/edit/importer/record"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/prowform"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Layout says which folder a job goes to.
type Layout string

// The layouts.
const (
	// ByFolder keeps the source's folders, with their OWNERS.
	ByFolder Layout = "folders"
	// ByRepo gives each repo a folder, and all trusted jobs one of their own.
	ByRepo Layout = "repos"
)

const (
	// homeless stands for a repo, for periodics and presets that have none anywhere near them.
	homeless   = "shared/jobs"
	trustedDir = paths.Jobs + "/trusted"
)

// places knows the folders of the workspace, and those that it is to gain.
type places struct {
	// usual is the repo that most jobs of a file, or of a folder of files, are for.
	usual    map[string]string
	byRepo   map[string]string
	bySource map[string]string
	// taken is in lower case, since some file systems do not tell Foo from foo.
	taken map[string]bool
}

// chooseLayout keeps to the layout that the workspace has, since a job's folder decides who approves it.
func (im *importer) chooseLayout(importedByRepo bool) {
	byDefault := ByRepo
	if len(im.owners) > 0 && !importedByRepo {
		byDefault = ByFolder
	}
	earlier := cmp.Or(Layout(im.record.Layout), byDefault)
	im.Layout = cmp.Or(im.Layout, earlier)
	im.changesLayout = im.Layout != earlier
	im.places = findPlaces(im.sources, im.model)
	if im.Jobs == "" || record.Within(im.keyOf(im.Jobs), paths.Jobs) {
		im.owners = nil
		im.anchor = ""
		return
	}
	if im.Layout != Layout(im.record.Layout) && len(im.owners) > 0 {
		im.warnOfOwnersLeft()
	}
	if im.Layout == ByFolder {
		im.keepAnchor()
	}
	// Only an update moves the jobs that are here already.
	if im.Update || im.record.Layout == "" && !importedByRepo {
		im.record.Layout = string(im.Layout)
	} else {
		im.record.Layout = string(earlier)
	}
	if im.Convert == ConvertAll && len(slices.DeleteFunc(slices.Clone(im.sources), func(s *source) bool { return im.record.Copies[s.key].To == "" })) > 0 {
		im.findings.Warnf(diag.Pos{File: im.Jobs}, "files that are YAML here already stay so; `bowsprit import --convert all --jobs %s` converts them", paths.Jobs)
	}
	im.record.Convert = cmp.Or(string(im.Convert), im.record.Convert)
	im.Convert = Convert(im.record.Convert)
}

// keepAnchor lets a part of a source go where the whole of it went.
func (im *importer) keepAnchor() {
	top := im.keyOf(im.Jobs)
	for _, anchor := range im.record.Anchors {
		isOutside := func(s *source) bool { return !s.inSettings && !record.Within(s.key, anchor) }
		switch {
		case !record.Within(top, anchor) && !record.Within(anchor, top):
			continue
		case slices.ContainsFunc(im.sources, isOutside):
			im.findings.Errorf(diag.Pos{File: im.Jobs}, "an earlier import made %s the folder %s/, and this has job files outside that; import it into a new workspace, or one folder at a time", anchor, paths.Jobs)
		}
		im.anchor = anchor
		im.owners = slices.DeleteFunc(im.owners, func(o *ownersFile) bool { return !record.Within(o.key, anchor) })
		return
	}
	im.record.Anchors = append(im.record.Anchors, im.anchor)
}

func findPlaces(sources []*source, model *fleet.Fleet) *places {
	p := &places{usual: map[string]string{}, byRepo: map[string]string{}, bySource: map[string]string{}, taken: map[string]bool{}}
	counts := map[string]map[string]int{}
	for _, s := range sources {
		for _, j := range s.Jobs {
			repo := ownRepo(s, j)
			for _, place := range []string{s.key, path.Dir(s.key)} {
				if counts[place] == nil {
					counts[place] = map[string]int{}
				}
				counts[place][repo]++
			}
		}
	}
	for place, byRepo := range counts {
		if delete(byRepo, ""); len(byRepo) > 0 {
			p.usual[place] = slices.MaxFunc(slices.Sorted(maps.Keys(byRepo)), func(a, b string) int { return cmp.Compare(byRepo[a], byRepo[b]) })
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(model.Scopes)) {
		repo := model.Scopes[dir].Repo
		p.taken[strings.ToLower(dir)] = true
		isBestSoFar := p.byRepo[repo] == "" || dir == path.Join(paths.Jobs, repo)
		if paths.Level(dir) == paths.RepoLevel && isBestSoFar {
			p.byRepo[repo] = dir
		}
	}
	return p
}

// ownRepo is the repo that a job runs for, or for a periodic the one that it is chiefly about.
func ownRepo(s *source, j *prowform.WrittenJob) string {
	if j.Periodic == nil {
		return j.Repo
	}
	best, bestScore := "", -1
	for _, ref := range j.Periodic.ExtraRefs {
		score := 0
		if ref.Repo == path.Base(path.Dir(s.key)) {
			score = 2
		} else if ref.WorkDir {
			score = 1
		}
		if score > bestScore && ref.Org != "" && ref.Repo != "" {
			best, bestScore = ref.Org+"/"+ref.Repo, score
		}
	}
	return best
}

func (im *importer) keepsFolderOf(s *source) bool {
	return im.Layout == ByFolder && im.anchor != "" && !s.inSettings
}

// dirOfFile is the folder for a file that stays whole, and for a file's presets.
func (im *importer) dirOfFile(s *source) string {
	switch {
	case s.inPlace:
		return path.Dir(s.key)
	case im.keepsFolderOf(s):
		return im.dirOfSourceFolder(path.Dir(s.key))
	case s.copy != nil && slices.ContainsFunc(s.Jobs, func(j *prowform.WrittenJob) bool { return im.isTrusted(j.Fields) }):
		return trustedDir
	}
	return im.places.ofRepo(im.places.usualRepo(s))
}

func (im *importer) dirOf(theirs *sourceItem) string {
	s := theirs.source
	switch {
	case s.inPlace, im.keepsFolderOf(s), theirs.isPreset():
		return im.dirOfFile(s)
	case im.isTrusted(theirs.fields):
		return trustedDir
	}
	return im.places.ofRepo(cmp.Or(ownRepo(s, theirs.job), im.places.usualRepo(s)))
}

func (p *places) usualRepo(s *source) string {
	return cmp.Or(p.usual[s.key], p.usual[path.Dir(s.key)], homeless)
}

func (p *places) ofRepo(repo string) string {
	if p.byRepo[repo] == "" {
		// A Gerrit repo is a URL with a path of any depth.
		_, hostAndPath, isURL := strings.Cut(repo, "://")
		if !isURL {
			hostAndPath = repo
		}
		org, name, _ := strings.Cut(hostAndPath, "/")
		p.byRepo[repo] = p.claim(path.Join(paths.Jobs, paths.CUEName(org), paths.CUEName(name)))
	}
	return p.byRepo[repo]
}

func (p *places) claim(dir string) string {
	dir = paths.Unique(dir, "-", func(dir string) bool { return p.taken[strings.ToLower(dir)] })
	p.taken[strings.ToLower(dir)] = true
	return dir
}

// dirOfSourceFolder changes only the names that CUE would not read.
func (im *importer) dirOfSourceFolder(key string) string {
	if key == im.anchor {
		return paths.Jobs
	}
	if im.places.bySource[key] == "" {
		name := path.Base(key)
		readable := paths.Unique(paths.CUEName(name), "-", func(other string) bool {
			return other != name && exists(filepath.Join(im.root, path.Dir(key), other))
		})
		im.places.bySource[key] = path.Join(im.dirOfSourceFolder(path.Dir(key)), readable)
	}
	return im.places.bySource[key]
}

// declareFolder writes what a folder must say of itself to hold jobs: that it is a team's, or which repo's it is.
func (im *importer) declareFolder(dir string, declared map[string]bool) error {
	// Below a repo's level, a folder is what its parent is.
	for paths.Level(dir) > paths.RepoLevel {
		dir = path.Dir(dir)
	}
	scope := im.model.Scopes[dir]
	if declared[dir] || scope != nil && (scope.Team || paths.Level(dir) == paths.RepoLevel) {
		return nil
	}
	declared[dir] = true
	byName := strings.TrimPrefix(dir, paths.Jobs+"/")
	for repo, folder := range im.places.byRepo {
		if folder == dir && repo != byName {
			return im.draft.Append(path.Join(dir, repoFile), tree.NewString("repo", repo))
		}
	}
	if paths.Level(dir) == paths.RepoLevel && (im.places.byRepo[byName] == dir || im.isMostlyFor(byName, dir)) {
		return nil
	}
	return im.draft.Append(path.Join(dir, teamFile), tree.NewBool("team", true))
}

// isMostlyFor tells a repo's folder from that of a team which has a repo of the same name, such as kubernetes/sig-release.
func (im *importer) isMostlyFor(repo, dir string) bool {
	own, others := 0, 0
	for _, s := range im.sources {
		if !im.keepsFolderOf(s) || !paths.Within(im.dirOfFile(s), dir) {
			continue
		}
		for _, j := range s.Jobs {
			if of := ownRepo(s, j); of == repo {
				own++
			} else if of != "" {
				others++
			}
		}
	}
	return own > 0 && own >= others
}
