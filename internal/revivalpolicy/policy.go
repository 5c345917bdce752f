// Package revivalpolicy works out which revival settings apply to a job. The controller and
// `bowsprit explain` share it, so that they cannot disagree.
package revivalpolicy

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
	"sigs.k8s.io/yaml"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/placement"
)

// Config is the file that the generator writes for the controller.
type Config struct {
	MaxPerHour int `json:"maxPerHour"`
	// MaxPerHourPerRepo is nil for the default. Read it with RepoLimit.
	MaxPerHourPerRepo *int `json:"maxPerHourPerRepo,omitempty"`
	// InRepo is set if repos can define jobs of their own.
	InRepo *InRepo `json:"inRepo,omitempty"`
	// Clusters are the ones that the controller watches.
	Clusters map[string]Cluster `json:"clusters"`
	OptOut   map[string]Rule    `json:"optOut,omitempty"`
}

// RepoLimit is the most revivals in an hour for one repo's jobs.
func (c *Config) RepoLimit() int { return ptr.Deref(c.MaxPerHourPerRepo, (c.MaxPerHour+1)/2) }

// Cluster has a cluster's settings laid over the fleet's.
type Cluster struct {
	Trusted bool                   `json:"trusted,omitempty"`
	Policy  v1alpha1.RevivalPolicy `json:"policy"`
	// ShutdownGrace is zero if it is not known.
	ShutdownGrace metav1.Duration `json:"shutdownGracePeriod,omitzero"`
	// SpotLabels are those that its spot nodes have. They and SpotStorm are set once the fleet uses capacity.
	SpotLabels []string  `json:"spotLabels,omitempty"`
	SpotStorm  SpotStorm `json:"spotStorm,omitzero"`
}

// SpotStorm is as in schemas/clusters.cue.
type SpotStorm struct {
	Nodes  int             `json:"nodes"`
	Within metav1.Duration `json:"within"`
	Pause  metav1.Duration `json:"pause"`
}

// Parse reads a Config. An unknown field is an error: it could be an opt-out that this release would miss.
func Parse(data []byte) (*Config, error) {
	var config Config
	if err := yaml.UnmarshalStrict(data, &config); err != nil {
		return nil, err
	}
	if config.Clusters == nil {
		return nil, errors.New("clusters is missing")
	}
	return &config, nil
}

// ParseAnnotation reads a job's own policy, which may have been written by hand. "" is no policy.
func ParseAnnotation(text string) (own v1alpha1.RevivalPolicy, err error) {
	if text == "" {
		return own, nil
	}
	if placement.HasSlowQuantity(text) {
		return own, fmt.Errorf("its annotation %s has a number that is out of range", v1alpha1.RevivalPolicyAnnotation)
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&own)
	for _, n := range []*int{own.MaxRevivals, own.Budgets.Drained, own.Budgets.Preempted, own.Budgets.Refused} {
		if n != nil && (*n < 0 || *n > MostRevivals) {
			err = fmt.Errorf("%d is not from 0 to %d", *n, MostRevivals)
		}
	}
	if err != nil {
		return own, fmt.Errorf("its annotation %s is not a policy: %w", v1alpha1.RevivalPolicyAnnotation, err)
	}
	return own, nil
}

// Merge lays one layer over another.
func Merge(base, over v1alpha1.RevivalPolicy) v1alpha1.RevivalPolicy {
	if over.TerminationConditionReasons == nil {
		over.TerminationConditionReasons = base.TerminationConditionReasons
	}
	over.Enabled = cmp.Or(over.Enabled, base.Enabled)
	over.ObserveOnly = cmp.Or(over.ObserveOnly, base.ObserveOnly)
	over.MaxRevivals = cmp.Or(over.MaxRevivals, base.MaxRevivals)
	over.ErrorOnTermination = cmp.Or(over.ErrorOnTermination, base.ErrorOnTermination)
	over.RetryMemoryUpTo = cmp.Or(over.RetryMemoryUpTo, base.RetryMemoryUpTo)
	over.Budgets.Drained = cmp.Or(over.Budgets.Drained, base.Budgets.Drained)
	over.Budgets.Preempted = cmp.Or(over.Budgets.Preempted, base.Budgets.Preempted)
	over.Budgets.Refused = cmp.Or(over.Budgets.Refused, base.Budgets.Refused)
	return over
}

