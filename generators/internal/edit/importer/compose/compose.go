// Package compose writes jobs that each state everything as the CUE that a person would keep. What
// they repeat goes into defaults, loops and templates.
package compose

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Folder is what one folder is to gain.
type Folder struct {
	Dir   string
	Files []*File
	// Defaults are what its jobs inherit, and Templates those that they may extend.
	Defaults  map[job.Kind]*tree.Node
	Templates map[string]*tree.Node
	// MayAddDefaults means that defaults would reach no job but these.
	MayAddDefaults bool
	// Org is the folder above, if that may gain templates for all of its repos.
	Org string
}

// File is the part of one YAML file that goes to one folder.
type File struct {
	// Name has no extension.
	Name     string
	Comments []string
	Jobs     []*Job
	// Presets have their final keys.
	Presets []*tree.Node
	// Apart means that its owners are not those of its folder, so its text stays under its name.
	Apart bool
}

// Job is a job with nothing inherited.
type Job struct {
	Kind       job.Kind
	Repo, Name string
	Fields     *tree.Node
	// Comments are all that it had. Those that are in none of its fields go above it.
	Comments []string
	// Trusted means that its cluster is.
	Trusted bool
}

// Folders returns the new files by path.
func Folders(folders []*Folder, names *Names) map[string]*tree.Node {
	out := &output{names: names, files: map[[2]string]*outputFile{}}
	var groups []*group
	byOrg := map[string][]*unit{}
	for _, folder := range folders {
		for _, g := range groupsOf(folder, out) {
			groups = append(groups, g)
			if folder.Org != "" && !g.apart {
				byOrg[folder.Org] = append(byOrg[folder.Org], g.units...)
			}
		}
	}
	for _, org := range slices.Sorted(maps.Keys(byOrg)) {
		all := censusOf(byOrg[org])
		for _, t := range findTemplates(byOrg[org], mostFromOrg, spansFolders) {
			declaration := t.declare(names, org, all)
			out.file(org, templatesFile).add(tree.NewMap(paths.LevelFields[paths.Level(org)], declaration))
		}
	}
	for _, g := range groups {
		g.write(out)
	}
	return out.byPath()
}

// group is the jobs of a folder that may share text.
type group struct {
	*Folder
	files []*File
	apart bool
	units []*unit
	axes  []*axis
}

// unit is one declaration: a job, or the body of a loop.
type unit struct {
	kind      job.Kind
	repo, key string
	fields    *tree.Node
	file      *File
	group     *group
	// loops are around it, the outermost first, and cells are the jobs that it then stands for.
	loops []loop
	cells []cell

	inherited *tree.Node
	extends   []*template
}

func groupsOf(folder *Folder, out *output) []*group {
	groups := []*group{{Folder: folder}}
	for _, file := range folder.Files {
		if file.Apart {
			groups = append(groups, &group{Folder: folder, files: []*File{file}, apart: true})
		} else {
			groups[0].files = append(groups[0].files, file)
		}
	}
	for _, g := range groups {
		g.addUnits(out.names)
		inherited := maps.Clone(folder.Defaults)
		if defaults := g.usualFields(); defaults != nil && folder.MayAddDefaults && len(groups) == 1 {
			out.file(folder.Dir, defaultsFile).add(job.InReadingOrder(defaults).As("defaults"))
			for _, kind := range job.Kinds {
				inherited[kind] = job.Inherit(inherited[kind], defaults, kind)
			}
		}
		g.fold(byBranch)
		g.fold(byVersion)
		for _, u := range g.units {
			u.inherited = inherited[u.kind]
		}
		extendPresent(g.units, folder.Templates)
	}
	return groups
}

// addUnits tells jobs of one name apart by their branch, or else by their repo.
func (g *group) addUnits(names *Names) {
	repos := map[[2]string][]string{}
	for _, file := range g.files {
		for _, j := range file.Jobs {
			id := [2]string{string(j.Kind), j.Name}
			repos[id] = append(repos[id], j.Repo)
		}
	}
	for _, file := range g.files {
		for _, j := range file.Jobs {
			section, key, separator := string(j.Kind), j.Name, "@"
			namesakes := repos[[2]string{section, key}]
			if len(namesakes) > 1 || names.IsTaken(g.Dir, section, key) {
				hint := BranchHint(j.Fields)
				if slices.ContainsFunc(namesakes, func(repo string) bool { return repo != j.Repo }) {
					hint = path.Join(path.Base(j.Repo), hint)
				}
				if hint = notInHint.ReplaceAllString(hint, ""); hint != "" {
					key, separator = key+"@"+hint, "-"
				}
			}
			key = names.Claim(g.Dir, section, key, separator)
			u := &unit{kind: j.Kind, repo: cmp.Or(j.Repo, clonedRef(j.Fields).repo), key: key, fields: j.Fields, file: file, group: g}
			u.cells = []cell{{key: key, job: j, file: file}}
			g.units = append(g.units, u)
		}
	}
}
