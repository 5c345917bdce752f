package repos

import (
	"cmp"
	"maps"
	"slices"

	"github.com/bowsprit-ci/bowsprit/generators/internal/check/merging"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// checkCodeOwners warns of a CODEOWNERS that only asks for reviews, and lets a change merge without one.
func (c *checker) checkCodeOwners() {
	var first *tree.Node
	for _, dir := range slices.Sorted(maps.Keys(c.fleet.Scopes)) {
		first = cmp.Or(first, c.fleet.Scopes[dir].Owners)
	}
	if first == nil || c.fleet.OwnersFormat != fleet.GitHubOwners {
		return
	}
	target, branch := c.fleet.OwnRepo()
	if c.isExternal(target, "codeOwners") || merging.For(c.prow, target).RequiresCodeOwners(branch) {
		return
	}
	c.addGraded(ownersEnforced, "", first.Pos, target, false, "nothing here makes GitHub require a review from CODEOWNERS. A change could merge without its owners. "+
		"Set required_pull_request_reviews: require_code_owner_reviews: true in this repository's branch_protection, or say what requires it in fleet: external: codeOwners.")
}
