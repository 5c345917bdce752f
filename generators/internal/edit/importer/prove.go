package importer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bowsprit-ci/bowsprit/generators/internal/check/prowloader"
	"github.com/bowsprit-ci/bowsprit/generators/internal/edit/importer/record"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/prowform"
	"github.com/bowsprit-ci/bowsprit/generators/internal/workspace"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/parallel"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
	"github.com/bowsprit-ci/bowsprit/internal/prowjob"
)

// finalizeOriginals has Prow apply its defaults and presets to the jobs as it read them, and
// reports at the YAML's own lines whatever Prow refuses.
func (im *importer) finalizeOriginals() error {
	text, err := im.model.Config.YAML()
	if err != nil {
		return err
	}
	settings, err := prowloader.LoadFolders(im.root, text)
	if err != nil {
		if findings := prowloader.CheckConfig(im.model.Config); findings != nil {
			err = findings
		}
		return fmt.Errorf("the workspace must pass `bowsprit check` before an import: %w", err)
	}
	presets, err := im.presetsOfSource(settings.Presets)
	if err != nil || im.findings.Errors() > 0 {
		return err
	}
	finalizer := prowloader.NewFinalizer(settings, presets)
	var located []prowloader.Located
	for _, theirs := range slices.DeleteFunc(im.sourceItems(), (*sourceItem).isPreset) {
		j := theirs.job
		if err := finalizer.Finalize(j.Job); err != nil {
			// Our own rules for a field say more than Prow does, so try them first.
			before := len(im.findings)
			report := im.findings.About(theirs.subject())
			job.Form().Job[j.Kind()].Check(j.Fields, report)
			if len(im.findings) == before {
				prowloader.Explain(err, j.Fields, false, report)
			}
		}
		located = append(located, prowloader.Located{Job: j.Job, Pos: j.Fields.Pos})
	}
	im.findings = append(im.findings, prowloader.Clashes(located)...)
	return nil
}

// atSourceLines moves the errors in text that is not written yet to the YAML that it came from, and adds them to the findings.
func (im *importer) atSourceLines(err error) error {
	findings, ok := errors.AsType[diag.List](err)
	if !ok {
		return err
	}
	copiedFrom, byName := map[string]string{}, map[diag.Subject]*sourceItem{}
	for _, c := range im.copies {
		copiedFrom[c.to] = c.from
	}
	for _, theirs := range slices.Concat(im.sourceItems(), im.arriving()) {
		byName[theirs.subject()] = theirs
	}
	drafted := im.draft.Source().Overlay
	for _, finding := range findings.WithoutWarnings() {
		subject := diag.Subject{Kind: finding.Subject.Kind, Name: job.NameOf(finding.Subject.Name)}
		switch theirs := byName[subject]; {
		case drafted[finding.Pos.File] == nil:
		case copiedFrom[finding.Pos.File] != "":
			finding.Pos.File = copiedFrom[finding.Pos.File]
		case theirs != nil:
			top, _, _ := strings.Cut(finding.Field, ".")
			finding.Pos = theirs.fields.Pos
			if field := theirs.fields.Get(top); field != nil && field.Pos.Line > 0 {
				finding.Pos = field.Pos
			}
		default:
			finding.Message = "in the CUE that the import would write: " + finding.Message
		}
		im.findings = append(im.findings, finding)
	}
	return nil
}

// proveJobs compares each original with the job that Prow loads from the new workspace, and counts those that are the same.
// A difference is an error in a job that this import wrote, unless an edit that it kept is the reason.
func (im *importer) proveJobs(imported *workspace.Built) error {
	results := poolOf(itemsOf(imported.Fleet))
	loaded := map[record.ID][]prowjob.Job{}
	for _, j := range prowjob.Jobs(&imported.Prow.JobConfig) {
		loaded[jobID(j)] = append(loaded[jobID(j)], j)
	}
	wanted := map[*sourceItem]*tree.Node{}
	for _, m := range im.matches {
		wanted[m.theirs] = m.want
	}
	jobs := slices.DeleteFunc(im.sourceItems(), (*sourceItem).isPreset)
	differences, err := parallel.Map(jobs, func(theirs *sourceItem) (tree.Path, error) {
		for _, result := range loaded[theirs.id] {
			if result.Brancher().Intersects(theirs.job.Brancher()) {
				return prowform.Difference(theirs.job.Value(), result.Value())
			}
		}
		return tree.Path{}, nil
	})
	arriving := sets.New(im.arriving()...)
	im.origins = map[*fleet.Job]*sourceItem{}
	im.result.Jobs = len(jobs)
	for i, theirs := range jobs {
		want := item{id: theirs.id, fields: cmp.Or(wanted[theirs], theirs.fields), print: theirs.print}
		result := results.take(want, func(ours *workspaceItem) bool { return clashes(want, ours.item) })
		// Converting the workspace's own YAML excuses nothing.
		if result != nil && !theirs.source.inPlace {
			im.origins[result.job] = theirs
		}
		switch where, report := differences[i], im.findings.About(theirs.subject()); {
		case where == nil:
			im.result.Same++
		case !arriving.Has(theirs):
		case result == nil, !job.Same(result.fields, want.fields):
			report.Errorf(theirs.fields.Pos, where.String(), "this would not come out the same; a constraint in the workspace's CUE may be changing it")
		case !job.Same(want.fields, theirs.fields), ownFieldsOf(result) != nil && im.Update:
		case result.job.Capacity() != "":
			report.Warnf(theirs.fields.Pos, "", "this is imported, and gains the affinity for the capacity %q that it has in this workspace", result.job.Capacity())
		case im.presetsDiffer:
			report.Warnf(theirs.fields.Pos, where.String(), "this is imported, but differs here with the workspace's presets")
		default:
			report.Errorf(theirs.fields.Pos, where.String(), "this would not come out the same; the workspace's presets or their order may be changing it")
		}
	}
	return err
}
