package prow

import (
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/k8s"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

// RehearsalEvents are those that hook passes to the plugin.
var RehearsalEvents = []string{"issue_comment", "pull_request"}

func rehearsalArgs(model *fleet.Fleet) []string {
	repo, branch := model.OwnRepo()
	args := []string{"rehearsal", "--namespace=" + model.ProwNamespace(), "--repo=" + repo, "--branch=" + branch, "--address=:8888"}
	if model.Delivery.Path != "" {
		args = append(args, k8s.AsText("--path="+model.Delivery.Path))
	}
	return args
}

func effectivePlugins(model *fleet.Fleet) *tree.Node {
	if !model.Serves(fleet.Rehearse) {
		return model.Plugins
	}
	events := tree.NewList("events")
	for _, event := range RehearsalEvents {
		events.Children = append(events.Children, tree.NewString("", event))
	}
	repo, _ := model.OwnRepo()
	return withItem(model.Plugins, tree.NewMap("", tree.NewString("name", string(fleet.Rehearse)), events), "external_plugins", repo)
}

// withRehearsalContexts is needed since Tide waits for any status that it does not know.
func withRehearsalContexts(model *fleet.Fleet, config *tree.Node) *tree.Node {
	ownRepo, branch := model.OwnRepo()
	org, repo, _ := strings.Cut(ownRepo, "/")
	add := func(list, context string) {
		config = withItem(config, tree.NewString("", context), "tide", "context_options", "orgs", org, "repos", repo, "branches", branch, list)
	}
	add("optional-regex-contexts", "^"+names.RehearsalContext+"/")
	if model.Rehearsal.Required {
		add("required-contexts", names.RehearsalContext)
	}
	return config
}
