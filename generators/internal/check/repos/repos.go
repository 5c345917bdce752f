// Package repos finds where a repo's jobs, plugins and merge rules disagree.
package repos

import (
	"cmp"
	"slices"
	"strings"

	"sigs.k8s.io/prow/pkg/config"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/repo"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

const (
	triggerEnabled   = "trigger-enabled"
	labelSettable    = "label-settable"
	contextReported  = "context-reported"
	configMapsUnique = "configmap-one-writer"
	ownersEnforced   = "owners-enforced"
	labelRequired    = "label-required"
	fleetRetested    = "fleet-retested"

	contextsConsistent = "contexts-consistent"
	protectionApplies  = "protection-applies"
	protectionOn       = "protection-on"
	protectionManaged  = "protection-managed"
	tideNotStrict      = "tide-not-strict"
	tideHeedsPlugins   = "tide-heeds-plugins"
	lgtmSuffices       = "lgtm-suffices"
	ownersVerified     = "owners-verified"
	branchLiteral      = "branch-literal"
	settingUsable      = "setting-usable"
	settingServed      = "setting-served"
)

// Rules are the names that rules.severity takes for these checks. Users' files hold them, so they never change.
var Rules = []string{
	triggerEnabled, labelSettable, contextReported, configMapsUnique, ownersEnforced, labelRequired, fleetRetested,
	contextsConsistent, protectionApplies, protectionOn, protectionManaged, tideNotStrict, tideHeedsPlugins, lgtmSuffices, ownersVerified, branchLiteral, settingUsable,
	settingServed,
}

type checker struct {
	fleet    *fleet.Fleet
	settings *repo.Set
	prow     *config.Config
	// jobs are each repo's presubmits and postsubmits.
	jobs     map[string][]*fleet.Job
	findings diag.List
	// entries would excuse the findings in the baseline.
	entries [][3]string
	// inProw has the position of each setting that is written in prow/.
	inProw map[diag.Pos]bool
}

// Check takes a fleet without errors, and its settings as Prow loaded them.
func Check(checked *fleet.Fleet, prow *config.Config) (diag.List, error) {
	c, err := check(checked, prow)
	return c.findings, err
}

// Entries returns the lines of the baseline that would excuse what Check finds in the settings in prow/.
func Entries(checked *fleet.Fleet, prow *config.Config) ([][3]string, error) {
	c, err := check(checked, prow)
	return c.entries, err
}

func check(checked *fleet.Fleet, prow *config.Config) (*checker, error) {
	c := &checker{fleet: checked, settings: &checked.RepoSettings, prow: prow, jobs: map[string][]*fleet.Job{}}
	for _, written := range checked.Jobs {
		if written.Kind != job.Periodic {
			c.jobs[written.Repo()] = append(c.jobs[written.Repo()], written)
		}
	}
	c.inProw = map[diag.Pos]bool{}
	for _, written := range []*tree.Node{checked.WrittenConfig, checked.WrittenPlugins} {
		written.Walk(func(n *tree.Node) { c.inProw[n.Pos] = true })
	}
	// Somebody who runs their own Prow may keep its plugins elsewhere.
	if checked.Installation != nil || len(checked.Plugins.Get("plugins").Each()) > 0 || slices.ContainsFunc(c.settings.Repos(), c.hasSettings) {
		c.checkTriggers()
		c.checkLabels()
		c.checkPlugins()
	}
	c.checkUpdater()
	c.checkSettings()
	c.checkServed()
	c.checkBranchNames()
	c.checkCodeOwners()
	return c, cmp.Or(c.checkPolicies(), c.checkContexts(), c.checkFleetRetested())
}

func (c *checker) hasSettings(target string) bool {
	return c.settings.For(target, repo.Plugins) != nil || c.settings.For(target, repo.Tide) != nil
}

// add reports advice as a warning, and what Prow refuses to act on as an error, wherever it is written.
func (c *checker) add(rule, about string, at diag.Pos, target, message string) {
	severity := diag.Warning
	if rule == contextsConsistent || rule == protectionApplies {
		severity = diag.Error
	}
	c.report(diag.Finding{Severity: severity, Pos: at, Subject: subject(target), Rule: rule, Message: message}, about, c.inProw[at] || c.isJob(target, at))
}

func (c *checker) isJob(target string, at diag.Pos) bool {
	return slices.ContainsFunc(c.jobs[target], func(j *fleet.Job) bool { return j.Pos == at })
}

// addGraded makes a finding an error only if the settings under jobs/ have a part in it, since
// something outside Prow may make up for what an imported installation lacks.
func (c *checker) addGraded(rule, about string, at diag.Pos, target string, fromJobs bool, message string) {
	severity := diag.Warning
	if fromJobs {
		severity = diag.Error
	}
	c.report(diag.Finding{Severity: severity, Pos: at, Subject: subject(target), Rule: rule, Message: message}, about, !fromJobs && about != "")
}

// report applies the baseline and rules.severity. A finding is importable if an import can have brought its cause.
func (c *checker) report(finding diag.Finding, about string, importable bool) {
	entry := [3]string{finding.Rule, cmp.Or(about, "settings"), cmp.Or(finding.Subject.Name, "settings")}
	if c.fleet.Rules.Baseline.Get(entry[:]...) != nil {
		return
	}
	if importable {
		c.entries = append(c.entries, entry)
	}
	if set := c.fleet.Rules.Severity.Get(finding.Rule); set != nil {
		finding.Severity = diag.Severity(set.Text)
	}
	if finding.Severity == diag.Error || finding.Severity == diag.Warning {
		c.findings = append(c.findings, finding)
	}
}

func subject(target string) diag.Subject {
	switch {
	case target == "":
		return diag.Subject{}
	case strings.Contains(target, "/"):
		return diag.Subject{Kind: "repo", Name: target}
	}
	return diag.Subject{Kind: "org", Name: target}
}

func (c *checker) enabled(target, plugin string) bool {
	return slices.Contains(repo.Enabled(c.fleet.Plugins, target), plugin)
}

func (c *checker) isExternal(target string, keys ...string) bool {
	return c.settings.For(target, repo.External).Get(keys...) != nil
}

func (c *checker) checkTriggers() {
	for _, target := range c.settings.Repos() {
		if len(c.jobs[target]) == 0 || c.enabled(target, "trigger") || c.isExternal(target, "trigger") {
			continue
		}
		at := c.jobs[target][0].Pos
		fix := "Set plugins: trigger: true"
		off := c.settings.TurnsOff(target, "trigger")
		if off != nil {
			at = off.Pos
		}
		for _, other := range repo.PluginTargets(c.fleet.Plugins) {
			if repo.DiffersInCase(other, target) && c.enabled(other, "trigger") {
				fix = "It is on for " + other + ", and Prow minds the case of a name: spell both as GitHub does"
			}
		}
		c.addGraded(triggerEnabled, "", at, target, off != nil || c.settings.For(target, repo.Plugins) != nil,
			"the trigger plugin is off. No pull request or push would start the repo's jobs. "+fix+", or say what starts them in external: trigger.")
	}
}
