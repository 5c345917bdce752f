package repos

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/utils/ptr"
	"sigs.k8s.io/prow/pkg/config"

	"github.com/bowsprit-ci/bowsprit/generators/internal/check/merging"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/repo"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// checkProtection asks Prow for the policies now: its loader accepts some that fail when they are applied.
func (c *checker) checkProtection(target string, presubmits []config.Presubmit, branches []string) {
	org, name, _ := strings.Cut(target, "/")
	policy := c.prow.BranchProtection.GetOrg(org).GetRepo(name)
	unmanaged := ptr.Deref(policy.Unmanaged, false) && !policy.HasManagedBranches()
	if unmanaged || !c.isVisited(target, len(presubmits) > 0) {
		return
	}
	levels := repo.Policies(c.fleet.Config, repo.ProtectionPath, target)
	own := cmp.Or(c.settings.For(target, repo.Protection), levels[len(levels)-1])
	statesPolicy := len(own.Without("branches", "repos", "unmanaged").Each()) > 0
	if statesPolicy && policy.Protect == nil && !merging.For(c.prow, target).ProtectsSomeBranch() {
		c.add(protectionOn, repo.Protection, own.Pos, target, "this protects nothing until protect is true. Set that, or false if it is meant.")
	}
	for _, level := range levels {
		for _, expression := range slices.Concat(level.Get("include").Each(), level.Get("exclude").Each()) {
			if _, err := regexp.Compile(expression.Text); err != nil {
				c.add(protectionApplies, expression.Text, expression.Pos, target, fmt.Sprintf("Prow could not apply this (%v). Correct the expression.", err))
			}
		}
	}
	for _, branch := range branches {
		err := c.apply(target, policy, branch, presubmits)
		if err == nil {
			continue
		}
		// A branch without a policy of its own fails for its repo's, and so do the others.
		ofBranch, about := levels[len(levels)-1].Get("branches", branch), "branches"
		if ofBranch != nil {
			about = "branch " + branch
		}
		cause := cmp.Or(ofBranch, own, levels[0])
		if protect := innermost(append(slices.Clip(levels), ofBranch), "protect"); protect != nil {
			cause = protect
		}
		c.add(protectionApplies, about, cause.Pos, target, fmt.Sprintf("Prow could not apply this (%s). Set protect: true, or unmanaged: true to leave the branches alone.",
			strings.TrimPrefix(err.Error(), org+"/"+name+"="+branch+" ")))
	}
}

// isVisited reports whether the branchprotector looks at a repo.
func (c *checker) isVisited(target string, hasPresubmits bool) bool {
	all := c.prow.BranchProtection
	org, name, _ := strings.Cut(target, "/")
	_, orgListed := all.Orgs[org]
	_, repoListed := all.Orgs[org].Repos[name]
	// An org that stands for its repos here has none listed, and is judged for those to come.
	withItsOrg := orgListed && (name == "" || all.GetOrg(org).Protect != nil)
	return repoListed || withItsOrg || hasPresubmits && ptr.Deref(all.ProtectTested, false)
}

// apply returns the error that the branchprotector would get for a branch.
func (c *checker) apply(target string, policy *config.Repo, branch string, presubmits []config.Presubmit) error {
	if !merging.For(c.prow, target).Includes(branch) {
		return nil
	}
	merged, err := policy.GetBranch(branch)
	if err != nil || ptr.Deref(merged.Unmanaged, false) {
		return err
	}
	org, name, _ := strings.Cut(target, "/")
	_, err = c.prow.GetPolicy(org, name, branch, *merged, presubmits, nil)
	return err
}

// innermost returns a field from the last of the policies that has it, or nil.
func innermost(policies []*tree.Node, keys ...string) (field *tree.Node) {
	for _, policy := range policies {
		field = cmp.Or(policy.Get(keys...), field)
	}
	return field
}

// checkStrict finds branches that must be up to date to merge, which Tide never makes them.
func (c *checker) checkStrict(target string) {
	levels := repo.Policies(c.fleet.Config, repo.ProtectionPath, target)
	if len(c.queriesFor(target)) == 0 {
		return
	}
	for _, branch := range append([]*tree.Node{nil}, levels[len(levels)-1].Get("branches").Each()...) {
		policies := append(slices.Clip(levels), branch)
		if strict := innermost(policies, "required_status_checks", "strict"); strict.True() && innermost(policies, "protect").True() {
			c.add(tideNotStrict, "strict", strict.Pos, target, "GitHub merges only a pull request that is up to date with its branch, and Tide never updates one. Remove strict: Tide tests against the newest base by itself.")
		}
	}
}

// checkUnmanaged finds settings in or below an unmanaged policy, which Prow never applies.
func (c *checker) checkUnmanaged(policy *tree.Node, target string, inherited bool) {
	unmanaged := inherited
	if stated := policy.Get("unmanaged"); stated != nil {
		unmanaged = stated.True()
	}
	managedBelow := false
	policy.Walk(func(n *tree.Node) {
		managedBelow = managedBelow || n.Key == "unmanaged" && n.Is(tree.Bool) && !n.True()
	})
	settings := policy.Without(append(protectorOptions, "unmanaged", "orgs", "repos", "branches")...).Each()
	if unmanaged && !managedBelow && len(settings) > 0 {
		c.add(protectionManaged, policy.Key, settings[0].Pos, target, "this policy is unmanaged, so Prow applies none of it. Remove the settings, or set unmanaged: false.")
	}
	for _, org := range policy.Get("orgs").Each() {
		c.checkUnmanaged(org, org.Key, unmanaged)
	}
	for _, below := range policy.Get("repos").Each() {
		c.checkUnmanaged(below, target+"/"+below.Key, unmanaged)
	}
	for _, branch := range policy.Get("branches").Each() {
		c.checkUnmanaged(branch, target, unmanaged)
	}
}

// protectorOptions stand beside the top policy, and are no part of it.
var protectorOptions = []string{"protect-tested-repos", "allow_disabled_policies", "allow_disabled_job_policies", "protect_repos_with_optional_jobs"}
