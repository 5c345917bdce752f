package decide

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
	"sigs.k8s.io/prow/pkg/config"

	"github.com/bowsprit-ci/bowsprit/internal/jobdiff"
	"github.com/bowsprit-ci/bowsprit/internal/prowjob"
	"github.com/bowsprit-ci/bowsprit/internal/rehearsable"
)

func TestParse(t *testing.T) {
	for comment, want := range map[string]string{
		"/rehearse":                             "{ [] <nil>}",
		"Let us see.\r\n/Rehearse  \r\n":        "{ [] <nil>}",
		"/rehearse a b a\r\nThanks":             "{ [a b] <nil>}",
		"/rehearse\ta acme/.github#12":          "{ [a] acme/.github#12}",
		"/rehearse ABORT":                       "{abort [] <nil>}",
		"/rehearse skip a":                      "skip takes no other word",
		"/rehearse a/b#1 a/b#2":                 "one pull request at most",
		"/rehearse acme/..#1":                   "is neither",
		"/rehearse " + strings.Repeat("a ", 40): "at most 30 words",
	} {
		command, err := Parse(comment)
		got := fmt.Sprint(command)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q gives %s, want %s", comment, got, want)
		}
	}
	for _, comment := range []string{"> /rehearse", "try /rehearse", "/rehearsed", "/rehearse-all"} {
		if HasCommand(comment) {
			t.Errorf("%q is taken for a command", comment)
		}
	}
}

func TestACommentInTheSecondOfAPushDoesNotCount(t *testing.T) {
	var r Record
	pushed := time.Unix(100, 0)
	r.MoveTo("b", pushed, true)
	if r.WasShown(pushed.Add(-time.Second)) || r.WasShown(pushed) || !r.WasShown(pushed.Add(time.Second)) {
		t.Error("only a later comment is about the commit")
	}
}

func TestGate(t *testing.T) {
	r := Record{Head: "a", Judged: true, Wanted: []string{"x", "y"}}
	var live []Run
	step := func(title string, comment int, state prowv1.ProwJobState, want string) {
		t.Helper()
		name := fmt.Sprint(title, comment)
		live = append(slices.DeleteFunc(live, func(run Run) bool { return run.ProwJob == name }), Run{ProwJob: name, Title: title, Commit: "a", Comment: comment, State: state})
		if r.Absorb(live); r.Gate().State != want {
			t.Errorf("after %s is %s, the gate is %+v", name, state, r.Gate())
		}
	}
	step("x", 1, prowv1.SuccessState, "pending")
	step("other", 1, prowv1.FailureState, "pending")
	step("y", 1, prowv1.AbortedState, "pending")
	step("y", 2, prowv1.ErrorState, "failure")
	step("y", 3, prowv1.PendingState, "pending")
	step("y", 3, prowv1.SuccessState, "success")
	r.NeedsSkip = true
	step("y", 3, prowv1.SuccessState, "pending")
	r.SkippedBy = "somebody"
	step("y", 3, prowv1.SuccessState, "success")
	r.MoveTo("b", time.Time{}, true)
	r.Judged, r.Wanted = true, []string{"x"}
	if gate := r.Gate(); gate.State != "pending" {
		t.Errorf("after a push, the gate is %+v", gate)
	}
}

func TestTheLimitCountsWhatIsRunning(t *testing.T) {
	request := Request{Comment: 2, Policy: &rehearsable.Policy{Limit: 2}, Command: Command{Jobs: []string{"a", "b", "c", "d"}}}
	for _, name := range []string{"a", "b", "c"} {
		job := &prowjob.Job{Periodic: &config.Periodic{JobBase: config.JobBase{Name: name}}}
		request.Candidates = append(request.Candidates, rehearsable.Candidate{Pair: &jobdiff.Pair{After: job}, Title: name})
	}
	r := Record{Head: "h", Runs: []Run{{Title: "a", Commit: "h", Comment: 1, State: prowv1.PendingState}}}
	start, notes := r.Plan(request)
	want := []string{"d is not a job that this pull request changes.", "a is running already.", "c would pass the limit of 2 at once; ask again later."}
	if len(start) != 1 || start[0].Title != "b" || !slices.Equal(notes, want) {
		t.Errorf("%d start, with the notes %q", len(start), notes)
	}
}

func TestOthersTextStaysText(t *testing.T) {
	const text = "x\n/lgtm\n```\n@all `|` --> <img>\u2028/approve"
	r := Record{Head: "a", Runs: []Run{{Title: text, Commit: "a", URL: "javascript:alert(1)"}, {Title: "b", URL: "https://example.com/?a=>) @all"}}}
	r.Reply(text, "```")
	summary := r.Summary()
	for line := range strings.Lines(summary) {
		isRow := strings.HasPrefix(line, "| `")
		if strings.HasPrefix(line, "/") || isRow && (strings.Count(line, "`") != 2 || strings.Count(line, "|") != 4 || strings.Contains(line, "](")) {
			t.Errorf("the summary has the line %q", line)
		}
	}
	if read, _ := ReadSummary(summary); strings.Count(summary, "\n```") != 2 || !reflect.DeepEqual(read, r) {
		t.Errorf("the summary is %s, and reads back as %+v", summary, read)
	}
}

func TestTheFullestSummaryFitsInAComment(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	noise := func(length int) string {
		text := make([]byte, length)
		for i := range text {
			text[i] = byte('a' + random.IntN(26))
		}
		return string(text)
	}
	var r Record
	var live []Run
	var answer []string
	for i := range 200 {
		title := noise(rehearsable.LongestTitle)
		live = append(live, Run{ProwJob: noise(36), Title: title, Commit: noise(40), Comment: i, State: prowv1.FailureState, URL: "https://" + noise(200) + "/" + title})
		answer = append(answer, noise(5000))
	}
	for _, run := range live[:25] {
		r.Wanted = append(r.Wanted, run.Title)
	}
	r.Absorb(live)
	r.Reply(answer...)
	if size := len(r.Summary()); size > 65536 || len(r.Runs) != mostRuns || r.Runs[0].Comment != 0 || r.Runs[mostRuns-1].Comment != 199 {
		t.Errorf("the summary has %d bytes and %d runs", size, len(r.Runs))
	}
}
