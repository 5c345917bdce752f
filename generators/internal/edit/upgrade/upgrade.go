// Package upgrade moves a workspace to the newest format.
package upgrade

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/check/manifests"
	"github.com/bowsprit-ci/bowsprit/generators/internal/check/rules"
	"github.com/bowsprit-ci/bowsprit/generators/internal/edit"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/output"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/load"
	"github.com/bowsprit-ci/bowsprit/generators/internal/workspace"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Result says what Make did.
type Result struct {
	// Excused are the new lines of the baseline, which are in the file Baseline.
	Excused  []rules.Entry
	Baseline string
	// Features are those that the installation begins to set up.
	Features []fleet.Feature
	// Files were written or removed.
	Files []string
	// Warnings are the waivers that no longer count, and that could not be removed.
	Warnings diag.List
}

// Make upgrades a workspace of an older format, or changes nothing. The caller holds the workspace's lock.
func Make(root string, before *workspace.Built) (Result, error) {
	checker, err := rules.NewChecker(before.Fleet, before.Prow)
	if err != nil {
		return Result{}, err
	}
	excuses := excusesNeeded(before.Fleet, checker)
	if err := checker.Err(); err != nil {
		return Result{}, err
	}
	draft := edit.NewDraft(root)
	result := Result{Excused: excuses.entries()}
	if result.Baseline, err = excuses.record(draft); err != nil {
		return Result{}, err
	}
	if err := setFormat(draft, before.Fleet.Format); err != nil {
		return Result{}, err
	}
	source := draft.Source()
	after, err := build(source, before)
	if err != nil {
		return Result{}, err
	}
	// Other values may refer to a waiver's text. The waivers then stay, and do no harm.
	if before.Fleet.Format < load.TeamsFormat && removeTrustWaivers(draft, before.Fleet) == nil {
		if tidied, err := build(draft.Source(), before); err == nil {
			source, after = draft.Source(), tidied
		}
	}
	if err := checkStillPasses(root, before, after); err != nil {
		return Result{}, err
	}
	result.Features = slices.DeleteFunc(slices.Sorted(maps.Keys(after.Fleet.Wanted)), before.Fleet.Serves)
	result.Warnings = rules.TrustWaivers(after.Fleet)
	result.Files, err = output.Transact(root, source.Overlay)
	return result, err
}

func setFormat(draft *edit.Draft, from int) error {
	keys := []string{"custom", "bowsprit.dev", "format"}
	was, want := tree.NewInt("format", from), tree.NewInt("format", load.NewestFormat)
	err := draft.Assign(path.Dir(paths.ModuleFile), keys, was, want)
	if errors.Is(err, edit.ErrComputed) { // It states no format.
		return draft.Append(paths.ModuleFile, tree.Under(want, keys...))
	}
	return err
}

// build also proves that Prow gets the same settings and jobs as before.
func build(source load.Source, before *workspace.Built) (*workspace.Built, error) {
	after, err := workspace.Build(source)
	if err != nil {
		return nil, fmt.Errorf("the workspace would not build in format %d: %w", load.NewestFormat, err)
	}
	if !maps.EqualFunc(prowsFiles(before), prowsFiles(after), bytes.Equal) {
		return nil, fmt.Errorf("the upgrade would change %s/, so nothing was written; does a setting refer to rules.baseline?", output.Dir)
	}
	return after, nil
}

func prowsFiles(built *workspace.Built) output.Files {
	files := maps.Clone(built.Files)
	maps.DeleteFunc(files, func(name string, _ []byte) bool { return !paths.Within(name, paths.ProwOutput) })
	return files
}

// errorsOf includes those of the manifests, where a program that the user has added may clash with a rendered one.
func errorsOf(root string, built *workspace.Built) (diag.List, error) {
	ofJobs, jobsErr := rules.Check(built.Fleet, built.Prow)
	ofManifests, err := manifests.Check(root, built.Fleet, built.Files)
	return append(ofJobs, ofManifests...), errors.Join(jobsErr, err)
}

// checkStillPasses refuses an upgrade that would stop generate, or give check a new error.
func checkStillPasses(root string, before, after *workspace.Built) error {
	if _, err := output.CompareOwners(root, after.Owners); err != nil {
		return fmt.Errorf("format %d copies each OWNERS file into %s/: %w", load.NewestFormat, output.Dir, err)
	}
	was, err := errorsOf(root, before)
	if err != nil {
		return err
	}
	now, err := errorsOf(root, after)
	if err != nil {
		return err
	}
	// Lines move when a waiver goes, and messages name lines.
	identify := func(f diag.Finding) diag.Finding {
		return diag.Finding{Pos: diag.Pos{File: f.Pos.File}, Subject: f.Subject, Rule: f.Rule, Field: f.Field}
	}
	failed := map[diag.Finding]bool{}
	for _, finding := range was.WithoutWarnings() {
		failed[identify(finding)] = true
	}
	if added := slices.DeleteFunc(now.WithoutWarnings(), func(f diag.Finding) bool { return failed[identify(f)] }); len(added) > 0 {
		return fmt.Errorf("the workspace would fail check in format %d: %w", load.NewestFormat, added)
	}
	return nil
}
