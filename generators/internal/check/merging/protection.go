package merging

import (
	"slices"
	"strings"

	"k8s.io/utils/ptr"
	"sigs.k8s.io/prow/pkg/config"

	"github.com/bowsprit-ci/bowsprit/internal/prowjob"
)

// Protects reports whether the branchprotector has GitHub enforce a policy on the branch.
func (p Policy) Protects(branch string) bool {
	policy := p.protectionOf(branch)
	return p.Includes(branch) && !ptr.Deref(policy.Unmanaged, false) && p.isOn(policy)
}

// ProtectsSomeBranch reports whether Protects is true of any.
func (p Policy) ProtectsSomeBranch() bool {
	return p.Protects(AnyBranch) || slices.ContainsFunc(p.NamedBranches(), p.Protects)
}

// Includes reports whether a branch passes branch protection's include and exclude. As in the
// branchprotector, one with a policy of its own always does, and exclude counts only without include.
func (p Policy) Includes(branch string) bool {
	repo := p.repoProtection()
	_, named := repo.Branches[branch]
	switch {
	case named, branch == AnyBranch:
		return true
	case len(repo.Include) > 0:
		return matchesAny(repo.Include, branch)
	}
	return !matchesAny(repo.Exclude, branch)
}

// FilteredBranches returns those that include and exclude name in full.
func (p Policy) FilteredBranches() []string {
	repo := p.repoProtection()
	isPrefix := func(expression string) bool { return !strings.HasSuffix(expression, "$") }
	return prowjob.PlainBranches(slices.DeleteFunc(slices.Concat(repo.Include, repo.Exclude), isPrefix))
}

// repoProtection is empty in an org that the settings do not list, as Prow leaves those alone.
func (p Policy) repoProtection() *config.Repo {
	if _, listed := p.prow.BranchProtection.Orgs[p.org]; !listed {
		return &config.Repo{}
	}
	return p.prow.BranchProtection.GetOrg(p.org).GetRepo(p.repo)
}

// protectionOf merges the levels, whether or not anything enforces the result. One that Prow refuses is off.
func (p Policy) protectionOf(branch string) config.Policy {
	merged, err := p.repoProtection().GetBranch(branch)
	if err != nil {
		return config.Policy{Protect: new(false)}
	}
	return merged.Policy
}

func (p Policy) isOn(policy config.Policy) bool {
	_, listed := p.prow.BranchProtection.Orgs[p.org]
	byDefault := listed && ptr.Deref(p.prow.BranchProtection.ProtectTested, false)
	return ptr.Deref(policy.Protect, byDefault)
}

// protectionRequires reports whether GitHub waits for the job's context.
func (p Policy) protectionRequires(job *config.Presubmit, branch string) bool {
	if !p.Protects(branch) {
		return false
	}
	if own := prowjob.PlainBranches(job.Branches); branch == AnyBranch && len(own) > 0 {
		runsOnlyThere := len(own) == len(job.Branches)
		if runsOnlyThere && !slices.ContainsFunc(own, p.Includes) {
			return false
		}
	}
	policy := p.protectionOf(branch)
	return slices.Contains(contextsOf(policy), job.Context) || listOf(job, policy) == Required
}

func contextsOf(policy config.Policy) []string {
	return ptr.Deref(policy.RequiredStatusChecks, config.ContextPolicy{}).Contexts
}

// RequiresCodeOwners reports whether a pull request to the branch needs a review from CODEOWNERS.
func (p Policy) RequiresCodeOwners(branch string) bool {
	reviews := p.protectionOf(branch).RequiredPullRequestReviews
	return p.Protects(branch) && reviews != nil && ptr.Deref(reviews.RequireOwners, false)
}
