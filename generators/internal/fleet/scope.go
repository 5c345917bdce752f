package fleet

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/base/shape"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/repo"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/load"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Scope is what the jobs of a folder inherit: its own settings over those of the folders above.
type Scope struct {
	Dir string
	// Repo is empty above a repo's folder, and in a team's.
	Repo string
	// Team means that the folder itself says so.
	Team bool
	// Imports are the other folders under jobs/ whose CUE it imports.
	Imports []load.Import
	// YAML is its list of job files, or nil.
	YAML *tree.Node
	// HasPlainDefaults means that it, or a folder above, has defaults that are not under fleet: or org:.
	HasPlainDefaults bool
	// Defaults are merged, for each kind of job.
	Defaults         map[job.Kind]*tree.Node
	Templates, Sizes map[string]*tree.Node
	// Owners are the folder's own, or nil.
	Owners *tree.Node
	// unreadable means that some settings are unknown, because of an error that was reported.
	unreadable bool
}

// ScopeOf returns the scope of a folder under jobs/, whether or not it holds any CUE.
func (f *Fleet) ScopeOf(dir string) *Scope {
	if scope, ok := f.Scopes[dir]; ok {
		return scope
	}
	return f.newScope(dir, false)
}

func (f *Fleet) newScope(dir string, team bool) *Scope {
	scope := &Scope{Defaults: map[job.Kind]*tree.Node{}, Templates: map[string]*tree.Node{}, Sizes: map[string]*tree.Node{}}
	if dir != paths.Jobs {
		parent := f.ScopeOf(path.Dir(dir))
		scope = &Scope{
			Defaults: maps.Clone(parent.Defaults), Templates: maps.Clone(parent.Templates), Sizes: maps.Clone(parent.Sizes),
			Repo: parent.Repo, HasPlainDefaults: parent.HasPlainDefaults, unreadable: parent.unreadable,
		}
	}
	scope.Dir, scope.Team = dir, team
	if team {
		scope.Repo = ""
	} else if paths.Level(dir) == paths.RepoLevel {
		scope.nameRepo(strings.TrimPrefix(dir, paths.Jobs+"/"))
	}
	return scope
}

// nameRepo makes the folder a repo's, whichever repo the defaults above it name.
func (s *Scope) nameRepo(name string) {
	s.Repo = name
	for kind, defaults := range s.Defaults {
		s.Defaults[kind] = defaults.Without("repo")
	}
}

func (b *builder) noteUnreadable(scope *Scope, n *tree.Node) {
	if isUnreadable(n) {
		scope.unreadable, b.fleet.Partial = true, true
	}
}

// isUnreadable reports whether a struct, or a whole field of it, was refused.
func isUnreadable(n *tree.Node) bool {
	return n.Is(tree.Invalid) || slices.ContainsFunc(n.Each(), func(field *tree.Node) bool { return field.Is(tree.Invalid) })
}

func (b *builder) addSharedSettings(scope *Scope, settings *tree.Node, field string) {
	b.noteUnreadable(scope, settings)
	form, defaults := job.Form(), settings.Get("defaults")
	form.Defaults.Check(defaults, b.findings.About(diag.Subject{}).Under(field).Under("defaults"))
	for _, kind := range job.Kinds {
		// Presubmits on several branches share a name, and TestGrid needs one for each tab.
		if kind != job.Presubmit {
			scope.Defaults[kind] = repo.WithTestGrid(scope.Defaults[kind], settings.Get("testgrid"))
		}
		scope.Defaults[kind] = job.Inherit(scope.Defaults[kind], defaults, kind)
	}
	for _, template := range b.checkEach(settings.Get("templates"), "template", form.Defaults) {
		scope.Templates[template.Key] = template
	}
	for _, size := range b.checkEach(settings.Get("sizes"), "size", form.Size) {
		scope.Sizes[size.Key] = size
	}
	for _, preset := range b.checkEach(settings.Get("presets"), "preset", form.Preset) {
		b.addPreset(preset, scope.Dir, slices.DeleteFunc([]string{field, "presets", preset.Key}, func(key string) bool { return key == "" }))
	}
}

// checkEach checks the fields of a struct of named things, and returns those that are not null.
func (b *builder) checkEach(named *tree.Node, noun string, s *shape.Shape) []*tree.Node {
	var present []*tree.Node
	for _, n := range named.Each() {
		if n.Kind != tree.Null {
			s.Check(n, b.findings.About(diag.Subject{Kind: noun, Name: n.Key}))
			present = append(present, n)
		}
	}
	return present
}
