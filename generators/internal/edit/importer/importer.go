// Package importer turns a Prow installation's YAML into a workspace's CUE, keeps that in step with the YAML, and proves the result.
package importer

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/edit"
	"github.com/bowsprit-ci/bowsprit/generators/internal/edit/importer/record"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/load"
	"github.com/bowsprit-ci/bowsprit/generators/internal/workspace"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Input names an installation's files, of which any may be empty, and says what to do with them.
type Input struct {
	Jobs, Config, Plugins string
	// Layout and Convert are empty for the choice of the last import, or else the default.
	Layout  Layout
	Convert Convert
	// Update also changes and removes what the source has changed and removed.
	Update bool
	// Prefer settles the conflicts of an update. Empty leaves them open.
	Prefer record.Side
}

// Result says what an import did.
type Result struct {
	// Jobs were read, and Same of them load as their originals do.
	Jobs, Same int
	// Added, Changed and Removed count jobs, in CUE and YAML.
	Added, Changed, Removed int
	// RemovedNames are the jobs removed from the CUE, and Renamed those whose edits went to a new name, as "OLD to NEW".
	RemovedNames, Renamed []string
	// Moves are the folders of earlier imports that were taken to be elsewhere now.
	Moves []record.Move
	// Presets were added, changed or removed, and Files written or removed.
	Presets, Files int
	// YAMLFiles and OwnersFiles were copied as they are.
	YAMLFiles, OwnersFiles int
	Clusters               []Cluster
	// Offers were added to clusters, because the jobs there need them.
	Offers         int
	TrustedFolders []string
	// JobShards is the new number of shards, if it had to be raised.
	JobShards int
	// Violations of rules were recorded in BaselineFile, TrustViolations among them.
	Violations, TrustViolations int
	// Settings are the settings files that now come out the same, with Supplements merged into them.
	Settings    []string
	Supplements int
	Warnings    diag.List
	// Conflicts were left as the workspace had them. All else was written.
	Conflicts diag.List
}

type importer struct {
	Input
	root   string
	draft  *edit.Draft
	record *record.Record

	sources  []*source
	settings []*settings
	// owners are the source's OWNERS files.
	owners []*ownersFile
	// anchor is the source's folder that becomes jobs/ in the layout ByFolder.
	anchor string
	places *places
	// changesLayout means that Layout is not that of the earlier imports.
	changesLayout bool

	// model is the workspace with the changes so far, as of the last reload.
	model   *fleet.Fleet
	matches []*match
	// copies are the files that are kept as they are, or were.
	copies []*fileCopy
	images imageTable
	// origins has the source of each job in the proven workspace that has one.
	origins map[*fleet.Job]*sourceItem
	// stale counts what only an update would bring in.
	stale struct{ jobs, others int }
	// presetsDiffer means that the workspace keeps presets of the source in another form or order.
	presetsDiffer bool

	findings diag.List
	result   Result
}

// Import writes nothing unless everything that it would write is proven. The caller holds the
// workspace's lock. An error that is the input's fault is a diag.List.
func Import(root string, input Input) (Result, error) {
	im := &importer{Input: input, root: root, draft: edit.NewDraft(root)}
	for _, step := range []func() error{
		im.read, im.replaceSettings, im.loadWorkspace, im.mergeSettings, im.reconcile, im.finalizeOriginals,
		im.declareClusters, im.followImages, im.changePresent,
		im.retireLegacy, im.addMissing, im.finish, im.write,
	} {
		if err := step(); err != nil {
			return Result{}, err
		}
		if im.findings.Errors() > 0 {
			return Result{}, im.findings
		}
	}
	im.warnOfStale()
	im.result.Warnings = im.findings
	return im.result, nil
}

func (im *importer) loadWorkspace() (err error) {
	if im.model, err = workspace.Model(im.draft.Source()); err != nil {
		return fmt.Errorf("the workspace must pass `bowsprit check` before an import, with any settings that the import replaces: %w", err)
	}
	return nil
}

// reload reads the workspace again if the draft has changed it since before.
func (im *importer) reload(before load.Source) error {
	now := im.draft.Source()
	if maps.EqualFunc(before.Overlay, now.Overlay, bytes.Equal) {
		return nil
	}
	model, err := workspace.Model(now)
	im.model = cmp.Or(model, im.model)
	return im.atSourceLines(err)
}

// finish proves the draft, and adds what lets `bowsprit check` accept it.
func (im *importer) finish() error {
	imported, err := workspace.BuildWithJobs(im.draft.Source())
	if err != nil {
		return im.atSourceLines(err)
	}
	if err := cmp.Or(im.proveSettings(imported), im.proveJobs(imported)); err != nil || im.findings.Errors() > 0 {
		return err
	}
	proven := im.draft.Source()
	if len(proven.Overlay) == 0 {
		return nil
	}
	if err := cmp.Or(im.makeRoom(imported), im.satisfyRules(imported), im.removeUnused(imported.Fleet)); err != nil {
		return err
	}
	return im.reload(proven)
}

// write puts the record in the same transaction. Jobs that it lists and the workspace lacks would pass for removed on purpose.
func (im *importer) write() error {
	im.recordMatches()
	im.recordCopies()
	text, err := im.record.Text()
	if err != nil {
		return err
	}
	if len(im.record.Entries)+len(im.record.Copies)+len(im.record.Settings) > 0 {
		im.draft.Put(record.File, text)
	}
	changed, err := im.draft.Write()
	im.result.Files = len(slices.DeleteFunc(changed, func(name string) bool { return name == record.File }))
	return err
}

func (im *importer) warnOfStale() {
	var parts []string
	if im.stale.jobs > 0 {
		parts = append(parts, diag.Count(im.stale.jobs, "job"))
	}
	if im.stale.others > 0 {
		parts = append(parts, diag.Count(im.stale.others, "other item"))
	}
	if parts != nil {
		im.findings.Warnf(diag.Pos{File: cmp.Or(im.Jobs, im.Config)},
			"the source has changed or removed %s that the workspace keeps as before; run `bowsprit import --update` to follow it", strings.Join(parts, " and "))
	}
}

const conflictAdvice = "make the two agree, or choose with --prefer source or --prefer workspace"

func asFindings(subject diag.Subject, conflicts []record.Conflict) (findings diag.List) {
	for _, c := range conflicts {
		findings.About(subject).Errorf(c.Ours, c.Field, "this was changed here, and in another way at %s; %s", c.Theirs, conflictAdvice)
	}
	return findings
}

// set changes a value in the CUE of a file's folder, or adds it to that file if there is none.
func (im *importer) set(file string, keys []string, was, want *tree.Node) error {
	if was == nil {
		return im.draft.Append(file, tree.Under(want, keys...))
	}
	if err := im.draft.Assign(path.Dir(file), keys, was, want); err != nil {
		return fmt.Errorf("%s: %s cannot be changed: %w; write it out, and import again", was.Pos, strings.Join(keys, "."), err)
	}
	return nil
}
