package diff

import (
	"maps"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/bowsprit-ci/bowsprit/generators/internal/check/merging"
	"github.com/bowsprit-ci/bowsprit/generators/internal/check/rules"
	"github.com/bowsprit-ci/bowsprit/generators/internal/review/report"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
	"github.com/bowsprit-ci/bowsprit/internal/jobdiff"
	"github.com/bowsprit-ci/bowsprit/internal/prowjob"
)

func clusterRisks(before, after *Snapshot) (risks []report.Risk) {
	for _, name := range slices.Sorted(maps.Keys(before.trusted)) {
		if trusted, exists := after.trusted[name]; exists && !trusted && before.trusted[name] {
			risks = append(risks, report.Risk{Message: "the cluster " + name + " is no longer marked as trusted, so the rules do not guard its credentials"})
		}
	}
	return risks
}

func trustRisks(before, after *Snapshot, p *jobdiff.Pair) []string {
	// Unmarking a cluster in the same change hides nothing.
	trustedCluster := func(j *prowjob.Job) string {
		if j != nil && (before.trusted[j.Base().Cluster] || after.trusted[j.Base().Cluster]) {
			return j.Base().Cluster
		}
		return ""
	}
	switch was, is := trustedCluster(p.Before), trustedCluster(p.After); {
	case was == "" && is == "":
	case p.Before == nil:
		return []string{"is new on the trusted cluster " + is}
	case p.After == nil:
		return []string{"is removed from the trusted cluster " + was}
	case is == "":
		return []string{"leaves the trusted cluster " + was}
	case was != is:
		return []string{"moves to the trusted cluster " + is}
	case before.trusted != nil && !before.trusted[is]:
		return []string{"runs on " + is + ", which becomes trusted"}
	case !p.IsUnchanged():
		return trustedChanges(p, " on the trusted cluster "+is)
	}
	return nil
}

// trustedChanges singles out what lets more people's code or commands reach a cluster's credentials.
func trustedChanges(p *jobdiff.Pair, where string) (messages []string) {
	if merging.RunsOnMoreBranches(p.Before.Brancher(), p.After.Brancher()) {
		messages = append(messages, "runs for more branches"+where)
	}
	if startsMore(p.Before, p.After) {
		messages = append(messages, "starts on more events"+where)
	}
	if messages == nil {
		return []string{"changes" + where}
	}
	return messages
}

// startsMore takes another filter of files for a wider one, since it cannot tell.
func startsMore(before, after *prowjob.Job) bool {
	wasAlways, was := startsOf(before)
	isAlways, is := startsOf(after)
	refiltered := is != [2]string{} && is != was
	return !wasAlways && (isAlways || refiltered)
}

// startsOf says whether every pull request or push starts a job, and if not, which files do.
func startsOf(j *prowjob.Job) (always bool, files [2]string) {
	switch {
	case j.Presubmit != nil:
		return j.Presubmit.AlwaysRun || j.Presubmit.RunBeforeMerge, filesOf(j.Presubmit.RegexpChangeMatcher)
	case j.Postsubmit != nil:
		return ptr.Deref(j.Postsubmit.AlwaysRun, true) && !j.Postsubmit.RegexpChangeMatcher.CouldRun(), filesOf(j.Postsubmit.RegexpChangeMatcher)
	}
	return true, files
}

// trustRuleRisks finds what lets more through the trust rules, though no job changes yet.
func trustRuleRisks(before, after *Snapshot) (risks []report.Risk) {
	was, is := before.settings[rulesPiece], after.settings[rulesPiece]
	if was == nil {
		return nil
	}
	add := func(message string) { risks = append(risks, report.Risk{Message: message}) }
	for _, folder := range is.Get("trustedFolders").Each() {
		if !slices.ContainsFunc(was.Get("trustedFolders").Each(), func(old *tree.Node) bool { return old.Text == folder.Text }) {
			add(folder.Text + " becomes a trusted folder")
		}
	}
	for _, rule := range rules.TrustRules {
		severity := is.Get("severity", rule)
		if severity != nil && severity.Text != string(diag.Error) && !tree.Equal(severity, was.Get("severity", rule)) {
			add("the severity of " + rule + " becomes " + severity.Text)
		}
		for _, about := range is.Get("baseline", rule).Each() {
			for _, excused := range about.Without(was.Get("baseline", rule, about.Key).Keys()...).Children {
				add("the baseline excuses " + excused.Key + " from " + rule + ": " + about.Key)
			}
		}
	}
	return risks
}
