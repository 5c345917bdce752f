package release

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/prow/pkg/kube"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// The annotations of config-forker and TestGrid.
const (
	markKey         = "fork-per-release"
	replacementsKey = "fork-per-release-replacements"
	deletionsKey    = "fork-per-release-deletions"
	intervalsKey    = "fork-per-release-periodic-interval"
	cronsKey        = "fork-per-release-cron"
	tieredKey       = "fork-per-release-generic-suffix"
	dashboardsKey   = "testgrid-dashboards"
	tabKey          = "testgrid-tab-name"
)

type branchJob struct {
	*fleet.Job
	stated *tree.Node
}

func (j *branchJob) annotation(key string) string { return j.stated.Get("annotations", key).Value() }

func (j *branchJob) isMarked() bool { return j.annotation(markKey) == "true" }

// isTiered means that its forks are named for their age, as -beta or -stable1, and not for a version.
func (j *branchJob) isTiered() bool {
	return j.Kind == job.Periodic && j.annotation(tieredKey) == "true"
}

// statedRepo also reads the labels by which a periodic that clones nothing tells Prow its repo.
func (j *branchJob) statedRepo() string {
	org, repo := j.stated.Get("labels", kube.OrgLabel).Value(), j.stated.Get("labels", kube.RepoLabel).Value()
	if field := j.stated.Get("repo"); field != nil || org == "" || repo == "" {
		return field.Value()
	}
	return org + "/" + repo
}

func (j *branchJob) refs() []*tree.Node { return j.stated.Get("extra_refs").Each() }

func (j *branchJob) clonesAnyAt(branch Branch) bool {
	return slices.ContainsFunc(j.refs(), func(ref *tree.Node) bool { return ref.Get("base_ref").Value() == string(branch) })
}

func (j *branchJob) clones(repo string, branch Branch) bool {
	return slices.ContainsFunc(j.refs(), func(ref *tree.Node) bool { return repoOf(ref) == repo && ref.Get("base_ref").Value() == string(branch) })
}

func repoOf(ref *tree.Node) string { return ref.Get("org").Value() + "/" + ref.Get("repo").Value() }

// nameIn returns the one branch that an item of branches is meant for, or "". An imported name is a
// pattern, often with its dots unescaped.
func nameIn(item *tree.Node) string {
	if item.Kind == tree.String {
		return item.Text
	}
	name := strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(job.BranchRegexp(item), "^"), "$"), `\.`, ".")
	if !plainBranch.MatchString(name) || strings.Contains(name, "+") {
		return ""
	}
	return name
}

func matches(item *tree.Node, branch string) bool {
	matched, _ := regexp.MatchString(job.BranchRegexp(item), branch) // checked when read
	return matched
}

func (j *branchJob) lists(branch Branch) bool {
	return slices.ContainsFunc(j.stated.Get("branches").Each(), func(item *tree.Node) bool { return nameIn(item) == string(branch) })
}

func (j *branchJob) runsOn(branch string) bool {
	has := func(item *tree.Node) bool { return matches(item, branch) }
	branches := j.stated.Get("branches").Each()
	included := len(branches) == 0 || slices.ContainsFunc(branches, has)
	return included && !slices.ContainsFunc(j.stated.Get("skip_branches").Each(), has)
}

// strays reports whether the job runs on a branch only because Prow finds release-1.1 in release-1.10.
func (j *branchJob) strays(onto Branch) bool {
	branches := j.stated.Get("branches").Each()
	return len(branches) > 0 && j.runsOn(string(onto)) && !slices.ContainsFunc(branches, func(item *tree.Node) bool {
		meantForAnother := nameIn(item) != "" && nameIn(item) != string(onto)
		return matches(item, string(onto)) && !meantForAnother
	})
}

func (j *branchJob) isInFileOf(branch Branch) bool {
	name := strings.TrimSuffix(path.Base(j.Pos.File), path.Ext(j.Pos.File))
	return name+".cue" == branch.fileName() || name == branch.version()
}

// mentions reports whether anything but its name ties a job to a release.
func (j *branchJob) mentions(branch Branch) (found bool) {
	version := regexp.MustCompile(`(?:^|[^\d.])` + regexp.QuoteMeta(branch.version()) + `(?:\D|$)`)
	j.stated.Without("name").Walk(func(n *tree.Node) { found = found || version.MatchString(n.Text) })
	return found || j.isInFileOf(branch)
}

func word(text string) *regexp.Regexp {
	return regexp.MustCompile(`\b` + regexp.QuoteMeta(text) + `\b`)
}

func hasWord(text, wanted string) bool { return word(wanted).MatchString(text) }
