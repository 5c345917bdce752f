package health

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bowsprit-ci/bowsprit/generators/internal/live/kube"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

// WriteJSON prints the report for programs.
func (r Report) WriteJSON(w io.Writer) error { return diag.EncodeJSON(w, r) }

// WriteText prints the report for a terminal.
func (r Report) WriteText(w io.Writer) error {
	p := &kube.Printer{To: w}
	section := func(title string, rows [][]string) {
		if len(rows) > 1 {
			p.Linef("%s:", title)
			p.Table(rows)
			p.Linef("")
		}
	}
	worse := 0
	rows := [][]string{{"JOB", "VERDICT", "CLUSTER", "PASSED", "MEDIAN", "LOST NODES"}}
	for _, m := range r.Moves {
		if m.Verdict == failsMore || m.Verdict == slower {
			worse++
		}
		rows = append(rows, append([]string{m.label(), strings.ReplaceAll(m.Verdict, "-", " ")}, m.Before.cells()...), append([]string{"", ""}, m.After.cells()...))
	}
	section("Moved jobs, before and after", rows)

	rows = [][]string{{"JOB", "FINDING", "PROPOSAL", "WHY"}}
	for _, s := range r.Sizes {
		what := string(s.Resource)
		if len(s.job.Final.Base().Spec.Containers) > 1 {
			what = s.Container + "'s " + what
		}
		rows = append(rows, []string{s.label(), strings.ReplaceAll(s.Finding, "-", " "), fmt.Sprintf("%s from %s to %s", what, &s.Current, &s.Proposed), why(s.Evidence, s.Obstacle)})
	}
	section("Sizes", rows)

	rows = [][]string{{"JOB", "PROPOSAL", "WHY"}}
	for _, b := range r.Blocking {
		rows = append(rows, []string{b.label(), strings.ReplaceAll(b.Proposal, "-", " "), why(b.Evidence, b.Obstacle)})
	}
	section("Blocking merges", rows)

	// A fleet that has neither used spot nor asked about it would get a row of zeros for every job.
	if r.Savings != nil || slices.ContainsFunc(r.Hours, func(h JobHours) bool { return h.Spot > 0 }) {
		rows = [][]string{{"JOB", "SPOT", "ON DEMAND", "LOST", "DELAY"}}
		for _, h := range r.Hours {
			rows = append(rows, []string{h.label(), tenths(h.Spot), tenths(h.OnDemand), tenths(h.Lost), tenths(h.Delay)})
		}
		section("Hours", rows)
	}

	rows = [][]string{{"JOB", "PROPOSAL", "SAVES", "WHY"}}
	for _, c := range r.Capacities {
		rows = append(rows, []string{c.label(), string(c.Proposed), tenths(c.SavedCoreHours), why(c.Evidence, c.Obstacle)})
	}
	section("Capacity, with savings in on-demand core-hours", rows)
	if r.Savings != nil {
		r.Savings.writeText(p)
	}

	p.Linef("From %s: %s, of which %d did worse; %s to change; %s to make optional or blocking.",
		diag.Count(r.Runs, "run"), diag.Count(len(r.Moves), "moved job"), worse, diag.Count(len(r.Sizes), "size"), diag.Count(len(r.Blocking), "job"))
	for _, note := range r.Notes {
		p.Linef("%s", note)
	}
	return p.Err
}

func (s *Savings) writeText(p *kube.Printer) {
	source := "as measured"
	if !s.LossRateMeasured {
		source = fmt.Sprintf("an assumption until the fleet has had %d hours on spot", enoughSpotHours)
	}
	p.Linef("These runs cost %s on-demand core-hours. They would cost %s with no spot, and %s with the proposals.", tenths(s.Actual), tenths(s.AllOnDemand), tenths(s.Proposed))
	p.Linef("That takes spot to be %g%% cheaper, and %.1f%% of its nodes to be lost an hour, %s.", s.DiscountPercent, 100*s.LossRate, source)
}

func tenths(amount float64) string { return strconv.FormatFloat(amount, 'f', 1, 64) }

func why(evidence, obstacle string) string {
	if obstacle == "" {
		return evidence
	}
	return evidence + "; but --apply leaves it, because of " + obstacle
}

// label is the job's key, which tells it from its namesakes on other branches.
func (a About) label() string { return a.job.Own.Key }

func (r Record) cells() []string {
	passed, median := "-", "-"
	if r.Runs > 0 {
		passed = fmt.Sprintf("%d of %d, %.0f%%", r.Passed, r.Runs, 100*float64(r.Passed)/float64(r.Runs))
	}
	if r.MedianSeconds > 0 {
		median = (time.Duration(r.MedianSeconds) * time.Second).String()
	}
	return []string{r.Cluster, passed, median, strconv.Itoa(r.LostNodes)}
}
