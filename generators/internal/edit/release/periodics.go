package release

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// isPeriodicOf reports whether a periodic is one release's own. One that clones none of the repos has to
// carry the release's name, and either belong with the project or be the fork of a marked job.
func (p *project) isPeriodicOf(j *branchJob, branch Branch) bool {
	if j.Kind != job.Periodic {
		return false
	}
	if cloned := p.cloned(j); len(cloned) > 0 {
		return slices.Contains(cloned, string(branch)) && !p.testsLaterThan(j, branch)
	}
	if j.clonesAnyAt(branch) {
		return false
	}
	isOurs := p.isHomeOf(j) && p.isNamedFor(j, branch)
	isFork := p.forksFor(branch).Has(j) && !p.servesItsFolder(j)
	if !isOurs && !isFork {
		return false
	}
	return !p.isFiledUnderAnother(j, branch)
}

// testsLaterThan finds a job such as an upgrade from the old release to a later one, or to the trunk.
func (p *project) testsLaterThan(j *branchJob, branch Branch) bool {
	cloned := p.cloned(j)
	if slices.ContainsFunc(cloned, func(other string) bool { return Branch(other).follows(branch) }) {
		return true
	} else if j.isInFileOf(branch) {
		return false
	}
	// A release's job may take its tools from the trunk of another of the repos.
	startsAtTrunk := cloned[0] != string(branch) && !numbered.MatchString(cloned[0])
	return startsAtTrunk || slices.ContainsFunc(j.refs(), func(ref *tree.Node) bool {
		return p.isTrunk(ref.Get("base_ref").Value()) && j.clones(repoOf(ref), branch)
	})
}

// isNamedFor goes by a job's file, the end of its name, or the dashboard of one that has a tier.
func (p *project) isNamedFor(j *branchJob, branch Branch) bool {
	if j.isInFileOf(branch) {
		return true
	}
	if stem, found := strings.CutSuffix(j.Name, "-"+branch.spellings()[0]); found {
		// soak-2-1-1 is for 1.1 only if there is a soak-2.
		hasOriginal := func(trunk string) bool {
			return len(p.named[j.called(stem)])+len(p.named[j.called(stem+"-"+trunk)]) > 0
		}
		return !endsInNumber.MatchString(stem) || slices.ContainsFunc(p.trunks, hasOriginal)
	}
	return j.isTiered() && hasWord(j.annotation(dashboardsKey)+" "+j.annotation(tabKey), branch.version())
}

func (p *project) isFiledUnderAnother(j *branchJob, branch Branch) bool {
	return !j.isInFileOf(branch) && slices.ContainsFunc(p.branches, func(other string) bool {
		return numbered.MatchString(other) && j.isInFileOf(Branch(other))
	})
}

func (p *project) forksFor(branch Branch) sets.Set[*branchJob] {
	if p.forks[branch] != nil {
		return p.forks[branch]
	}
	forks := sets.New[*branchJob]()
	for _, original := range p.jobs {
		if original.Kind != job.Periodic || !original.isMarked() {
			continue
		}
		for j := range p.versionsOf(original, branch) {
			// A tier says nothing of the release that holds it.
			isForBranch := !j.hasTier() || p.isNamedFor(j, branch)
			if j != original && isForBranch {
				forks.Insert(j)
			}
		}
	}
	p.forks[branch] = forks
	return forks
}

// servesItsFolder reports whether a periodic clones nothing, and stands among another repo's jobs.
func (p *project) servesItsFolder(j *branchJob) bool {
	homes := p.homes(j)
	return len(j.refs()) == 0 && p.allTested.HasAny(homes...) && !slices.ContainsFunc(homes, p.owns)
}
