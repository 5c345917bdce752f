package fleet

import (
	"maps"
	"slices"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Prow compares every two presubmits of a repo, so its loader slows with the square of this.
const maxJobsInFolder = 20_000

func (b *builder) addJobs(scope *Scope, pkg *tree.Node) {
	count := 0
	for _, kind := range job.Kinds {
		section := pkg.Get(string(kind))
		count += len(section.Each())
		if count > maxJobsInFolder {
			b.findings.Errorf(section.Children[len(section.Children)-1].Pos, "this folder is over the limit of %d jobs; look for a comprehension that multiplies", maxJobsInFolder)
			return
		}
		jobs := b.checkEach(section, "job", job.Form().Job[kind])
		overrides := b.overridesOf(scope, jobs, pkg.Get("overrides", string(kind)), kind)
		for _, own := range jobs {
			if override := overrides[own.Key]; !override.Is(tree.Null) {
				b.addJob(b.resolveJob(scope, kind, own, override))
			}
		}
	}
}

// addJob ignores nil.
func (b *builder) addJob(j *Job) {
	if j != nil {
		b.fleet.Jobs = append(b.fleet.Jobs, j)
		b.fleet.RepoSettings.AddTested(j.Repo())
	}
}

// overridesOf checks the overrides for one kind of job, and returns them by key.
func (b *builder) overridesOf(scope *Scope, jobs []*tree.Node, written *tree.Node, kind job.Kind) map[string]*tree.Node {
	b.checkEach(written, "job", job.Form().Defaults.Fields[string(kind)])
	byKey := map[string]*tree.Node{}
	for _, own := range jobs {
		byKey[own.Key] = nil
	}
	for _, override := range written.Each() {
		if _, exists := byKey[override.Key]; exists {
			byKey[override.Key] = override
		} else if !scope.unreadable {
			b.findings.About(diag.Subject{}).Errorf(override.Pos, "overrides."+string(kind), "this folder's CUE has no %s with the key %q; %s",
				kind.Noun(), override.Key, diag.Suggest(override.Key, slices.Collect(maps.Keys(byKey)), "correct it, or remove the override"))
		}
	}
	return byKey
}

// resolveJob applies defaults, templates and sizes. It returns nil for a job with errors.
func (b *builder) resolveJob(scope *Scope, kind job.Kind, own, override *tree.Node) *Job {
	errorsBefore := len(b.findings)
	r := resolver{scope: scope, report: b.findings.About(diag.Job(own.Key)), complete: !scope.unreadable}
	inherited := r.withTemplates(scope.Defaults[kind], own.Get("extends"), kind)
	below := job.Merge(inherited, own.Without("extends"))
	fields := r.withSizes(job.Merge(below, override), "")
	fields.Pos = own.Pos
	job := &Job{Kind: kind, Name: job.NameOf(own.Key), Pos: own.Pos, Scope: scope, Fields: fields, Own: own, Override: override}
	r.complete = r.complete && !fields.Broken()
	b.checkCluster(job, r)
	checkContradictions(job, r.report)
	if r.complete {
		checkNothingMissing(job, r.report)
	}
	if !r.complete || b.findings[errorsBefore:].Errors() > 0 {
		return nil
	}
	return job
}

type resolver struct {
	scope  *Scope
	report diag.Reporter
	// complete is false once some part of the job is unknown.
	complete bool
}

func (r *resolver) withTemplates(inherited, extends *tree.Node, kind job.Kind) *tree.Node {
	names := extends.Each()
	if extends.Is(tree.String) {
		names = []*tree.Node{extends}
	}
	r.complete = r.complete && !extends.Broken()
	for _, name := range names {
		if name.Kind == tree.String {
			inherited = job.Inherit(inherited, r.lookUp(name, "extends", "template", r.scope.Templates), kind)
		}
	}
	return inherited
}

// withSizes writes out the named sizes of a job or container, which it changes.
func (r *resolver) withSizes(container *tree.Node, prefix string) *tree.Node {
	if name := container.Get("size"); name.Is(tree.String) {
		if size := r.lookUp(name, prefix+"size", "size", r.scope.Sizes); size != nil {
			container.Set(name.Holding(size.Kind, size.Children...))
		}
	}
	if extras := container.Get("extraContainers").Without(); extras != nil && prefix == "" {
		for i, extra := range extras.Children {
			extras.Children[i] = r.withSizes(extra.Without(), "extraContainers."+extra.Key+".")
		}
		container.Set(extras)
	}
	return container
}

func (r *resolver) lookUp(name *tree.Node, field, noun string, defined map[string]*tree.Node) *tree.Node {
	found := defined[name.Text]
	if found == nil {
		r.complete = false
		if !r.scope.unreadable {
			r.report.Errorf(name.Pos, field, "no %s is called %q; %s", noun, name.Text,
				diag.Suggest(name.Text, slices.Collect(maps.Keys(defined)), "define it under "+noun+"s"))
		}
	}
	return found
}

// separateSiblings lets jobs of one name or context divide the branches between them.
func (b *builder) separateSiblings() {
	type identity struct {
		kind                job.Kind
		repo, name, context string
	}
	groups := map[identity][]*Job{}
	identities := func(j *Job) []identity {
		return []identity{
			{kind: j.Kind, repo: j.Repo(), name: j.Name},
			{kind: j.Kind, repo: j.Repo(), context: j.Context()},
		}
	}
	for _, job := range b.fleet.Jobs {
		for _, id := range identities(job) {
			groups[id] = append(groups[id], job)
		}
	}
	for _, j := range b.fleet.Jobs {
		for _, id := range identities(j) {
			for _, sibling := range groups[id] {
				if sibling == j {
					continue
				}
				j.Fields = job.SkipSibling(j.Fields, sibling.Fields)
				if branch := job.BranchAlsoMatched(j.Fields, sibling.Fields); branch != nil {
					j.Overlaps = append(j.Overlaps, Overlap{sibling, branch})
				}
			}
		}
	}
}
