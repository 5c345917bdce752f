// Package githubapp renders the manifest from which GitHub makes Prow's App.
package githubapp

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/prow/pkg/plugins"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/output"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/encode"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/prow"
)

// Manifest is an App's settings, as GitHub takes them.
type Manifest struct {
	Description  string            `json:"description"`
	Name         string            `json:"name"`
	URL          string            `json:"url"`
	Hook         Hook              `json:"hook_attributes"`
	RedirectURL  string            `json:"redirect_url,omitempty"`
	CallbackURLs []string          `json:"callback_urls"`
	Public       bool              `json:"public"`
	Permissions  map[string]string `json:"default_permissions"`
	Events       []string          `json:"default_events"`
}

// Hook is where GitHub sends events.
type Hook struct {
	URL string `json:"url"`
}

// File is the manifest of a fleet that has an installation and a URL.
func File(model *fleet.Fleet) encode.File { return encode.JSON(paths.GitHubApp, Of(model)) }

// Of has what the fleet's programs and plugins use, and no more.
func Of(model *fleet.Fleet) Manifest {
	const longestName = 34
	url := model.ProwURL()
	_, host, _ := strings.Cut(url, "://")
	return Manifest{
		Description: output.DescriptionMark + ". Prow at " + host + ".",
		Name:        strings.ReplaceAll(host[:min(len(host), longestName)], ".", "-"), URL: url, Hook: Hook{url + prow.HookPath},
		CallbackURLs: []string{url + "/github-login/redirect"},
		// A private App can be installed only in the org that owns it.
		Public: len(Orgs(model)) > 1, Permissions: permissions(model), Events: events(model),
	}
}

// Orgs lists those that Prow has plugins for.
func Orgs(model *fleet.Fleet) []string {
	orgs := sets.New[string]()
	for _, target := range slices.Concat(model.Plugins.Get("plugins").Keys(), model.Plugins.Get("external_plugins").Keys()) {
		org, _, _ := strings.Cut(target, "/")
		orgs.Insert(org)
	}
	return sets.List(orgs)
}

// pluginPermissions are those beyond what every Prow has.
var pluginPermissions = map[string]map[string]string{
	"branchcleaner":   {"contents": "write"},
	"override":        {"checks": "write", "administration": "read"},
	"project":         {"organization_projects": "write", "repository_projects": "write"},
	"project-manager": {"organization_projects": "write", "repository_projects": "write"},
}

func permissions(model *fleet.Fleet) map[string]string {
	// Hook reads repos and members, and writes comments and labels. Crier writes statuses.
	granted := map[string]string{"metadata": "read", "contents": "read", "members": "read", "issues": "write", "pull_requests": "write", "statuses": "write"}
	grant := func(more map[string]string) {
		for name, level := range more {
			granted[name] = max(granted[name], level) // "write" sorts after "read".
		}
	}
	if len(model.Config.Get("tide", "queries").Each()) > 0 {
		// Without workflows, Tide could not merge a change to one.
		grant(map[string]string{"contents": "write", "workflows": "write", "checks": "read", "actions": "read", "administration": "read"})
	}
	if model.Wanted[fleet.BranchProtector] != nil {
		grant(map[string]string{"administration": "write"})
	}
	for _, trigger := range model.Plugins.Get("triggers").Each() {
		if trigger.Get("trigger_github_workflows").True() {
			grant(map[string]string{"actions": "write"})
		}
	}
	for _, plugin := range model.EnabledPlugins() {
		grant(pluginPermissions[plugin])
	}
	return granted
}

// commentEvents are those from which hook makes a comment that any plugin can read.
var commentEvents = []string{"issue_comment", "issues", "pull_request", "pull_request_review", "pull_request_review_comment"}

func events(model *fleet.Fleet) []string {
	wanted := sets.New[string]()
	for _, plugin := range model.EnabledPlugins() {
		for _, event := range plugins.EventsForPlugin(plugin) {
			switch {
			case strings.HasPrefix(event, "GenericCommentEvent"):
				wanted.Insert(commentEvents...)
			case event == "issue":
				wanted.Insert("issues")
			default:
				wanted.Insert(event)
			}
		}
	}
	if model.Serves(fleet.Rehearse) {
		wanted.Insert(prow.RehearsalEvents...)
	}
	for _, plugin := range model.ExternalPlugins() {
		for _, event := range plugin.Get("events").Each() {
			wanted.Insert(event.Text)
		}
		if len(plugin.Get("events").Each()) == 0 { // It gets all, and Prow's own read these two.
			wanted.Insert("issue_comment", "pull_request")
		}
	}
	return sets.List(wanted)
}
