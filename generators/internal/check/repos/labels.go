package repos

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/prow/pkg/labels"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/repo"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// labelsByPlugin is read from the plugins' source. One that ends in a slash stands for all that start so.
var labelsByPlugin = map[string][]string{
	"approve":                {labels.Approved},
	"blockade":               {labels.BlockedPaths},
	"bugzilla":               {labels.ValidBug, labels.InvalidBug, labels.BugzillaSeverityUrgent, labels.BugzillaSeverityHigh, labels.BugzillaSeverityMed, labels.BugzillaSeverityLow, labels.BugzillaSeverityUnspecified},
	"cherry-pick-approved":   {labels.CpApproved},
	"cherry-pick-unapproved": {labels.CpUnapproved},
	"cla":                    {labels.ClaYes, labels.ClaNo},
	"dco":                    {"dco-signoff: yes", "dco-signoff: no"},
	"help":                   {labels.Help, labels.GoodFirstIssue},
	"hold":                   {labels.Hold},
	"invalidcommitmsg":       {"do-not-merge/invalid-commit-message"},
	"label":                  {"area/", "committee/", "kind/", "language/", "priority/", "sig/", "triage/", "wg/"},
	"lgtm":                   {labels.LGTM},
	"lifecycle":              {labels.LifecycleActive, labels.LifecycleFrozen, labels.LifecycleStale, labels.LifecycleRotten},
	"mergecommitblocker":     {labels.MergeCommits},
	"milestonestatus":        {"status/approved-for-milestone", "status/in-progress", "status/in-review"},
	"release-note":           {labels.ReleaseNote, labels.ReleaseNoteNone, labels.ReleaseNoteActionRequired, labels.ReleaseNoteLabelNeeded},
	"shrug":                  {labels.Shrug},
	"sigmention":             {"sig/", labels.Bug, "kind/feature", "kind/api-change", "kind/design"},
	"size":                   {"size/XS", "size/S", "size/M", "size/L", "size/XL", "size/XXL"},
	"stage":                  {"stage/alpha", "stage/beta", "stage/stable"},
	"trigger":                {labels.OkToTest, labels.NeedsOkToTest},
	"verify-owners":          {labels.InvalidOwners},
	"wip":                    {labels.WorkInProgress},
}

// setters returns the plugins that would set a label, if they were on. GitHub ignores its case.
func (c *checker) setters(target, label string) (setters []string) {
	label = strings.ToLower(label)
	for _, plugin := range slices.Sorted(maps.Keys(labelsByPlugin)) {
		if slices.ContainsFunc(labelsByPlugin[plugin], func(set string) bool {
			if strings.HasSuffix(set, "/") {
				return strings.HasPrefix(label, set)
			}
			return strings.EqualFold(set, label)
		}) {
			setters = append(setters, plugin)
		}
	}
	org, _, _ := strings.Cut(target, "/")
	options := c.fleet.Plugins.Get("label")
	listed := slices.Clone(options.Get("additional_labels").Each())
	for _, key := range []string{"*", org, target} {
		for _, restricted := range options.Get("restricted_labels", key).Each() {
			listed = append(listed, restricted.Get("label"))
		}
	}
	if slices.ContainsFunc(listed, func(n *tree.Node) bool { return strings.EqualFold(n.Value(), label) }) {
		setters = append(setters, "label")
	}
	return setters
}

func (c *checker) checkLabels() {
	queries := c.fleet.Config.Get("tide", "queries")
	targets := slices.Concat(repo.QueryTargets(queries), repo.PluginTargets(c.fleet.Plugins), c.settings.Repos())
	slices.Sort(targets)
	for _, target := range slices.Compact(targets) {
		for _, query := range queries.Each() {
			if repo.Covers(query, target) {
				for _, label := range query.Get("labels").Each() {
					c.checkLabel(target, label)
				}
			}
		}
	}
}

func (c *checker) checkLabel(target string, label *tree.Node) {
	// To Tide, "a,b" is either label.
	var setters []string
	for _, alternative := range append(strings.Split(label.Text, ","), label.Text) {
		if c.isExternal(target, "labels", alternative) {
			return
		}
		setters = append(setters, c.setters(target, alternative)...)
	}
	if slices.ContainsFunc(setters, func(plugin string) bool { return c.enabled(target, plugin) }) {
		return
	}
	// Equal queries are one, so the label in the query may be another target's.
	cause := c.settings.For(target, repo.Tide).Get("labels", label.Text)
	for _, plugin := range setters {
		if off := c.settings.TurnsOff(target, plugin); off != nil {
			cause = off
		}
	}
	at := label.Pos
	fix := "Turn the label plugin on and list it in label.additional_labels"
	if cause != nil {
		at = cause.Pos
	}
	if len(setters) > 0 {
		fix = "Turn the " + setters[0] + " plugin on"
	}
	c.addGraded(labelSettable, label.Text, at, target, cause != nil,
		fmt.Sprintf("Tide requires the label %q, and no plugin that is on sets it. Pull requests would wait for it for ever. %s, or say who sets it in external: labels.", label.Text, fix))
}
