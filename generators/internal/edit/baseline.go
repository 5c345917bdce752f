package edit

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"cuelang.org/go/cue/ast"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/check/rules"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/cuetext"
	"github.com/bowsprit-ci/bowsprit/generators/internal/workspace"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/parallel"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// keepRules excuses in a job what was excused in its origin, and drops the excuses that the change
// makes idle. It refuses a new error, unless mayBreak is set.
func (d *Draft) keepRules(before, after *workspace.Built, intended intents, mayBreak bool) (Result, error) {
	repos := d.reposReached(before.Fleet, after.Fleet)
	was, err := checkerFor(before, repos)
	if err != nil {
		return Result{}, err
	}
	now, err := checkerFor(after, repos)
	if err != nil {
		return Result{}, err
	}
	origins := map[*fleet.Job]*rules.Job{}
	for _, origin := range was.Jobs {
		origins[origin.Job] = origin
	}
	originOf := func(edited *rules.Job) *rules.Job { return origins[intended[identify(edited.Job)].origin] }
	violations, _ := parallel.Map(now.Jobs, func(edited *rules.Job) ([]rules.Violation, error) {
		return edited.ViolationsSince(originOf(edited)), nil
	})
	idle := excusesInUse(was)
	if err := cmp.Or(was.Err(), now.Err()); err != nil {
		return Result{}, err
	}

	added := map[rules.Entry]string{}
	var findings diag.List
	for i, edited := range now.Jobs {
		for _, v := range violations[i] {
			line := edited.BaselinePath(v)
			switch {
			case v.Excuse != nil:
				delete(idle, line)
			case !v.Reported():
			case v.IsNew():
				finding := edited.Finding(v)
				finding.Pos = originOf(edited).Pos // The edited text may never be written.
				finding.Message = "after this edit, " + finding.Message
				findings = append(findings, finding)
			case v.Earlier.Excuse != nil:
				added[line] = v.Earlier.Excuse.Pos.File
			}
		}
	}
	if findings.Errors() > 0 && !mayBreak {
		return Result{}, findings
	}
	if len(added)+len(idle) > 0 {
		if err = d.EditBaseline(added, slices.Collect(maps.Keys(idle))); err == nil {
			_, err = d.build()
		}
	}
	return Result{Excused: len(added), Warnings: findings.AsWarnings()}, err
}

// reposReached are those whose jobs may have changed. Judging all of a large fleet would take seconds.
func (d *Draft) reposReached(before, after *fleet.Fleet) map[string]bool {
	dirs, repos := map[string]bool{}, map[string]bool{}
	for name := range d.settled {
		dirs[path.Dir(name)] = true
	}
	for _, job := range slices.Concat(before.Jobs, after.Jobs) {
		for above := range paths.Upwards(job.Scope.Dir) {
			repos[job.Home()] = repos[job.Home()] || dirs[above] || dirs[paths.Prow]
		}
	}
	return repos
}

func checkerFor(built *workspace.Built, repos map[string]bool) (*rules.Checker, error) {
	part := *built.Fleet
	part.Jobs = slices.DeleteFunc(slices.Clone(part.Jobs), func(job *fleet.Job) bool { return !repos[job.Home()] })
	return rules.NewChecker(&part, built.Prow)
}

func excusesInUse(checker *rules.Checker) map[rules.Entry]bool {
	violations := checker.AllViolations()
	used := map[rules.Entry]bool{}
	for i, job := range checker.Jobs {
		for _, v := range violations[i] {
			// A line for a whole folder may serve jobs that are not judged here.
			if v.Excuse != nil && v.Rule.Name != rules.TrustBoundary {
				used[job.BaselinePath(v)] = true
			}
		}
	}
	return used
}

// EditBaseline takes the file for each new entry, which it makes if need be.
func (d *Draft) EditBaseline(added map[rules.Entry]string, idle []rules.Entry) error {
	byFile := map[string][]rules.Entry{}
	for entry, name := range added {
		byFile[name] = append(byFile[name], entry)
	}
	for name, entries := range byFile {
		s, err := d.openOrCreate(name)
		if err != nil {
			return err
		}
		if present := s.topFields()["rules\nbaseline"]; len(present) > 0 && literalOf(present[0].Value) != nil {
			s.extend(literalOf(present[0].Value), rules.Baseline(entries))
		} else {
			s.insert(len(s.text), "\n"+cuetext.Fields(tree.NewMap("rules", rules.Baseline(entries))))
		}
	}
	for _, entry := range idle {
		if err := d.removeAt(paths.Prow, append([]string{"rules", "baseline"}, entry[:]...)...); err != nil {
			return err
		}
	}
	d.settle()
	return nil
}

// extend adds fields to a struct, and goes down into the structs that it has already.
func (s *source) extend(into *ast.StructLit, fields *tree.Node) {
	present := map[string]*ast.StructLit{}
	for name, field := range plainFields(into.Elts) {
		present[name] = cmp.Or(present[name], literalOf(field.Value))
	}
	closing := s.add(into, slices.DeleteFunc(slices.Clone(fields.Children), func(field *tree.Node) bool { return present[field.Key] != nil }))
	for _, field := range fields.Children {
		if nested := present[field.Key]; nested != nil {
			s.extend(nested, field)
		}
	}
	closing()
}
