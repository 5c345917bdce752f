package migrate

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

func totals(plan []Judgement) string {
	counts := map[Verdict]int{}
	for _, j := range plan {
		counts[j.Verdict]++
	}
	return fmt.Sprintf("%s: %d ready, %d needs-action, %d blocked.\n", diag.Count(len(plan), "job"), counts[Ready], counts[NeedsAction], counts[Blocked])
}

// labels tells apart the jobs that share a name.
func labels(plan []Judgement) []string {
	uses := map[string]int{}
	for _, j := range plan {
		uses[j.Job.Name]++
	}
	names := make([]string, len(plan))
	for i, j := range plan {
		names[i] = j.Job.Name
		if uses[j.Job.Name] > 1 {
			names[i] = j.Job.ID()
		}
	}
	return names
}

func reasonsOf(j Judgement) []string {
	switch {
	case len(j.Reasons) > 0:
		return j.Reasons
	case j.Job.YAML != nil:
		return []string{"It needs nothing that the cluster lacks. Set its cluster in " + j.Job.Pos.File + "."}
	}
	return []string{"It needs nothing that the cluster lacks. Run `migrate apply`."}
}

// WriteText prints a plan for a terminal.
func WriteText(plan []Judgement, w io.Writer) error {
	var rows strings.Builder
	rows.WriteString("JOB\tFROM\tVERDICT\tWHY, AND WHAT NEXT\n")
	for i, name := range labels(plan) {
		start := fmt.Sprintf("%s\t%s\t%s", name, tree.Printable(plan[i].Job.On.Name), plan[i].Verdict)
		for _, reason := range reasonsOf(plan[i]) {
			fmt.Fprintf(&rows, "%s\t%s\n", start, tree.Printable(reason))
			start = "\t\t"
		}
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	if _, err := io.WriteString(table, rows.String()+"\n"+totals(plan)); err != nil {
		return err
	}
	return table.Flush()
}

// asText keeps what came from a job from being read as Markdown or HTML.
func asText(text string) string {
	var out strings.Builder
	for _, r := range tree.Printable(text) {
		if r < unicode.MaxASCII && strings.ContainsRune("\\`*_[]<>|&~$@#!", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// WriteMarkdown prints a plan for GitHub.
func WriteMarkdown(plan []Judgement, w io.Writer) error {
	var out strings.Builder
	out.WriteString(totals(plan) + "\n| Job | From | Verdict | Why, and what next |\n|---|---|---|---|\n")
	for i, name := range labels(plan) {
		var reasons []string
		for _, reason := range reasonsOf(plan[i]) {
			reasons = append(reasons, asText(strings.ReplaceAll(reason, "`migrate apply`", "migrate apply")))
		}
		fmt.Fprintf(&out, "| %s | %s | %s | %s |\n", asText(name), asText(plan[i].Job.On.Name), plan[i].Verdict, strings.Join(reasons, "<br>"))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// jsonJob is a form that programs depend on.
type jsonJob struct {
	Name    string   `json:"name"`
	ID      string   `json:"id"`
	Cluster string   `json:"cluster"`
	Verdict Verdict  `json:"verdict"`
	Reasons []string `json:"reasons"`
}

// WriteJSON prints a plan for programs.
func WriteJSON(plan []Judgement, w io.Writer) error {
	jobs := []jsonJob{}
	for _, j := range plan {
		jobs = append(jobs, jsonJob{j.Job.Name, j.Job.ID(), j.Job.On.Name, j.Verdict, append([]string{}, j.Reasons...)})
	}
	return diag.EncodeJSON(w, map[string][]jsonJob{"jobs": jobs})
}
