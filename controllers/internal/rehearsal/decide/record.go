package decide

import (
	"cmp"
	"slices"
	"time"

	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
)

// Record is all that the plugin knows of a pull request. It is kept in the summary comment, so it outlasts
// a restart, and the ProwJobs that Sinker deletes.
type Record struct {
	Head string `json:"head"`
	// Since is a time by GitHub's clock at which Head had been pushed. A comment does not say which commit it is about.
	Since time.Time `json:"since"`
	// Handled is the ID of the latest comment that is answered.
	Handled int      `json:"handled,omitempty"`
	Answer  []string `json:"answer,omitempty"`
	// Judged means that Wanted has the titles of Head's covering set.
	Judged bool     `json:"judged,omitempty"`
	Wanted []string `json:"wanted,omitempty"`
	// NeedsSkip means that Head itself keeps a job that it changes from being rehearsed.
	NeedsSkip bool   `json:"needsSkip,omitempty"`
	SkippedBy string `json:"skippedBy,omitempty"`
	// Runs has the latest of each title, oldest first.
	Runs []Run `json:"runs,omitempty"`
}

// Run is a rehearsal.
type Run struct {
	ProwJob string `json:"prowJob"`
	Title   string `json:"title"`
	// Commit is the fleet's, and Comment is the ID of the comment that asked.
	Commit  string              `json:"commit"`
	Comment int                 `json:"comment"`
	State   prowv1.ProwJobState `json:"state"`
	URL     string              `json:"url,omitempty"`
	// AtBase is how the real job had last ended, when this failed.
	AtBase prowv1.ProwJobState `json:"atBase,omitempty"`
}

// So many fit in a comment. The schema's limit is below it.
const mostRuns = 30

// IsActive reports whether it has no result yet.
func (r Run) IsActive() bool {
	return r.State == prowv1.TriggeredState || r.State == prowv1.PendingState
}

// HasFailed is false for one that was aborted.
func (r Run) HasFailed() bool { return r.State == prowv1.FailureState || r.State == prowv1.ErrorState }

// MoveTo notes a push. It keeps the runs, which are now outdated.
func (r *Record) MoveTo(head string, updated time.Time, changesProw bool) {
	*r = Record{Head: head, Since: updated, Handled: r.Handled, Runs: r.Runs, Judged: !changesProw}
}

// WasShown reports whether the head was there before a comment. GitHub's clock has whole seconds, so a tie is no.
func (r *Record) WasShown(commented time.Time) bool { return r.Since.Before(commented) }

// Absorb takes the runs that the cluster has now.
func (r *Record) Absorb(live []Run) {
	for i, known := range r.Runs {
		if j := slices.IndexFunc(live, func(run Run) bool { return run.ProwJob == known.ProwJob }); j >= 0 {
			r.Runs[i].State, r.Runs[i].URL = live[j].State, live[j].URL
		} else if known.IsActive() {
			r.Runs[i].State = prowv1.AbortedState // Somebody deleted it.
		}
	}
	all := slices.Concat(r.Runs, live)
	slices.SortStableFunc(all, func(a, b Run) int { return cmp.Or(cmp.Compare(b.Comment, a.Comment), cmp.Compare(b.Title, a.Title)) })
	r.Runs = nil
	for _, run := range all {
		isSuperseded := slices.ContainsFunc(r.Runs, func(later Run) bool { return later.Title == run.Title })
		if !isSuperseded {
			r.Runs = append(r.Runs, run)
		}
	}
	slices.Reverse(r.Runs)
	for excess, i := len(r.Runs)-mostRuns, 0; excess > 0 && i < len(r.Runs); i++ {
		if run := r.Runs[i]; !run.IsActive() && !slices.Contains(r.Wanted, run.Title) {
			r.Runs, excess, i = slices.Delete(r.Runs, i, i+1), excess-1, i-1
		}
	}
}

// current returns the latest run of a title, if that is of the head. Otherwise it has no state.
func (r *Record) current(title string) Run {
	i := slices.IndexFunc(r.Runs, func(run Run) bool { return run.Title == title && run.Commit == r.Head })
	if i < 0 {
		return Run{}
	}
	return r.Runs[i]
}
