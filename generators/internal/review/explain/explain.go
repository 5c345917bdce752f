// Package explain shows a job as Prow will run it, and where its parts come from.
package explain

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"text/tabwriter"

	"github.com/bowsprit-ci/bowsprit/generators/internal/check/prowloader"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/generators/internal/output"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/prow"
	"github.com/bowsprit-ci/bowsprit/generators/internal/workspace"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Job returns a YAML document for each job that the name means.
func Job(built *workspace.Built, name string) ([]byte, error) {
	if _, err := built.Fleet.JobNamed(name); err != nil {
		return nil, err
	}
	var documents [][]byte
	for _, job := range built.Fleet.Jobs {
		if !job.IsNamed(name) {
			continue
		}
		document, err := describe(built, job)
		if err != nil {
			return nil, err
		}
		documents = append(documents, document)
	}
	return bytes.Join(documents, []byte("---\n")), nil
}

func describe(built *workspace.Built, written *fleet.Job) ([]byte, error) {
	final, err := prowloader.AsProwRunsIt(built.Prow, written)
	if err != nil {
		return nil, err
	}
	fields, err := tree.FromGo(final.Value())
	if err != nil {
		return nil, err
	}
	body, err := job.InReadingOrder(fields).YAML()
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, row := range append(origins(built.Fleet, written, final.Base().Labels), revival(built.Fleet, final)...) {
		_, _ = fmt.Fprintf(table, "# %s\t%s\n", row[0], row[1]) // a buffer does not fail
	}
	err = table.Flush()
	return append(out.Bytes(), body...), err
}

func origins(fleet *fleet.Fleet, job *fleet.Job, labels map[string]string) [][2]string {
	title := job.Kind.Noun() + " " + job.Name
	if job.Repo() != "" {
		title += " of " + job.Repo()
	}
	rows := [][2]string{{title, job.Pos.String()}, {"generated in", path.Join(output.Dir, prow.JobPath(fleet, job))}}
	if job.Override != nil {
		rows = append(rows, [2]string{"overridden at", job.Override.Pos.String()})
	}
	for _, field := range inherited(job.Fields, nil, job.Own, job.Override) {
		rows = append(rows, [2]string{"inherits " + field.path.String(), field.pos.String()})
	}
	for _, preset := range fleet.PresetsFor(labels) {
		rows = append(rows, [2]string{"takes preset " + preset.Name, preset.Pos.String()})
	}
	return rows
}

type origin struct {
	path tree.Path
	pos  diag.Pos
}

// inherited lists the values of a merged job that the job does not set itself.
func inherited(merged *tree.Node, path tree.Path, own, override *tree.Node) []origin {
	var found []origin
	isNamedList := len(path) > 0 && slices.Contains(job.NamedLists, merged.Key)
	for _, field := range merged.Children {
		here := append(slices.Clip(path), tree.Key(field.Key))
		hasFields := field.Kind == tree.Map && len(field.Children) > 0
		takenWhole := isNamedList || field.Key == "size"
		if hasFields && !takenWhole {
			found = append(found, inherited(field, here, own.Get(field.Key), override.Get(field.Key))...)
		} else if own.Get(field.Key) == nil && override.Get(field.Key) == nil {
			found = append(found, origin{here, field.Pos})
		}
	}
	return found
}
