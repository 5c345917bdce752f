package fleet

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/repo"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/load"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Feature is a part of Prow that does nothing until the installation has a program, a flag or a right for it.
type Feature string

// The first five are also the names of their programs.
const (
	Artifacts       Feature = "artifacts"
	NeedsRebase     Feature = "needs-rebase"
	Cherrypicker    Feature = "cherrypicker"
	BranchProtector Feature = "branchprotector"
	Rehearse        Feature = "rehearse"
	SlackReports    Feature = "Slack reporting"
	SlackEvents     Feature = "the slackevents plugin"
	Rerun           Feature = "rerunning from Deck"
	ConfigUpdater   Feature = "config-updater"
)

// ownFlags show that the user has set a feature up in a program's args.
var ownFlags = map[Feature][2]string{
	SlackReports: {"crier", "--slack-workers"}, SlackEvents: {"hook", "--slack-token-file"}, Rerun: {"deck", "--rerun-creates-job"},
}

// Serves reports whether the installation is rendered with a feature.
func (f *Fleet) Serves(feature Feature) bool {
	if feature == Rehearse {
		return f.Rehearsal != nil && f.Service() != nil
	}
	// An older workspace may have set the feature up by its own manifests. None can have an ingress of ours.
	return f.Wanted[feature] != nil && (f.Format >= load.WholeProwFormat || feature == Artifacts)
}

// HasFlag reports whether the user gives one of Prow's programs a flag.
func (in *Installation) HasFlag(program, flag string) bool {
	return slices.ContainsFunc(in.Components[program].Args, func(arg string) bool { return strings.HasPrefix(arg+"=", flag+"=") })
}

// findWanted runs once the settings under jobs/ are in Prow's.
func (f *Fleet) findWanted(ingress *tree.Node) {
	if f.Installation == nil || f.Service() == nil {
		return
	}
	first := func(n *tree.Node) *tree.Node { return cmp.Or(n.Each()...) }
	f.Wanted = map[Feature]*tree.Node{
		NeedsRebase: f.externalPlugin(NeedsRebase), Cherrypicker: f.externalPlugin(Cherrypicker), BranchProtector: f.protection(),
		SlackReports: first(f.Config.Get("slack_reporter_configs")), SlackEvents: f.PluginListing("slackevents"),
		Rerun:         cmp.Or(first(f.Config.Get("deck", "default_rerun_auth_configs")), first(f.Config.Get("deck", "rerun_auth_configs")), f.JobField("rerun_auth_config")),
		ConfigUpdater: f.PluginListing(string(ConfigUpdater)),
	}
	if f.Ingress() != nil {
		f.Wanted[Artifacts] = ingress
	}
	for feature, setting := range f.Wanted {
		program, isProgram := f.Installation.Components[string(feature)]
		own, hasFlag := ownFlags[feature]
		if setting == nil || isProgram && program.Replicas == 0 || hasFlag && f.Installation.HasFlag(own[0], own[1]) {
			delete(f.Wanted, feature)
		}
	}
}

// JobField returns a field of the first job that has it.
func (f *Fleet) JobField(keys ...string) *tree.Node {
	for _, job := range f.Jobs {
		if field := job.Fields.Get(keys...); field != nil {
			return field
		}
	}
	return nil
}

// PluginListing returns a place where one of hook's plugins is turned on, or nil.
func (f *Fleet) PluginListing(plugin string) *tree.Node {
	for _, target := range f.Plugins.Get("plugins").Each() {
		for _, listed := range target.Get("plugins").Each() {
			if listed.Text == plugin {
				return listed
			}
		}
	}
	return nil
}

// ExternalPlugins returns every entry under external_plugins.
func (f *Fleet) ExternalPlugins() (entries []*tree.Node) {
	for _, target := range f.Plugins.Get("external_plugins").Each() {
		entries = append(entries, target.Each()...)
	}
	return entries
}

// AtDefaultEndpoint reports whether hook calls an external plugin at the Service of its name.
func AtDefaultEndpoint(entry *tree.Node) bool {
	endpoint := strings.TrimSuffix(strings.TrimSuffix(entry.Get("endpoint").Value(), "/"), ":80")
	return endpoint == "" || endpoint == "http://"+entry.Get("name").Value()
}

func (f *Fleet) externalPlugin(plugin Feature) *tree.Node {
	for _, entry := range f.ExternalPlugins() {
		if name := entry.Get("name"); name.Value() == string(plugin) && AtDefaultEndpoint(entry) {
			return name
		}
	}
	return nil
}

func (f *Fleet) protection() (found *tree.Node) {
	f.Config.Get("branch-protection").Walk(func(n *tree.Node) {
		if found == nil && (n.Key == "protect" || n.Key == "protect-tested-repos") && n.True() {
			found = n
		}
	})
	return found
}

// EnabledPlugins returns those that hook runs for some repo.
func (f *Fleet) EnabledPlugins() (plugins []string) {
	for _, target := range repo.PluginTargets(f.Plugins) {
		plugins = append(plugins, repo.Enabled(f.Plugins, target)...)
	}
	slices.Sort(plugins)
	return slices.Compact(plugins)
}
