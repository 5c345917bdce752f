package migrate

import (
	"slices"
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/check/rules"
	"github.com/bowsprit-ci/bowsprit/generators/internal/edit"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/workspace"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Result says what Apply did.
type Result struct {
	Moved, Guessed, Left int
	Files                []string
	Warnings             diag.List
	// InYAML are the jobs that would have moved, were they in CUE.
	InYAML []*fleet.Job
}

// Apply moves the named jobs, or without names every one that is ready. It changes nothing if a named
// job is blocked. The caller holds the workspace's lock.
func Apply(root string, built *workspace.Built, request Request) (Result, error) {
	plan, err := Plan(built, request)
	if err != nil {
		return Result{}, err
	}
	var result Result
	change := edit.Change{MayBreakRules: true}
	for _, judged := range plan {
		job := judged.Job
		report := result.Warnings.About(diag.Job(job.Name))
		switch {
		case job.On.Name == request.To:
		case !isChosen(judged, plan, request.Jobs):
			result.Left++
			if len(request.Jobs) > 0 {
				report.Warnf(job.Pos, "", "%s stays: its verdict is %s, and another job of its name has a better one", job.ID(), judged.Verdict)
			}
		case judged.Verdict == Blocked:
			report.Errorf(job.Pos, "", "it is blocked. %s", judged.Reasons[0])
		case job.YAML != nil:
			result.InYAML = append(result.InYAML, job.Job)
		default:
			fields := tree.NewMap("", tree.NewString("cluster", request.To))
			guessed := resize(job, fields, report)
			if guessed {
				result.Guessed++
			}
			for _, reason := range judged.Reasons {
				if !isAbout(rules.Resources, reason) {
					report.Warnf(job.Pos, "", "%s", reason)
				}
			}
			change.Edits = append(change.Edits, edit.Edit{Job: job.Job, Fields: fields})
		}
	}
	if result.Warnings.Errors() > 0 {
		return Result{}, result.Warnings.WithoutWarnings()
	}
	made, err := edit.Make(root, built, change)
	if err != nil {
		return Result{}, err
	}
	result.Moved = len(change.Edits)
	result.Files = made.Files
	// The plan judged each job before it was resized, so the edit can break a rule that the plan did not name.
	unforeseen := slices.DeleteFunc(made.Warnings, result.hasWarnedOf)
	result.Warnings = append(result.Warnings, unforeseen...)
	return result, nil
}

func (r Result) hasWarnedOf(broken diag.Finding) bool {
	return slices.ContainsFunc(r.Warnings, func(warning diag.Finding) bool {
		return warning.Pos == broken.Pos && warning.Subject == broken.Subject && isAbout(broken.Rule, warning.Message)
	})
}

func isAbout(rule, reason string) bool { return strings.HasPrefix(reason, rule+":") }

// isChosen takes a name that several jobs have to mean those of them with the best verdict. The plan has the best first.
func isChosen(j Judgement, plan []Judgement, names []string) bool {
	if len(names) == 0 {
		return j.Verdict == Ready
	}
	return slices.ContainsFunc(names, func(name string) bool {
		return j.Job.IsNamed(name) && plan[slices.IndexFunc(plan, func(other Judgement) bool { return other.Job.IsNamed(name) })].Verdict == j.Verdict
	})
}
