package soak

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/test/internal/drainlab"
)

// evidence is what the soak itself did and saw. A controller's record is only a claim, to be checked against it.
type evidence struct {
	// disturbed says since when a node's jobs may be lost.
	disturbed map[string]time.Time
	// failed says when a pod was seen to have failed its test.
	failed map[types.UID]time.Time
	// budgets has the first policy's, and then each change.
	budgets []budget
}

// budget is on its way to the controller from published until loaded. In that time the one before may still apply.
type budget struct {
	revivals          int
	published, loaded time.Time
}

// run is one job, with every pod that a watch saw it have.
type run struct {
	job           *prowv1.ProwJob
	fails, wasRed bool
	pods          []drainlab.PodLife
}

// A record has whole seconds.
const rounding = time.Second

func (e evidence) budgetsAt(t time.Time) (possible []int) {
	for i, b := range e.budgets {
		replaced := slices.ContainsFunc(e.budgets[i+1:], func(next budget) bool { return !next.loaded.IsZero() && next.loaded.Before(t) })
		if !b.published.After(t.Add(rounding)) && !replaced {
			possible = append(possible, b.revivals)
		}
	}
	return possible
}

// explains reports whether a fault had come to the node by the time of the loss, and before the test had failed.
func (e evidence) explains(loss v1alpha1.PodLoss) bool {
	disturbed, failed := e.disturbed[loss.Node], e.failed[loss.PodUID]
	// A test that fails in the instant of the loss may count as either.
	failedFirst := !failed.IsZero() && failed.Before(disturbed)
	return !disturbed.IsZero() && disturbed.Before(loss.Time.Add(rounding)) && !failedFirst
}

// judge returns what is wrong with a run. excuse is asked about each revival that no fault explains.
func (e evidence) judge(r run, excuse func(v1alpha1.PodLoss) bool) (problems []string) {
	record, status := v1alpha1.RevivalsOf(r.job), r.job.Status
	complain := func(format string, args ...any) { problems = append(problems, fmt.Sprintf(format, args...)) }

	// Plank may start one more for a job that is being ended.
	pods := slices.DeleteFunc(slices.Clone(r.pods), func(pod drainlab.PodLife) bool {
		return record.Final != nil && pod.UID != record.Final.PodUID && pod.Created.After(record.Final.Time.Time)
	})
	if len(pods) > len(record.Revivals)+1 {
		complain("had %d pods, and %d revivals were counted", len(pods), len(record.Revivals))
	}
	used := map[v1alpha1.Cause]int{}
	for _, loss := range record.Revivals {
		if i := slices.IndexFunc(pods, func(pod drainlab.PodLife) bool { return pod.UID == loss.PodUID }); i >= 0 && pods[i].Node != "" {
			loss.Node = pods[i].Node
		}
		used[budgetOf(loss.Cause)]++
		if used[budgetOf(loss.Cause)] > slices.Max(e.budgetsAt(loss.Time.Time)) {
			complain("is over its budget")
		}
		if !e.explains(loss) && !excuse(loss) {
			complain("was revived, and its node was not the cause")
		}
	}

	want := prowv1.SuccessState
	if r.fails {
		want = prowv1.FailureState
	}
	if final := record.Final; final != nil && strings.Contains(status.Description, "not revived") {
		spent := used[budgetOf(final.Cause)] >= slices.Min(e.budgetsAt(final.Time.Time))
		if spent && (e.explains(*final) || excuse(*final)) {
			want = prowv1.ErrorState
		}
	}
	if status.State != want {
		complain("should end in %s", want)
	} else if want == prowv1.SuccessState && r.wasRed {
		complain("showed red on the way")
	}
	return problems
}

func budgetOf(cause v1alpha1.Cause) v1alpha1.Cause {
	if cause == v1alpha1.CauseVanished || cause == v1alpha1.CauseNodePressure {
		return v1alpha1.CauseNodeLost
	}
	return cause
}

// tally counts what a run's faults and allowances came to.
type tally struct {
	jobs int
	// planned and happened are by kind.
	planned, happened map[kind]int
	// reclaimsOfJobs are those that hit a node with a job on it.
	reclaimsOfJobs int
	excused        map[string]int
}

func (t tally) judge() (problems []string) {
	for fault, planned := range t.planned {
		if t.happened[fault] != planned {
			problems = append(problems, fmt.Sprintf("%q happened %d of %d times", fault, t.happened[fault], planned))
		}
	}
	if reclaims := t.happened[reclaim] + t.happened[warnAndReclaim]; 2*t.reclaimsOfJobs < reclaims {
		problems = append(problems, fmt.Sprintf("only %d of %d reclaims hit a job", t.reclaimsOfJobs, reclaims))
	}
	for allowance, count := range t.excused {
		if most := 2 + t.jobs/200; count > most {
			problems = append(problems, fmt.Sprintf("%d revivals were excused as %q, and the most is %d", count, allowance, most))
		}
	}
	return problems
}
