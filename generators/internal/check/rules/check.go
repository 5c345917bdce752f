package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/prow/pkg/config"

	"github.com/bowsprit-ci/bowsprit/generators/internal/check/repos"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Check returns the violations that are neither waived nor in the baseline, and the excuses that nothing needs.
func Check(model *fleet.Fleet, prow *config.Config) (diag.List, error) {
	c, err := NewChecker(model, prow)
	if err != nil {
		return nil, err
	}
	violations := c.AllViolations()
	findings := slices.Concat(c.checkNames(), TrustWaivers(model))
	usedWaivers := map[diag.Pos]bool{}
	broken := map[diag.Finding]int{}
	for i, job := range c.Jobs {
		for _, v := range violations[i] {
			switch {
			case v.Reported():
				broken[job.Finding(v)]++
			case v.Waiver != nil:
				usedWaivers[v.Waiver.Pos] = true
			}
		}
	}
	// Jobs that share a name and a line give the same finding, and each still counts.
	for finding, jobs := range broken {
		finding.Others = jobs - 1
		findings = append(findings, finding)
	}
	// A waiver in defaults or a comprehension is in use while any of its jobs needs it.
	for _, job := range c.Jobs {
		for _, waiver := range job.Fields.Get("waive").Without(TrustRules...).Each() {
			if !usedWaivers[waiver.Pos] && c.knows(waiver.Key) {
				findings.About(diag.Job(job.Name)).ByRule(fleet.ExcuseNeeded).Warnf(waiver.Pos, "waive."+waiver.Key, "the job keeps this rule; remove the waiver")
			}
		}
	}
	for entry, line := range c.IdleEntries(violations) {
		findings.About(diag.Subject{}).ByRule(fleet.ExcuseNeeded).Warnf(line.Pos, "", "%s no longer breaks the rule %s in this way; remove it from the baseline", line.Key, entry[0])
	}
	return findings, c.Err()
}

// Finding says what is wrong, why that matters and what to do, at the field that is at fault.
func (j *Job) Finding(v Violation) diag.Finding {
	pos := cmp.Or(v.at, j.Pos)
	if at := j.Fields.Get(v.field...); len(v.field) > 0 && at != nil && at.Pos.Line > 0 {
		pos = at.Pos
	}
	fix := v.Rule.Fix
	if j.YAML != nil && v.Rule.Name == Resources {
		fix = "Set equal requests and limits." // YAML has no size.
	}
	what := v.What
	if !strings.HasSuffix(what, "?") {
		what += "."
	}
	return diag.Finding{
		Severity: v.Rule.Severity, Pos: pos, Subject: diag.Job(j.Name), Rule: v.Rule.Name,
		Message: fmt.Sprintf("%s %s %s", what, v.Rule.Reason, fix),
	}
}

func (c *Checker) knows(name string) bool {
	return slices.ContainsFunc(c.rules, func(rule Rule) bool { return rule.Name == name })
}

func (c *Checker) checkNames() (findings diag.List) {
	var names []string
	for _, rule := range c.rules {
		names = append(names, rule.Name)
	}
	check := func(subject diag.Subject, field string, byRule *tree.Node) {
		for _, n := range byRule.Each() {
			if !c.knows(n.Key) {
				findings.About(subject).Errorf(n.Pos, field, "no rule is called %q; %s", n.Key, diag.Suggest(n.Key, names, "see the manual's list of rules"))
			}
		}
	}
	check(diag.Subject{}, "rules.severity", c.fleet.Rules.Severity.Without(repos.Rules...).Without(fleet.WorkspaceRules...))
	check(diag.Subject{}, "rules.baseline", c.fleet.Rules.Baseline.Without(repos.Rules...).Without(fleet.WorkspaceRules...))
	for _, job := range c.Jobs {
		check(diag.Job(job.Name), "waive", job.Fields.Get("waive"))
	}
	for _, custom := range c.fleet.Rules.Custom {
		if slices.Contains(names[:len(names)-len(c.fleet.Rules.Custom)], custom.Name) {
			findings.Errorf(custom.Pos, "a built-in rule is called %q; choose another name", custom.Name)
		}
	}
	return findings
}
