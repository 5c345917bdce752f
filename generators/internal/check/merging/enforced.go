package merging

import (
	"slices"
	"strconv"

	"k8s.io/utils/ptr"
	"sigs.k8s.io/prow/pkg/config"

	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

// terms are what GitHub does on a protected branch, each worded to follow "branch protection".
type terms []string

// termsOf follows the request that the branchprotector makes. Of the contexts, it has only the given ones.
func termsOf(policy *config.Policy, contexts cases) (t terms) {
	for _, context := range contextsOf(*policy) {
		if _, wanted := contexts[context]; wanted {
			t = append(t, "requires the context "+strconv.Quote(context))
		}
	}
	t.addIf(ptr.Deref(policy.RequiredStatusChecks, config.ContextPolicy{}).Strict, "requires pull requests to be up to date")
	t.addIf(policy.Admins, "holds for admins")
	t.addIf(policy.RequiredLinearHistory, "requires a linear history")
	t.addIf(policy.RequireSignedCommits, "requires signed commits")
	t.addIf(policy.AllowForcePushes, "allows force pushes")
	t.addIf(policy.AllowDeletions, "allows deletion")
	if pushers := policy.Restrictions; pushers != nil {
		t = append(t, "limits who can push")
		t.allow("push", slices.Concat(pushers.Apps, pushers.Users), pushers.Teams)
	}
	// Without a count, the branchprotector drops all that is said of reviews.
	reviews := policy.RequiredPullRequestReviews
	if reviews == nil || reviews.Approvals == nil {
		return t
	}
	t = append(t, "requires "+diag.Count(*reviews.Approvals, "approving review"))
	t.addIf(reviews.RequireOwners, "requires a review from code owners")
	t.addIf(reviews.DismissStale, "dismisses stale reviews")
	if who := reviews.DismissalRestrictions; who != nil {
		t = append(t, "limits who can dismiss reviews")
		t.allow("dismiss reviews", who.Users, who.Teams)
	}
	if who := reviews.BypassRestrictions; who != nil {
		t.allow("bypass reviews", who.Users, who.Teams)
	}
	return t
}

func (t *terms) addIf(on *bool, term string) {
	if ptr.Deref(on, false) {
		*t = append(*t, term)
	}
}

func (t *terms) allow(action string, accounts, teams []string) {
	for _, account := range accounts {
		*t = append(*t, "lets "+account+" "+action)
	}
	for _, team := range teams {
		*t = append(*t, "lets the team "+team+" "+action)
	}
}

func (t terms) beyond(other terms) terms {
	return slices.DeleteFunc(slices.Clone(t), func(term string) bool { return slices.Contains(other, term) })
}
