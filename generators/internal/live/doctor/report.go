package doctor

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/bowsprit-ci/bowsprit/generators/internal/live/kube"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

// Status is how a check came out. Programs depend on the values.
type Status string

// The statuses.
const (
	Passed     Status = "passed"
	Failed     Status = "failed"
	NotChecked Status = "not-checked"
)

// Result is one thing that was looked at, or could not be.
type Result struct {
	Check   string `json:"check"`
	Cluster string `json:"cluster,omitempty"`
	Status  Status `json:"status"`
	Message string `json:"message"`
	// Fix is the command or the line that mends a failure.
	Fix string `json:"fix,omitempty"`
}

// Report has the results in the order of an install, so that the first failure is the next thing to do.
type Report []Result

// Failures counts the checks that failed.
func (r Report) Failures() int {
	return len(slices.DeleteFunc(slices.Clone(r), func(result Result) bool { return result.Status != Failed }))
}

func (r Report) firstFailure() (_ Result, found bool) {
	if i := slices.IndexFunc(r, func(result Result) bool { return result.Status == Failed }); i >= 0 {
		return r[i], true
	}
	return Result{}, false
}

// WriteJSON is for programs.
func (r Report) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(map[string]Report{"checks": r})
}

var labels = map[Status]string{Passed: "ok", Failed: "FAILED", NotChecked: "not checked"}

// WriteText is for people.
func (r Report) WriteText(w io.Writer) error {
	out := &kube.Printer{To: w}
	for _, result := range r {
		out.Linef("%-11s  %s", labels[result.Status], result)
		if result.Fix != "" {
			out.Linef("%11s  To mend it: %s", "", result.Fix)
		}
	}
	if first, _ := r.firstFailure(); r.Failures() > 1 {
		out.Linef("")
		out.Linef("Of the %s, later ones may follow from the first. Next: %s", diag.Count(r.Failures(), "failure"), first.Fix)
	}
	return out.Err
}

func (r Result) String() string {
	if r.Cluster == "" {
		return r.Check + ": " + r.Message
	}
	return r.Check + " on " + r.Cluster + ": " + r.Message
}

// check collects the results of one kind, for one cluster or none.
type check struct {
	report        *Report
	name, cluster string
	isFlawed      bool
}

func (c *check) add(status Status, fix, message string) {
	result := Result{Check: c.name, Cluster: c.cluster, Status: status, Message: message, Fix: fix}
	if !slices.Contains(*c.report, result) {
		*c.report = append(*c.report, result)
	}
}

func (c *check) fail(fix, format string, args ...any) {
	c.isFlawed = true
	c.add(Failed, fix, fmt.Sprintf(format, args...))
}

func (c *check) skip(format string, args ...any) {
	c.isFlawed = true
	c.add(NotChecked, "", fmt.Sprintf(format, args...))
}

// pass says nothing once something has failed or been passed over.
func (c *check) pass(format string, args ...any) {
	if !c.isFlawed {
		c.add(Passed, "", fmt.Sprintf(format, args...))
	}
}
