package prow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/encode"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

func settingsHeader(combined, written *tree.Node) []byte {
	sources := []string{written.Pos.File}
	for _, field := range written.Children {
		sources = append(sources, field.Pos.File)
	}
	if combined != written {
		sources = append(sources, paths.Jobs+"/")
	}
	return encode.Header(sources...)
}

// effectiveConfig is the user's settings, and those that follow from the rest of the fleet.
func effectiveConfig(model *fleet.Fleet) *tree.Node {
	config := model.Config
	if model.RevivalReplacesPlank() {
		config = with(config, tree.NewInt("", 0), "plank", "max_revivals")
	}
	if model.Ingress() != nil {
		config = withLinks(model, config)
	}
	if model.Installation != nil && model.Installation.PrivateRepos != nil {
		config = withCloning(model.Installation.PrivateRepos, config)
	}
	if model.Serves(fleet.Rehearse) {
		config = withRehearsalContexts(model, config)
	}
	return config
}

// with returns a copy of a map that has the value under the keys.
func with(n, value *tree.Node, keys ...string) *tree.Node {
	if len(keys) == 0 {
		return value
	}
	below := cmp.Or(n.Get(keys[0]), n.Holding(tree.Map))
	changed := n.Holding(tree.Map, n.Children...)
	changed.Set(with(below, value, keys[1:]...).As(keys[0]))
	return changed
}

// withItem returns a copy of a map whose list under the keys has one more item.
func withItem(n, item *tree.Node, keys ...string) *tree.Node {
	return with(n, tree.NewList("", append(slices.Clone(n.Get(keys...).Each()), item)...), keys...)
}

func withLinks(model *fleet.Fleet, config *tree.Node) *tree.Node {
	link := func(path string) *tree.Node { return tree.NewString("", model.ProwURL()+path) }
	// Prow refuses two forms of one setting together.
	lacks := func(section *tree.Node, prefix string) bool {
		return !slices.ContainsFunc(section.Keys(), func(key string) bool { return strings.HasPrefix(key, prefix) })
	}
	if config.Get("plank", "job_url_prefix_config", "*") == nil {
		config = with(config, link("/view/"), "plank", "job_url_prefix_config", "*")
	}
	if lacks(config.Get("tide"), "target_url") {
		config = with(config, link("/tide"), "tide", "target_url")
	}
	if model.Serves(fleet.Artifacts) && lacks(config.Get("deck", "spyglass"), "gcs_browser_prefix") {
		config = with(config, link(names.ArtifactsPath), "deck", "spyglass", "gcs_browser_prefix")
	}
	return config
}

// withCloning adds to the decoration, which is the only place where clonerefs looks for credentials.
func withCloning(private *fleet.PrivateRepos, config *tree.Node) *tree.Node {
	secret := tree.NewMap("", tree.NewString("name", private.Secret), tree.NewString("key", private.Key()))
	credentials := tree.NewMap("config", secret.As("oauth_token_secret"))
	if private.AppID != "" {
		credentials = tree.NewMap("config", tree.NewString("github_app_id", private.AppID), secret.As("github_app_private_key_secret"))
	}
	for _, repo := range private.Repos {
		config = withItem(config, tree.NewMap("", tree.NewString("repo", repo), credentials), "plank", "default_decoration_config_entries")
	}
	return config
}
