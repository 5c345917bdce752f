package report

import (
	"encoding/json"
	"io"

	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
	"github.com/bowsprit-ci/bowsprit/internal/base/treediff"
)

// Programs depend on this form.
type (
	jsonReport struct {
		Added    []jsonJob     `json:"added"`
		Removed  []jsonJob     `json:"removed"`
		Changed  []jsonJob     `json:"changed"`
		Renamed  []jsonRename  `json:"renamed,omitempty"`
		Settings []jsonSetting `json:"settings,omitempty"`
		Risks    []jsonRisk    `json:"risks,omitempty"`
		Notes    []string      `json:"notes,omitempty"`
	}
	jsonJob struct {
		Name         string      `json:"name"`
		Kind         string      `json:"kind"`
		Repo         string      `json:"repo,omitempty"`
		Branches     []string    `json:"branches,omitempty"`
		SkipBranches []string    `json:"skip_branches,omitempty"`
		Fields       []jsonField `json:"fields,omitempty"`
	}
	jsonRename struct {
		jsonJob
		From string `json:"from"`
	}
	jsonSetting struct {
		Name   string      `json:"name"`
		Area   Area        `json:"area"`
		Status Status      `json:"status"`
		Fields []jsonField `json:"fields,omitempty"`
	}
	jsonField struct {
		Field  string          `json:"field"`
		Before json.RawMessage `json:"before,omitempty"`
		After  json.RawMessage `json:"after,omitempty"`
	}
	jsonRisk struct {
		Message string    `json:"message"`
		Jobs    []jsonJob `json:"jobs,omitempty"`
		Places  []string  `json:"places,omitempty"`
	}
)

// WriteJSON prints the report for programs, with nothing grouped or cut.
func (r *Report) WriteJSON(w io.Writer) error {
	out := jsonReport{Added: jsonJobs(r.Added), Removed: jsonJobs(r.Removed), Changed: jsonJobs(r.Changed), Notes: r.Notes}
	// To Prow a renamed job is one that goes and one that comes, and programs look for it there.
	for _, rename := range r.Renamed {
		job := jsonJobs([]Job{rename.Job})[0]
		out.Renamed = append(out.Renamed, jsonRename{job, rename.From})
		job.Fields = nil
		out.Added = append(out.Added, job)
		job.Name = rename.From
		out.Removed = append(out.Removed, job)
	}
	for _, s := range r.Settings {
		out.Settings = append(out.Settings, jsonSetting{s.Name, s.Area, s.Status, jsonFields(s.Changes)})
	}
	for _, risk := range r.Risks {
		out.Risks = append(out.Risks, jsonRisk{risk.Message, jsonJobs(risk.Jobs), risk.Places})
	}
	return diag.EncodeJSON(w, out)
}

func jsonJobs(jobs []Job) []jsonJob {
	out := []jsonJob{}
	for _, j := range jobs {
		out = append(out, jsonJob{j.Name, j.Kind.Noun(), j.Repo, j.Branches, j.SkipBranches, jsonFields(j.Changes)})
	}
	return out
}

func jsonFields(changes []treediff.Change) (out []jsonField) {
	value := func(n *tree.Node) json.RawMessage {
		if n == nil {
			return nil
		}
		return n.JSON()
	}
	for _, c := range changes {
		out = append(out, jsonField{c.Field, value(c.Before), value(c.After)})
	}
	return out
}
