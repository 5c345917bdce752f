package repos

import (
	"path"
	"slices"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/check/merging"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/repo"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// checkFleetRetested warns if Tide merges the workspace's pull requests by GitHub Actions alone.
// When the base moves, Tide runs only Prow's jobs again.
func (c *checker) checkFleetRetested() error {
	target, branch := c.fleet.OwnRepo()
	mergesThere := func(query *tree.Node) bool { return repo.MergesInto(query, branch) }
	if target == "" || c.prow.InRepoConfigEnabled(target) || !slices.ContainsFunc(c.queriesFor(target), mergesThere) {
		return nil
	}
	someJobFile := path.Join(c.fleet.Delivery.Path, paths.Jobs, target, "jobs.cue")
	for _, written := range c.jobs[target] {
		if written.Kind != job.Presubmit {
			continue
		}
		found, err := c.presubmits(target, written.Context())
		if err != nil || slices.ContainsFunc(found, func(p presubmit) bool {
			blocks := merging.For(c.prow, target).Blocks(p.Presubmit, branch)
			return blocks == merging.Always || blocks == merging.ByFiles && p.RunsAgainstChanges([]string{someJobFile})
		}) {
			return err
		}
	}
	c.addGraded(fleetRetested, "", c.fleet.Delivery.Pos, target, false, "Tide merges this workspace's pull requests, and no presubmit holds them up. "+
		"Tide does not run GitHub Actions again when "+branch+" moves, so two that each passed can break it. Add a presubmit that runs `bowsprit check`.")
	return nil
}

// checkDeliveryUnprotected warns if the branchprotector would close the branch that the workflow pushes to.
func (c *checker) checkDeliveryUnprotected() {
	target, _ := c.fleet.OwnRepo()
	if target == "" || !c.fleet.Delivery.OnlyChecked || !c.fleet.Serves(fleet.BranchProtector) {
		return
	}
	if branch := c.fleet.Delivery.Followed(); merging.For(c.prow, target).Protects(branch) {
		c.add(settingServed, "protection of "+branch, c.fleet.Wanted[fleet.BranchProtector].Pos, target,
			"the branchprotector would protect "+branch+". The workflow that delivers the fleet might not be able to push there. Leave it out, with exclude or include.")
	}
}
