package decide

import (
	"bytes"
	"compress/flate"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"strings"
	"unicode"

	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
	"sigs.k8s.io/prow/pkg/github"

	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

// Status returns what a run's commit should show.
func (r Run) Status() github.Status {
	status := github.Status{Context: names.RehearsalContext + "/" + r.Title, TargetURL: r.URL, State: github.StatusFailure, Description: r.result()}
	switch {
	case r.IsActive():
		status.State = github.StatusPending
	case r.State == prowv1.SuccessState:
		status.State = github.StatusSuccess
	}
	return status
}

func (r Run) result() string {
	switch {
	case r.IsActive():
		return "Running."
	case r.State == prowv1.SuccessState:
		return "Passed."
	case !r.HasFailed():
		return "Aborted."
	case r.AtBase == prowv1.SuccessState:
		return "Failed. The job's last real run passed."
	case r.AtBase != "":
		return "Failed. The job's last real run failed too."
	}
	return "Failed. No real run of the job is known."
}

// Gate returns the status that a policy can require of the head.
func (r *Record) Gate() github.Status {
	gate := func(state, description string) github.Status {
		return github.Status{Context: names.RehearsalContext, State: state, Description: description}
	}
	var missing, running, failed int
	for _, title := range r.Wanted {
		switch run := r.current(title); {
		case run.IsActive():
			running++
		case run.HasFailed():
			failed++
		case run.State != prowv1.SuccessState:
			missing++
		}
	}
	switch {
	case r.SkippedBy != "":
		return gate(github.StatusSuccess, "Skipped by "+r.SkippedBy+".")
	case failed > 0:
		return gate(github.StatusFailure, diag.Count(failed, "rehearsal")+" failed.")
	case r.NeedsSkip:
		return gate(github.StatusPending, "This change keeps a job from being rehearsed. Waiting for an approver's /rehearse skip.")
	case !r.Judged || missing > 0:
		return gate(github.StatusPending, "Waiting for a comment of /rehearse, or an approver's /rehearse skip.")
	case running > 0:
		return gate(github.StatusPending, "Waiting for "+diag.Count(running, "rehearsal")+".")
	case len(r.Wanted) == 0:
		return gate(github.StatusSuccess, "There is nothing to rehearse.")
	}
	return gate(github.StatusSuccess, diag.Count(len(r.Wanted), "rehearsal")+" passed.")
}

const (
	recordOpens  = "<!-- bowsprit rehearsals: "
	recordCloses = " -->\n"

	longestAnswer = 20
	longestLine   = 300
)

// Reply replaces the answer to the previous command.
func (r *Record) Reply(lines ...string) {
	r.Answer = nil
	for _, line := range lines[:min(len(lines), longestAnswer)] {
		r.Answer = append(r.Answer, fmt.Sprintf("%.*s", longestLine, asciiLine(line)))
	}
	if more := len(lines) - longestAnswer; more > 0 {
		r.Answer = append(r.Answer, fmt.Sprintf("And %d more. `bowsprit diff` lists them all.", more))
	}
}

// asciiLine has a byte for each character, so that the comment's size is bounded.
func asciiLine(text string) string {
	return diag.Escape(strings.Map(func(r rune) rune { return min(r, unicode.MaxASCII) }, text), unicode.IsControl)
}

// Summary returns the comment. Others' text is only in code, and never starts a line, where Prow would read a command.
func (r *Record) Summary() string {
	var out strings.Builder
	out.WriteString(recordOpens + r.encode() + recordCloses)
	fmt.Fprintf(&out, "Comment `/rehearse` to try the jobs that %.12s changes. It also takes jobs' names, `org/repo#12`, `abort` or `skip`.\n", r.Head)
	if len(r.Answer) > 0 {
		out.WriteString("\n```text\n> " + strings.Join(r.Answer, "\n> ") + "\n```\n")
	}
	if len(r.Runs) > 0 {
		out.WriteString("\n| Job | Result | Commit |\n|---|---|---|\n")
	}
	for _, run := range r.Runs {
		result := run.result()
		if link, err := url.Parse(run.URL); err == nil && strings.HasPrefix(link.Scheme, "http") && !strings.ContainsAny(link.String(), "<>| ") {
			result = fmt.Sprintf("[%s](<%s>)", result, link)
		}
		commit := fmt.Sprintf("%.12s", run.Commit)
		if run.Commit != r.Head {
			commit += ", outdated"
		}
		fmt.Fprintf(&out, "| `%s` | %s | %s |\n", strings.NewReplacer("`", "'", "|", " ").Replace(asciiLine(run.Title)), result, commit)
	}
	return out.String()
}

func (r *Record) encode() string {
	var packed bytes.Buffer
	// None of these can fail, with this level, these types and a buffer.
	writer, _ := flate.NewWriter(&packed, flate.DefaultCompression)
	_ = json.NewEncoder(writer).Encode(r)
	_ = writer.Close()
	return base64.StdEncoding.EncodeToString(packed.Bytes())
}

// ReadSummary returns false for another comment. A summary that is damaged gives an empty record.
func ReadSummary(comment string) (record Record, isSummary bool) {
	const largestRecord = 1 << 20
	text, isSummary := strings.CutPrefix(comment, recordOpens)
	if !isSummary {
		return Record{}, false
	}
	text, _, _ = strings.Cut(text, " ")
	packed := base64.NewDecoder(base64.StdEncoding, strings.NewReader(text))
	if json.NewDecoder(io.LimitReader(flate.NewReader(packed), largestRecord)).Decode(&record) != nil {
		return Record{}, true
	}
	return record, true
}
