package fleet

import (
	"maps"
	"path"
	"slices"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/base/shape"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/load"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

func (b *builder) addJobFolders(loaded load.Loaded) {
	yaml := b.readYAML(loaded.YAML)
	for _, dir := range slices.Sorted(maps.Keys(loaded.Packages)) {
		level := paths.Level(dir)
		if level < 0 {
			continue
		}
		pkg := loaded.Packages[dir]
		scope := b.fleet.newScope(dir, pkg.Get("team").True())
		b.fleet.Scopes[dir] = scope
		scope.Imports = loaded.Imports[dir]
		switch {
		case level >= paths.RepoLevel:
			b.addFolder(scope, pkg, yaml[dir])
		case scope.Team:
			field := paths.LevelFields[level]
			b.addLevel(scope, pkg.Holding(tree.Map, pkg.Get(field)), field)
			b.addFolder(scope, pkg.Without(field), yaml[dir])
		default:
			b.addLevel(scope, pkg, paths.LevelFields[level])
		}
	}
	b.orderPresets()
	b.separateSiblings()
}

// addFolder reads the package of a repo or a team.
func (b *builder) addFolder(scope *Scope, pkg *tree.Node, yaml []yamlFile) {
	// What is misplaced in a parent folder is in this package too, and was reported there.
	if scope.unreadable {
		pkg.Children = slices.DeleteFunc(pkg.Children, func(n *tree.Node) bool { return path.Dir(n.Pos.File) != scope.Dir })
	}
	ownRepo := pkg.Get("repo")
	if ownRepo.Is(tree.String) && !scope.Team {
		scope.nameRepo(ownRepo.Text)
	}
	form := shapes().repo
	belowTeam := scope.Repo == "" && ownRepo == nil
	if scope.Team || belowTeam {
		form = shapes().team
	}
	form.Check(pkg, b.findings.About(diag.Subject{}))
	b.addSharedSettings(scope, pkg, "")
	scope.HasPlainDefaults = scope.HasPlainDefaults || pkg.Get("defaults") != nil
	scope.YAML = pkg.Get("yaml")
	b.addRepoSettings(scope, pkg, "")
	b.addJobs(scope, pkg)
	for _, file := range yaml {
		b.addYAML(scope, file)
	}
}

// addLevel reads the package of the fleet or an org, whose settings stand under one field.
func (b *builder) addLevel(scope *Scope, pkg *tree.Node, field string) {
	advice := map[string]string{}
	for name := range shapes().repo.Fields {
		advice[name] = "it belongs in a repo's folder, jobs/<org>/<repo>/; if this one is a team's, write `team: true` in it"
		if shapes().level.Fields[name] != nil {
			advice[name] = "in this folder write `" + field + ": " + name + ":`"
		}
	}
	// An empty struct is a constraint for the repos below, such as presubmits: [string]: {...}.
	pkg.Children = slices.DeleteFunc(pkg.Children, func(n *tree.Node) bool {
		isConstraint := advice[n.Key] != "" && n.Is(tree.Map) && len(n.Children) == 0
		reportedAbove := scope.unreadable && path.Dir(n.Pos.File) != scope.Dir
		return isConstraint || reportedAbove
	})
	delete(advice, "team")
	shape.Struct(shape.Fields{field: shapes().level, "team": shapes().repo.Fields["team"]}).Refusing(advice).Check(pkg, b.findings.About(diag.Subject{}))
	b.noteUnreadable(scope, pkg)
	b.addSharedSettings(scope, pkg.Get(field), field)
	b.addRepoSettings(scope, pkg.Get(field), field)
}
