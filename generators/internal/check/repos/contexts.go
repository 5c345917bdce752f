package repos

import (
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/prow/pkg/config"

	"github.com/bowsprit-ci/bowsprit/generators/internal/check/merging"
	"github.com/bowsprit-ci/bowsprit/generators/internal/check/prowloader"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/repo"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// demand is a context that must pass, on one branch or, if that is empty, on all.
type demand struct {
	context    *tree.Node
	by, branch string
}

const byTide, byProtection = "Tide", "branch protection"

// policyTargets returns the repos that have jobs or a policy, and the orgs that have a policy and no such repo.
func (c *checker) policyTargets() []string {
	targets := c.settings.Repos()
	var orgs []string
	for _, top := range [][]string{repo.ContextsPath, repo.ProtectionPath} {
		for _, org := range c.fleet.Config.Get(top...).Get("orgs").Each() {
			orgs = append(orgs, org.Key)
			for _, repo := range org.Get("repos").Keys() {
				targets = append(targets, org.Key+"/"+repo)
			}
		}
	}
	for _, org := range orgs {
		if !slices.ContainsFunc(targets, func(repo string) bool { return strings.HasPrefix(repo, org+"/") }) {
			targets = append(targets, org)
		}
	}
	slices.Sort(targets)
	return slices.Compact(targets)
}

// knownBranches returns those that a repo's presubmits and Tide's queries name.
func (c *checker) knownBranches(target string, queries []*tree.Node) (names []string) {
	lists := []*tree.Node{}
	for _, query := range queries {
		lists = append(lists, query.Get("includedBranches"))
	}
	for _, written := range c.jobs[target] {
		if written.Kind == job.Presubmit {
			lists = append(lists, written.Fields.Get("branches"))
		}
	}
	for _, list := range lists {
		for _, branch := range list.Each() {
			if branch.Is(tree.String) {
				names = append(names, branch.Text)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// demands has, after each that is for all branches, the same for each known one.
func (c *checker) demands(target string) (demands []demand) {
	queries := c.queriesFor(target)
	known := c.knownBranches(target, queries)
	collect := func(by string, top []string, applies func(branch string) bool, list ...string) {
		for _, policy := range repo.Policies(c.fleet.Config, top, target) {
			if policy == nil {
				continue
			}
			for _, place := range append([]*tree.Node{policy.As("")}, policy.Get("branches").Each()...) {
				branches := []string{place.Key}
				if place.Key == "" {
					branches = append(branches, known...)
				}
				for _, context := range place.Get(list...).Each() {
					for _, branch := range branches {
						if applies(branch) {
							demands = append(demands, demand{context, by, branch})
						}
					}
				}
			}
		}
	}
	merges := func(branch string) bool {
		return slices.ContainsFunc(queries, func(query *tree.Node) bool { return branch == "" || repo.MergesInto(query, branch) })
	}
	collect(byTide, repo.ContextsPath, merges, "required-contexts")
	protects := func(branch string) bool {
		if branch == "" {
			return merging.For(c.prow, target).ProtectsSomeBranch()
		}
		return merging.For(c.prow, target).Protects(branch)
	}
	collect(byProtection, repo.ProtectionPath, protects, "required_status_checks", "contexts")
	return demands
}

func (c *checker) checkContexts() error {
	for _, target := range c.policyTargets() {
		if c.prow.InRepoConfigEnabled(target) {
			continue // its jobs are not all here
		}
		said := map[*tree.Node]bool{}
		for _, d := range c.demands(target) {
			if reported, err := c.isReported(target, d); err != nil {
				return err
			} else if !reported && !said[d.context] {
				said[d.context] = true
				c.addGraded(contextReported, d.context.Text, d.context.Pos, target, !c.inProw[d.context.Pos], c.describe(target, d))
			}
		}
	}
	return nil
}

// Contexts that come from no job. The cla plugin only reads its context, but is of no use without it.
var pluginByContext = map[string]string{"dco": "dco", "EasyCLA": "cla"}

func (c *checker) isReported(target string, d demand) (bool, error) {
	name := d.context.Text
	if name == "tide" || c.enabled(target, pluginByContext[name]) || c.isExternal(target, "contexts", name) {
		return true, nil
	}
	jobs, err := c.presubmits(target, name)
	return slices.ContainsFunc(jobs, func(job presubmit) bool {
		runsThere := d.branch == "" || job.CouldRun(d.branch)
		// A job that is skipped for the files that a pull request changes reports nothing.
		mayBeSkipped := d.by == byProtection && job.RegexpChangeMatcher.CouldRun()
		return runsThere && !job.SkipReport && !mayBeSkipped
	}), err
}

func (c *checker) describe(target string, d demand) string {
	where := ""
	fix := "Correct the name"
	if d.branch != "" {
		where = " on " + d.branch
	}
	var contexts []string
	for _, written := range c.jobs[target] {
		if written.Kind == job.Presubmit {
			contexts = append(contexts, written.Context())
		}
	}
	if nearest, likely := diag.Nearest(d.context.Text, contexts); nearest == d.context.Text {
		fix = "Check the job's branches, skip_report and conditions on files"
	} else if likely {
		fix = fmt.Sprintf("Write %q if you meant that", nearest)
	}
	return fmt.Sprintf("%s requires the context %q, and no presubmit reports it%s. Pull requests would wait for it for ever. %s, or say what reports it in external: contexts.",
		d.by, d.context.Text, where, fix)
}

// checkAgainstJobs finds a context that a job puts in one of Tide's lists and the settings in another.
func (c *checker) checkAgainstJobs(target string) (found bool, err error) {
	for _, context := range c.settings.For(target, repo.Tide).Get("contexts").Each() {
		jobs, err := c.presubmits(target, context.Key)
		if err != nil {
			return false, err
		}
		for _, job := range jobs {
			if has := merging.For(c.prow, target).ListOf(job.Presubmit, merging.AnyBranch); has != merging.List(context.Text) {
				found = true
				c.report(diag.Finding{
					Severity: diag.Error, Pos: context.Pos, Subject: subject(target), Rule: contextsConsistent,
					Field:   tree.Path{tree.Key(repo.Tide), tree.Key("contexts"), tree.Key(context.Key)}.String(),
					Message: fmt.Sprintf("this is %q, but the job at %s makes it %q, and Tide would then merge nothing; remove this, and set the job's optional and always_run", context.Text, job.pos, has),
				}, context.Key, false)
			}
		}
	}
	return found, nil
}

type presubmit struct {
	*config.Presubmit
	pos diag.Pos
}

func (c *checker) presubmits(repo, context string) (found []presubmit, err error) {
	for _, written := range c.jobs[repo] {
		if written.Kind != job.Presubmit || written.Context() != context {
			continue
		}
		final, err := prowloader.AsProwRunsIt(c.prow, written)
		if err != nil {
			return nil, fmt.Errorf("%s: job %s: %w", written.Pos, written.Name, err)
		}
		found = append(found, presubmit{final.Presubmit, written.Pos})
	}
	return found, nil
}
