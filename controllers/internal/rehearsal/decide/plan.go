package decide

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/rehearsable"
)

// Request is a command to start rehearsals, from a member, on a pull request that is trusted.
type Request struct {
	Command
	Comment    int
	Policy     *rehearsable.Policy
	Candidates []rehearsable.Candidate
	// Branch is the one that Against would merge into.
	Branch string
	// Approves reports whether the member approves a job's folder at the base.
	Approves func(rehearsable.Candidate) bool
}

// Plan returns the jobs to start, and a line for each that was meant and does not start.
func (r *Record) Plan(request Request) (start []rehearsable.Candidate, notes []string) {
	meant, notes := request.meant()
	// A command that is handled again after a restart has started some of its own.
	isRunning := func(run Run) bool { return run.IsActive() && run.Commit == r.Head && run.Comment != request.Comment }
	room := request.Policy.Limit - len(slices.DeleteFunc(slices.Clone(r.Runs), func(run Run) bool { return !isRunning(run) }))
	for _, c := range meant {
		switch earlier := r.current(c.Title); {
		case c.Obstacle != "":
			notes = append(notes, c.Title+" "+c.Obstacle+".")
		case !request.fits(c):
			notes = append(notes, fmt.Sprintf("%s does not run for %s.", c.Title, request.Against))
		case len(c.Guarded) > 0 && !request.Approves(c):
			notes = append(notes, c.Title+" takes an approver of its folder, as it "+strings.Join(c.Guarded, ", and ")+".")
		case isRunning(earlier):
			notes = append(notes, c.Title+" is running already.")
		case len(start) >= room:
			notes = append(notes, fmt.Sprintf("%s would pass the limit of %d at once; ask again later.", c.Title, request.Policy.Limit))
		default:
			start = append(start, c)
		}
	}
	return start, notes
}

func (q Request) meant() (meant []rehearsable.Candidate, notes []string) {
	for _, name := range q.Jobs {
		named := slices.DeleteFunc(slices.Clone(q.Candidates), func(c rehearsable.Candidate) bool { return c.Name() != name })
		if len(named) == 0 {
			notes = append(notes, name+" is not a job that this pull request changes.")
		} else if slices.ContainsFunc(named, q.fits) {
			named = slices.DeleteFunc(named, func(c rehearsable.Candidate) bool { return !q.fits(c) })
		}
		meant = append(meant, named...)
	}
	if len(q.Jobs) > 0 {
		return meant, notes
	}
	fitting := slices.DeleteFunc(slices.Clone(q.Candidates), func(c rehearsable.Candidate) bool { return !q.fits(c) })
	meant, uncovered := q.Policy.Cover(fitting)
	if len(meant) == 0 {
		notes = append(notes, "No job that can be rehearsed here changes what it runs.")
	} else if uncovered > 0 {
		notes = append(notes, "The limit leaves out "+diag.Count(uncovered, "kind")+" of change; name more jobs to try them.")
	}
	return append(meant, slices.DeleteFunc(fitting, func(c rehearsable.Candidate) bool { return c.Obstacle == "" })...), notes
}

func (q Request) fits(c rehearsable.Candidate) bool {
	if q.Against == nil {
		return true
	}
	runsThere := c.After.Presubmit != nil && c.After.Brancher().ShouldRun(q.Branch) ||
		c.After.Periodic != nil && c.After.Target() != "" && c.After.Base().ExtraRefs[0].BaseRef == q.Branch
	return runsThere && strings.EqualFold(c.After.Target(), q.Against.Org+"/"+q.Against.Repo)
}

// Want notes which rehearsals a required status waits for.
func (r *Record) Want(policy *rehearsable.Policy, candidates []rehearsable.Candidate) {
	chosen, _ := policy.Cover(candidates)
	r.Judged, r.Wanted = true, nil
	r.NeedsSkip = slices.ContainsFunc(candidates, func(c rehearsable.Candidate) bool { return c.Evades })
	for _, c := range chosen {
		r.Wanted = append(r.Wanted, c.Title)
	}
}

// Skip lets the head merge with no rehearsal, if the member approves every job that could have one.
func (r *Record) Skip(member string, candidates []rehearsable.Candidate, approves func(rehearsable.Candidate) bool) (note string) {
	for _, c := range candidates {
		if (c.Obstacle == "" || c.Evades) && !approves(c) {
			return "Nothing is skipped, as it takes an approver of the folder of " + c.Title + "."
		}
	}
	r.SkippedBy = member
	return "This commit may merge without a rehearsal."
}
