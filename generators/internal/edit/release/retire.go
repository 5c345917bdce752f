package release

import (
	"slices"
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/edit"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Retirement is the plan for a release branch's end. Its edits take the branch from jobs that have others too.
type Retirement struct {
	edit.Change
	// Warnings name the jobs that stay, and may be the release's all the same.
	Warnings diag.List
	// InYAML are the branch's jobs that are in YAML.
	InYAML []*fleet.Job
}

// PlanRetirement leaves skip_branches alone: without its entry, the trunk's job would start to run on the branch.
func PlanRetirement(fleet *fleet.Fleet, branch Branch, repos []string) (Retirement, error) {
	p, err := newProject(fleet, repos, "")
	if err != nil {
		return Retirement{}, err
	}
	plan := Retirement{Change: edit.Change{IsRetired: branch.isSpelled}}
	for _, j := range p.jobs {
		report := plan.Warnings.About(diag.Job(j.Name))
		branches := j.stated.Get("branches").Each()
		others := slices.DeleteFunc(slices.Clone(branches), func(item *tree.Node) bool { return nameIn(item) == string(branch) })
		ours := p.owns(j.Repo())
		listsIt := ours && j.lists(branch)
		testsOnlyIt := p.isPeriodicOf(j, branch)
		switch {
		case j.YAML != nil && (testsOnlyIt || listsIt):
			plan.InYAML = append(plan.InYAML, j.Job)
		case testsOnlyIt, listsIt && len(others) == 0:
			plan.Removals = append(plan.Removals, j.Job)
		case listsIt:
			plan.Edits = append(plan.Edits, edit.Edit{Job: j.Job, Fields: tree.NewMap("", tree.NewList("branches", others...))})
		case slices.Contains(p.cloned(j), string(branch)):
			report.Warnf(j.Pos, "extra_refs", "this stays, as it is for another branch or repo, but it clones %s", branch)
		case ours && j.runsOn(string(branch)) && slices.ContainsFunc(branches, branch.isSpelledIn):
			report.Warnf(j.Pos, "branches", "this stays, as a pattern gives it %s; change the pattern by hand", branch)
		case j.Kind == job.Periodic && p.isTiedOnlyByName(j, branch):
			report.Warnf(j.Pos, "", "this stays, as its name may be of %s or of another version; remove it by hand if it is that release's", branch)
		case j.Kind == job.Periodic && p.isTiedOnlyByFile(j, branch):
			report.Warnf(j.Pos, "", "this stays, as only its file's name ties it to %s; remove it by hand if it is that release's", branch)
		}
	}
	return plan, nil
}

func (p *project) isTiedOnlyByFile(j *branchJob, branch Branch) bool {
	if !j.isInFileOf(branch) || len(p.cloned(j)) > 0 {
		return false
	}
	isAnothers := p.servesItsFolder(j) || j.clonesAnyAt(branch)
	return !isAnothers
}

// isTiedOnlyByName finds a periodic such as soak-2-1-1.
func (p *project) isTiedOnlyByName(j *branchJob, branch Branch) bool {
	if !strings.HasSuffix(j.Name, "-"+branch.spellings()[0]) || len(p.cloned(j)) > 0 || j.clonesAnyAt(branch) {
		return false
	}
	return slices.ContainsFunc(p.homes(j), p.owns) && !p.isFiledUnderAnother(j, branch)
}

// isSpelledIn reports whether a pattern singles the branch out, as release-1.(1|2) does and release-.* does not.
func (b Branch) isSpelledIn(item *tree.Node) bool {
	return matches(item, string(b)) && strings.ContainsAny(job.BranchRegexp(item), "0123456789") && !strings.Contains(job.BranchRegexp(item), "0-9")
}
