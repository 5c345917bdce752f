package revivalpolicy

import (
	"cmp"
	"reflect"
	"slices"

	"k8s.io/utils/ptr"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
)

// InRepo tells the workspace's jobs from those of an in-repo config, which a pull request can write.
// A run does not say which it is.
type InRepo struct {
	// Vouched has the own policies of the workspace's presubmits and postsubmits, by repo and name.
	Vouched map[string]map[string][]v1alpha1.RevivalPolicy `json:"vouched,omitempty"`
}

// Vouch notes that the workspace gives a job this policy.
func (r *InRepo) Vouch(repo, job string, own v1alpha1.RevivalPolicy) {
	if r.Vouched == nil {
		r.Vouched = map[string]map[string][]v1alpha1.RevivalPolicy{}
	}
	if r.Vouched[repo] == nil {
		r.Vouched[repo] = map[string][]v1alpha1.RevivalPolicy{}
	}
	if !r.has(repo, job, own) {
		r.Vouched[repo][job] = append(r.Vouched[repo][job], own)
	}
}

func (r *InRepo) has(repo, job string, own v1alpha1.RevivalPolicy) bool {
	return slices.ContainsFunc(r.Vouched[repo][job], func(vouched v1alpha1.RevivalPolicy) bool { return reflect.DeepEqual(vouched, own) })
}

func (r *InRepo) vouchesFor(run *prowv1.ProwJobSpec, own v1alpha1.RevivalPolicy) bool {
	// A periodic has no refs, and no repo can define one.
	return r == nil || run.Refs == nil || r.has(run.Refs.OrgRepoString(), run.Job, own)
}

// tightenOnly drops from a job's own policy whatever would give it more than it inherits.
func tightenOnly(inherited, own v1alpha1.RevivalPolicy) v1alpha1.RevivalPolicy {
	only := func(stricter bool, setting *bool) *bool {
		if ptr.Deref(setting, !stricter) != stricter {
			return nil
		}
		return setting
	}
	own.Enabled, own.ObserveOnly, own.ErrorOnTermination = only(false, own.Enabled), only(true, own.ObserveOnly), only(true, own.ErrorOnTermination)
	atMost := func(wanted, limit *int) *int {
		if wanted == nil {
			return nil
		}
		return new(min(*wanted, *cmp.Or(limit, inherited.MaxRevivals)))
	}
	own.MaxRevivals = atMost(own.MaxRevivals, inherited.MaxRevivals)
	own.Budgets.Drained = atMost(own.Budgets.Drained, inherited.Budgets.Drained)
	own.Budgets.Preempted = atMost(own.Budgets.Preempted, inherited.Budgets.Preempted)
	own.Budgets.Refused = atMost(own.Budgets.Refused, inherited.Budgets.Refused)
	if most := inherited.RetryMemoryUpTo; own.RetryMemoryUpTo != nil && (most == nil || most.Cmp(*own.RetryMemoryUpTo) < 0) {
		own.RetryMemoryUpTo = nil
	}
	own.TerminationConditionReasons = slices.DeleteFunc(own.TerminationConditionReasons, func(reason string) bool {
		return !slices.Contains(inherited.TerminationConditionReasons, reason)
	})
	return own
}
