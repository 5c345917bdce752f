package fleet

import (
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Inherited returns what the job's defaults and templates give it.
func (j *Job) Inherited() *tree.Node {
	if j.YAML != nil {
		return nil
	}
	var reportedAlready diag.List
	r := resolver{scope: j.Scope, report: reportedAlready.About(diag.Job(j.Name))}
	return r.withTemplates(j.Scope.Defaults[j.Kind], j.Own.Get("extends"), j.Kind)
}

// BelowOverride returns the job's other layers, merged.
func (j *Job) BelowOverride() *tree.Node { return job.Merge(j.Inherited(), j.Own.Without("extends")) }

// Stated returns the job's layers, merged. Unlike Fields it has sizes by name, and nothing that Bowsprit adds.
func (j *Job) Stated() *tree.Node { return job.Merge(j.BelowOverride(), j.Override) }

// Extends returns the names of its templates.
func (j *Job) Extends() (names []string) {
	j.Own.Get("extends").Walk(func(n *tree.Node) {
		if n.Kind == tree.String {
			names = append(names, n.Text)
		}
	})
	return names
}

// UnusedTemplates warns of each template that no job extends.
func (f *Fleet) UnusedTemplates() (findings diag.List) {
	// By position, so that one which a comprehension makes for each branch is in use while any branch needs it.
	used := map[diag.Pos]bool{}
	for _, j := range f.Jobs {
		for _, name := range j.Extends() {
			used[j.Scope.Templates[name].Pos] = true
		}
	}
	for _, scope := range f.Scopes {
		for name, template := range scope.Templates {
			if !used[template.Pos] {
				findings.About(diag.Subject{Kind: "template", Name: name}).ByRule(TemplateUsed).Warnf(template.Pos, "", "no job extends it; remove it")
			}
		}
	}
	return findings.Sorted()
}
