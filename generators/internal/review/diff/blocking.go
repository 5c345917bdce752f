package diff

import (
	"cmp"
	"slices"

	"sigs.k8s.io/prow/pkg/config"

	"github.com/bowsprit-ci/bowsprit/generators/internal/check/merging"
	"github.com/bowsprit-ci/bowsprit/internal/jobdiff"
	"github.com/bowsprit-ci/bowsprit/internal/prowjob"
)

// blockingRisks also finds what a change to Tide or branch protection does to a job that itself stays the same.
func blockingRisks(before, after *config.Config, p *jobdiff.Pair) (messages []string) {
	oldJob, newJob := presubmitOf(p.Before), presubmitOf(p.After)
	if oldJob == nil && newJob == nil {
		return nil
	}
	repo := reported(p).Repo
	oldPolicy, newPolicy := merging.For(before, repo), merging.For(after, repo)
	was, is := oldPolicy.Blocks(oldJob, merging.AnyBranch), newPolicy.Blocks(newJob, merging.AnyBranch)
	if was != is {
		messages = append(messages, describeBlocking(was, is, ""))
	} else if is != merging.Never && !jobdiff.SameBranches(oldJob.Brancher, newJob.Brancher) {
		messages = append(messages, "blocks merges on other branches than before")
	}
	if was != merging.Never && is != merging.Never && oldJob.Context != newJob.Context {
		messages = append(messages, "blocks merges under another context than before")
	}
	if was == merging.ByFiles && is == merging.ByFiles && filesOf(oldJob.RegexpChangeMatcher) != filesOf(newJob.RegexpChangeMatcher) {
		messages = append(messages, "blocks merges for other files than before")
	}
	for _, branch := range branchesToCompare(oldPolicy, newPolicy, cmp.Or(newJob, oldJob)) {
		wasHere, isHere := oldPolicy.Blocks(oldJob, branch), newPolicy.Blocks(newJob, branch)
		saidAlready := wasHere == was && isHere == is
		if wasHere != isHere && !saidAlready {
			messages = append(messages, describeBlocking(wasHere, isHere, " to "+branch))
		}
	}
	return messages
}

func presubmitOf(job *prowjob.Job) *config.Presubmit {
	if job == nil {
		return nil
	}
	return job.Presubmit
}

// branchesToCompare are those with settings of their own, and those that branch protection starts or stops including.
func branchesToCompare(before, after merging.Policy, job *config.Presubmit) []string {
	known := slices.Concat(before.FilteredBranches(), after.FilteredBranches(), prowjob.PlainBranches(job.Branches))
	crossing := slices.DeleteFunc(known, func(branch string) bool { return before.Includes(branch) == after.Includes(branch) })
	branches := slices.Concat(before.NamedBranches(), after.NamedBranches(), crossing)
	slices.Sort(branches)
	return slices.Compact(branches)
}

func describeBlocking(was, is merging.When, where string) string {
	switch {
	case is == merging.Never:
		return "stops blocking merges" + where
	case was == merging.Never && is == merging.Always:
		return "starts blocking merges" + where
	case was == merging.Never:
		return "starts blocking merges" + where + ", " + string(is)
	case is == merging.Always:
		return "starts blocking all merges" + where + "; it blocked only " + string(was)
	case was == merging.Always:
		return "stops blocking all merges" + where + ", and blocks only " + string(is)
	}
	return "blocks merges" + where + " " + string(is) + ", no longer " + string(was)
}

func filesOf(job config.RegexpChangeMatcher) [2]string {
	return [2]string{job.RunIfChanged, job.SkipIfOnlyChanged}
}
