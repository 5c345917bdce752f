package repos

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/prow/pkg/config"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/repo"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// checkPolicies has Prow work out each repo's branch protection and Tide's contexts, with its presubmits.
func (c *checker) checkPolicies() error {
	c.checkUnmanaged(c.fleet.Config.Get(repo.ProtectionPath...), "", false)
	for _, target := range c.namedTargets() {
		c.checkStrict(target)
	}
	targets := c.policyTargets()
	// An org that says whether to protect has a policy for the repos that nothing here names.
	for _, org := range c.fleet.Config.Get(repo.ProtectionPath...).Get("orgs").Keys() {
		if c.prow.BranchProtection.GetOrg(org).Protect != nil && !slices.Contains(targets, org) {
			targets = append(targets, org)
		}
	}
	for _, target := range targets {
		presubmits, err := c.requirements(target)
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		branches := c.sampleBranches(target, presubmits)
		c.checkProtection(target, presubmits, branches)
		contradicted, err := c.checkAgainstJobs(target)
		if err != nil {
			return err
		}
		if !contradicted {
			c.checkContextPolicy(target, presubmits, branches)
		}
	}
	return nil
}

func (c *checker) checkContextPolicy(target string, presubmits []config.Presubmit, branches []string) {
	// With in-repo config on, Prow would clone the repo.
	alone := config.Config{ProwConfig: c.prow.ProwConfig, JobConfig: config.JobConfig{PresubmitsStatic: map[string][]config.Presubmit{target: presubmits}}}
	alone.InRepoConfig = config.InRepoConfig{}
	org, name, _ := strings.Cut(target, "/")
	for _, branch := range branches {
		if _, err := alone.GetTideContextPolicy(nil, org, name, branch, nil, ""); err != nil {
			about, at := c.contextNamedIn(err.Error(), target, branch)
			c.add(contextsConsistent, about, at, target, fmt.Sprintf("Tide refuses its contexts (%v), and would then merge nothing. Make the settings and the jobs agree.", err))
		}
	}
}

// contextNamedIn finds a context or expression of Tide's complaint: in the settings, or failing that in a job.
func (c *checker) contextNamedIn(complaint, target, branch string) (string, diag.Pos) {
	isNamed := func(text string) bool {
		return slices.ContainsFunc([]string{" " + text + " ", " " + text + ",", fmt.Sprintf("%q", text)}, func(form string) bool { return strings.Contains(complaint+" ", form) })
	}
	for _, top := range [][]string{repo.ContextsPath, repo.ProtectionPath} {
		levels := repo.Policies(c.fleet.Config, top, target)
		for _, policy := range slices.Backward(append(levels, levels[len(levels)-1].Get("branches", branch))) {
			for _, list := range append(slices.Clip(policy.Each()), policy.Get("required_status_checks", "contexts")) {
				if i := slices.IndexFunc(list.Each(), func(n *tree.Node) bool { return list.Is(tree.List) && isNamed(n.Text) }); i >= 0 {
					return list.Children[i].Text, list.Children[i].Pos
				}
			}
		}
	}
	for _, written := range c.jobs[target] {
		if written.Kind == job.Presubmit && isNamed(written.Context()) {
			return written.Context(), written.Pos
		}
	}
	return "contexts", cmp.Or(c.fleet.Config.Get(repo.ContextsPath...), c.fleet.Config).Pos
}
