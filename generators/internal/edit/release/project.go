package release

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

// project is the repos that are released together, in their fleet.
type project struct {
	repos []string
	// jobs are the whole fleet's.
	jobs  []*branchJob
	named map[jobName][]*branchJob
	// branches are those of the project that any job names.
	branches []string
	trunks   []string
	// forks has, for each branch that was asked about, the periodics that are named as a marked job's fork.
	forks map[Branch]sets.Set[*branchJob]
	// tested has, by folder, the repos of its presubmits and postsubmits, and allTested those of every folder.
	tested    map[string]sets.Set[string]
	allTested sets.Set[string]
}

// newProject takes an empty trunk for main or master.
func newProject(fleet *fleet.Fleet, repos []string, trunk string) (*project, error) {
	p := &project{
		repos: repos, named: map[jobName][]*branchJob{}, forks: map[Branch]sets.Set[*branchJob]{},
		tested: map[string]sets.Set[string]{}, allTested: sets.New[string](),
	}
	known := map[string]bool{}
	for _, j := range fleet.Jobs {
		j := &branchJob{j, j.Stated()}
		p.jobs = append(p.jobs, j)
		name := j.called(j.Name)
		if j.hasTier() {
			name = j.called(strings.TrimSuffix(j.Name, tierOf(j.Name)) + firstTier)
		}
		p.named[name] = append(p.named[name], j)
		if j.Kind != job.Periodic {
			p.tested[j.Scope.Dir] = sets.New(j.Repo()).Union(p.tested[j.Scope.Dir])
			p.allTested.Insert(j.Repo())
		}
		known[j.Home()] = true
		for _, ref := range j.refs() {
			known[repoOf(ref)] = true
		}
	}
	delete(known, "")
	for _, repo := range repos {
		if !known[repo] {
			return nil, fmt.Errorf("no job is for the repo %q; %s", repo, diag.Suggest(repo, slices.Collect(maps.Keys(known)), "write it as ORG/REPO"))
		}
	}
	p.branches = p.namedBranches()
	p.trunks = slices.DeleteFunc(slices.Clone(usualTrunks), func(name string) bool { return !slices.Contains(p.branches, name) })
	if trunk != "" {
		p.trunks = []string{trunk}
	} else if len(p.trunks) == 0 {
		p.trunks = usualTrunks
	}
	return p, nil
}

func (p *project) isTrunk(branch string) bool { return slices.Contains(p.trunks, branch) }

func (p *project) owns(repo string) bool { return slices.Contains(p.repos, repo) }

// homes returns the repo that a job belongs with. One that names none belongs with those that its folder tests,
// which need not be the one that the folder is called after.
func (p *project) homes(j *branchJob) []string {
	tested := p.tested[j.Scope.Dir]
	isReposFolder := j.Scope.Repo != "" && (len(tested) == 0 || tested.Has(j.Scope.Repo))
	switch {
	case j.statedRepo() != "":
		return []string{j.statedRepo()}
	case isReposFolder:
		return []string{j.Scope.Repo}
	}
	return tested.UnsortedList()
}

// isHomeOf reports whether a job belongs with the project's repos, and no other.
func (p *project) isHomeOf(j *branchJob) bool {
	homes := p.homes(j)
	return len(homes) > 0 && sets.New(p.repos...).HasAll(homes...)
}

// cloned returns the branches at which a job clones the project's repos.
func (p *project) cloned(j *branchJob) (branches []string) {
	for _, ref := range j.refs() {
		if p.owns(repoOf(ref)) {
			branches = append(branches, ref.Get("base_ref").Value())
		}
	}
	return branches
}

func (p *project) namedBranches() (names []string) {
	for _, j := range p.jobs {
		names = append(names, p.cloned(j)...)
		if p.owns(j.Repo()) {
			for _, item := range slices.Concat(j.stated.Get("branches").Each(), j.stated.Get("skip_branches").Each()) {
				names = append(names, nameIn(item))
			}
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}
