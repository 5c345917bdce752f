package rules

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"

	"sigs.k8s.io/prow/pkg/config"

	"github.com/bowsprit-ci/bowsprit/generators/internal/check/prowloader"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/load"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/parallel"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
	"github.com/bowsprit-ci/bowsprit/internal/prowjob"
)

const off diag.Severity = "off"

// Checker applies one fleet's rules.
type Checker struct {
	// Jobs are the fleet's, in its order.
	Jobs []*Job

	fleet        *fleet.Fleet
	prow         *config.Config
	rules        []Rule
	presetLabels map[string][]string
	presubmits   map[string]*presubmitIndex // by repo
	tabs         map[tab]*Job
	images       imageVerdicts
	excuses      map[Entry]*tree.Node
	runaway      atomic.Pointer[fleet.CustomRule]
}

// Job is a job as Prow will run it.
type Job struct {
	*fleet.Job
	Final prowjob.Job
	On    *fleet.Cluster
	Needs Needs

	checker *Checker
}

// NewChecker takes a fleet without errors, and its settings and presets as Prow loaded them.
func NewChecker(fleet *fleet.Fleet, prow *config.Config) (*Checker, error) {
	c := &Checker{fleet: fleet, prow: prow, rules: slices.Clone(BuiltIn), presetLabels: map[string][]string{}, presubmits: map[string]*presubmitIndex{}}
	c.excuses = indexBaseline(fleet.Rules.Baseline)
	for _, custom := range fleet.Rules.Custom {
		// A workspace of the first format may have had a rule of that name before it was built in.
		cameLater := custom.Name == TrustBoundary || custom.Name == knownFieldsRule
		givesWay := slices.ContainsFunc(laterRules, func(rule Rule) bool { return rule.Name == custom.Name })
		if givesWay || cameLater && fleet.Format == load.FirstFormat {
			c.rules = slices.DeleteFunc(c.rules, func(rule Rule) bool { return rule.Name == custom.Name })
		}
		c.rules = append(c.rules, Rule{Name: custom.Name, Severity: diag.Error, Reason: custom.Reason, Fix: custom.Fix, check: c.evaluator(custom)})
	}
	for i, rule := range c.rules {
		if set := fleet.Rules.Severity.Get(rule.Name); set != nil {
			c.rules[i].Severity = diag.Severity(set.Text)
		} else if rule.Name == TrustBoundary && !c.enforcesTrust() {
			c.rules[i].Severity = diag.Warning
		}
	}
	for _, preset := range prow.Presets {
		for label, value := range preset.Labels {
			c.presetLabels[label] = append(c.presetLabels[label], value)
		}
	}
	var err error
	if c.Jobs, err = parallel.Map(fleet.Jobs, c.Prepare); err != nil {
		return nil, err
	}
	for _, job := range c.Jobs {
		if job.Final.Presubmit != nil {
			c.presubmits[job.Repo()] = c.presubmits[job.Repo()].with(job)
		}
	}
	c.tabs = firstWithTab(c.Jobs)
	return c, nil
}

// Prepare takes one of the fleet's jobs, or a changed copy of one.
func (c *Checker) Prepare(job *fleet.Job) (*Job, error) {
	final, err := prowloader.AsProwRunsIt(c.prow, job)
	if err != nil {
		return nil, fmt.Errorf("%s: job %s: %w", job.Pos, job.Name, err)
	}
	cluster := c.fleet.Cluster(job.Cluster())
	found := needsOf(final.Base(), job.Fields, c.fleet.PresetsFor(final.Base().Labels), slices.Collect(maps.Keys(cluster.Offers.BoskosPools)))
	return &Job{Job: job, Final: final, On: cluster, Needs: found, checker: c}, nil
}

// Off reports whether the fleet has turned the rule off.
func (r *Rule) Off() bool { return r.Severity == off }

func (c *Checker) evaluator(custom fleet.CustomRule) func(*Job) []Violation {
	return func(j *Job) []Violation {
		fields, err := tree.FromGo(j.Final.Value())
		var holds bool
		if err == nil {
			for key, value := range map[string]string{"kind": j.Kind.Noun(), "repo": j.Home(), "folder": j.Scope.Dir} {
				fields.Set(tree.NewString(key, value))
			}
			holds, err = custom.Condition.Holds(fields.JSON())
		}
		switch {
		case errors.Is(err, load.ErrRunaway):
			c.runaway.CompareAndSwap(nil, &custom)
		case err != nil:
			return []Violation{{What: fmt.Sprintf("the rule at %s does not hold (%v)", custom.Pos, err)}}
		case !holds:
			return []Violation{{What: fmt.Sprintf("the rule at %s does not hold", custom.Pos)}}
		}
		return nil
	}
}

// Err reports a rule that could not be evaluated within the limits.
func (c *Checker) Err() error {
	rule := c.runaway.Load()
	if rule == nil {
		return nil
	}
	var findings diag.List
	findings.About(diag.Subject{}).Errorf(rule.Pos, "rules.custom."+rule.Name, "%v", load.ErrRunaway)
	return findings
}
