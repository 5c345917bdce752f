package soak

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/test/internal/drainlab"
)

func minute(n int) time.Time { return time.Date(2026, 1, 1, 0, n, 0, 0, time.UTC) }

// Each case plants what a bug in the controller would leave, in a run that is otherwise sound.
func TestTheJudgeFindsPlantedBugs(t *testing.T) {
	giveUpAtThird := func(r *run, record *v1alpha1.RevivalRecord) {
		record.Final, record.Revivals, r.pods = &record.Revivals[2], record.Revivals[:2], r.pods[:3]
		r.job.Status.State, r.job.Status.Description = prowv1.ErrorState, "Job not revived"
	}
	lowerBudget := func(e *evidence, published, loaded int) {
		e.budgets = append(e.budgets, budget{2, minute(published), minute(loaded)})
	}
	for name, c := range map[string]struct {
		plant func(*evidence, *run, *v1alpha1.RevivalRecord)
		want  string
	}{
		"no bug": {func(*evidence, *run, *v1alpha1.RevivalRecord) {}, ""},
		"revives from a node that is reclaimed only later": {
			func(e *evidence, _ *run, _ *v1alpha1.RevivalRecord) { e.disturbed["node-1"] = minute(50) }, "was revived, and its node was not the cause"},
		"blames another node": {
			func(_ *evidence, r *run, _ *v1alpha1.RevivalRecord) { r.pods[1].Node = "healthy" }, "was revived, and its node was not the cause"},
		"revives a true failure": {
			func(e *evidence, _ *run, _ *v1alpha1.RevivalRecord) { e.failed["pod-1"] = minute(15) }, "was revived, and its node was not the cause"},
		"leaves a revival out of its record": {
			func(_ *evidence, _ *run, record *v1alpha1.RevivalRecord) { record.Revivals = record.Revivals[1:] }, "had 4 pods, and 2 revivals were counted"},
		"keeps an old, higher budget": {func(e *evidence, _ *run, _ *v1alpha1.RevivalRecord) { lowerBudget(e, 1, 2) }, "is over its budget"},
		"gives up one revival early":  {func(_ *evidence, r *run, record *v1alpha1.RevivalRecord) { giveUpAtThird(r, record) }, "should end in success"},
		"no bug, with a lower budget on its way": {func(e *evidence, r *run, record *v1alpha1.RevivalRecord) {
			lowerBudget(e, 29, 31)
			giveUpAtThird(r, record)
		}, ""},
	} {
		e := evidence{disturbed: map[string]time.Time{}, failed: map[types.UID]time.Time{}, budgets: []budget{{revivals: 3}}}
		r := run{job: &prowv1.ProwJob{Status: prowv1.ProwJobStatus{State: prowv1.SuccessState}}}
		var record v1alpha1.RevivalRecord
		for i := range 4 {
			pod := drainlab.PodLife{UID: types.UID(fmt.Sprint("pod-", i)), Node: fmt.Sprint("node-", i), Created: minute(10 * i)}
			if r.pods = append(r.pods, pod); i < 3 {
				e.disturbed[pod.Node] = minute(10*i + 9)
				record.Revivals = append(record.Revivals, v1alpha1.PodLoss{Time: metav1.NewTime(minute(10*i + 10)), Cause: v1alpha1.CauseNodeLost, Node: pod.Node, PodUID: pod.UID})
			}
		}
		c.plant(&e, &r, &record)
		text, err := json.Marshal(record)
		must(t, err)
		r.job.Annotations = map[string]string{v1alpha1.RevivalsAnnotation: string(text)}
		if got := e.judge(r, func(v1alpha1.PodLoss) bool { return false }); !slices.Equal(got, slices.DeleteFunc([]string{c.want}, func(s string) bool { return s == "" })) {
			t.Errorf("%s: the judge says %q, want %q", name, got, c.want)
		}
	}
}

func TestTheJudgeFindsAHollowRun(t *testing.T) {
	for name, c := range map[string]struct {
		plant    func(*tally)
		problems int
	}{
		"sound":                  {func(*tally) {}, 0},
		"a replica was not hit":  {func(t *tally) { t.happened[killRevival] = 0 }, 1},
		"reclaims of idle nodes": {func(t *tally) { t.reclaimsOfJobs = 1 }, 1},
		"too many excuses":       {func(t *tally) { t.excused[collected] = 8 }, 1},
	} {
		counts := tally{
			jobs: 1000, planned: map[kind]int{reclaim: 4, killRevival: 1}, happened: map[kind]int{reclaim: 4, killRevival: 1},
			reclaimsOfJobs: 4, excused: map[string]int{collected: 7},
		}
		if c.plant(&counts); len(counts.judge()) != c.problems {
			t.Errorf("%s: the judge says %q", name, counts.judge())
		}
	}
}