// Job is what the policy depends on.
type Job struct {
	Labels, Annotations map[string]string
	Spec                *prowv1.ProwJobSpec
}

// Policy is the settings in effect for one job.
type Policy struct {
	// Off says why the job is left to Prow. If it is set, nothing else is but OptedOut.
	Off string
	// OptedOut means that it is off for this job, by its own policy or a rule, and not for its whole cluster.
	OptedOut                                         bool
	ObserveOnly, ErrorOnTermination, ErrorOnEviction bool
	Reasons                                          []string
	MaxRevivals, Drained, Preempted, Refused         int
	// RetryMemoryUpTo is zero for no retry.
	RetryMemoryUpTo resource.Quantity
	// These are the cluster's.
	ShutdownGrace time.Duration
	SpotLabels    []string
}

// For resolves the layers: fleet, cluster, opt-out rules, job.
func (c *Config) For(job Job) Policy {
	name := cmp.Or(job.Spec.Cluster, prowv1.DefaultClusterAlias)
	cluster, watched := c.Clusters[name]
	own, err := ParseAnnotation(job.Annotations[v1alpha1.RevivalPolicyAnnotation])
	if err != nil {
		return Policy{Off: err.Error()}
	}
	inherited := Merge(Defaults, cluster.Policy)
	if !c.InRepo.vouchesFor(job.Spec, own) {
		own = tightenOnly(inherited, own)
	}
	merged := Merge(inherited, own)
	switch {
	case job.Spec.Agent != prowv1.KubernetesAgent:
		return Policy{Off: "Plank does not run it"}
	case !ptr.Deref(own.Enabled, true):
		return Policy{Off: "the job opts out", OptedOut: true}
	case !watched || !*merged.Enabled:
		return Policy{Off: "revival is off for the cluster " + name}
	case own.Enabled == nil:
		for _, rule := range slices.Sorted(maps.Keys(c.OptOut)) {
			if c.OptOut[rule].Matches(job, cluster.Trusted) {
				return Policy{Off: fmt.Sprintf("the rule %q opts it out", rule), OptedOut: true}
			}
		}
	}
	most := *merged.MaxRevivals
	return Policy{
		ObserveOnly: *merged.ObserveOnly, ErrorOnTermination: *merged.ErrorOnTermination, ErrorOnEviction: job.Spec.ErrorOnEviction,
		Reasons:     merged.TerminationConditionReasons,
		MaxRevivals: most, Drained: ptr.Deref(merged.Budgets.Drained, most),
		Preempted: ptr.Deref(merged.Budgets.Preempted, most), Refused: ptr.Deref(merged.Budgets.Refused, most),
		RetryMemoryUpTo: ptr.Deref(merged.RetryMemoryUpTo, resource.Quantity{}),
		ShutdownGrace:   cluster.ShutdownGrace.Duration, SpotLabels: cluster.SpotLabels,
	}
}

// Revives reports whether a first spot loss leaves the job pending.
func (p Policy) Revives() bool {
	endsAtLoss := p.ObserveOnly || p.ErrorOnTermination || p.MaxRevivals == 0
	return p.Off == "" && !endsAtLoss
}

// Budget returns the name of the setting that limits a cause, and its value. Causes with one
// setting are counted together.
func (p Policy) Budget(cause v1alpha1.Cause) (setting string, limit int) {
	switch cause {
	case v1alpha1.CauseDrained:
		return "budgets.drained", p.Drained
	case v1alpha1.CausePreempted:
		return "budgets.preempted", p.Preempted
	case v1alpha1.CauseRefused:
		return "budgets.refused", p.Refused
	case v1alpha1.CauseOutOfMemory:
		return "retryMemoryUpTo", 1
	case v1alpha1.CauseUnscheduled:
		return "", MostRevivals // Each follows another loss, or a storm.
	}
	return "maxRevivals", p.MaxRevivals
}
