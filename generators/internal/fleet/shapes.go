package fleet

import (
	"sync"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/base/shape"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/repo"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// packageShapes are the shapes of a workspace's packages. Those of clusters/ and jobs/ stop at names:
// each named thing is checked apart, so that its errors name it.
type packageShapes struct {
	settings, clusters, cluster *shape.Shape
	// level is that of fleet: and org:. The others are those of a repo's folder and a team's.
	level, repo, team *shape.Shape
}

var shapes = sync.OnceValue(func() packageShapes {
	byName := shape.MapOf(shape.Any)
	shared := shape.Fields{"defaults": shape.Any, "templates": byName, "sizes": byName, "presets": byName}
	repoFolder := checks.Shape("#Jobs").With(shared)
	overrides := shape.Fields{}
	for _, kind := range job.Kinds {
		repoFolder.Fields[string(kind)] = byName
		overrides[string(kind)] = byName
	}
	repoFolder.Fields["overrides"] = shape.Struct(overrides)
	notForTeams := map[string]string{"repo": "a team's folder is no repo; set repo on its jobs, or in its defaults"}
	for _, section := range []string{repo.Plugins, repo.Tide, repo.Protection, repo.External} {
		notForTeams[section] = "a team's folder is no repo; move this to the repo's folder, jobs/<org>/<repo>/"
	}
	for _, field := range paths.LevelFields {
		delete(repoFolder.Fields, field)
	}
	clusters := checks.Shape("#Clusters")
	return packageShapes{
		settings: checks.Shape("#Prow"),
		clusters: clusters.With(shape.Fields{"clusters": byName}),
		cluster:  clusters.Fields["clusters"].Elem,
		level:    repo.AboveRepo(checks.Shape("#Shared").With(shared)),
		repo:     repoFolder,
		team:     repoFolder.Refusing(notForTeams),
	}
})

// decodeSection returns nil for a section that is unset or has errors.
func decodeSection[T any](n *tree.Node, s *shape.Shape) *T {
	var section T
	if !n.Is(tree.Map) || n.Broken() || s.WithDefaults(withoutNulls(n)).Decode(&section) != nil {
		return nil
	}
	return &section
}

// orDefault returns a struct's field, or its default if it is unset or has errors.
func orDefault(n *tree.Node, s *shape.Shape, key string) *tree.Node {
	if field := n.Get(key); field != nil && field.Kind != tree.Null && !field.Broken() {
		return field
	}
	return s.Fields[key].Default
}

// withoutNulls drops the fields set to null, except flags, where null drops one of our defaults.
func withoutNulls(n *tree.Node) *tree.Node {
	if len(n.Children) == 0 || n.Key == "flags" {
		return n
	}
	out := n.Holding(n.Kind)
	for _, child := range n.Children {
		if child.Kind != tree.Null {
			out.Children = append(out.Children, withoutNulls(child))
		}
	}
	return out
}
