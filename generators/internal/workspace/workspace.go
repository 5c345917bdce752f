// Package workspace runs the pipeline: load, fleet, render, and Prow's verdict on the result.
package workspace

import (
	"maps"
	"slices"

	"sigs.k8s.io/prow/pkg/config"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/check/prowloader"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/output"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/load"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

// Built is a workspace without errors.
type Built struct {
	Fleet *fleet.Fleet
	Files output.Files
	// Settings are the text of Prow's config.yaml, even where that is not among the Files.
	Settings []byte
	// Owners are the files that name owners. Their paths start at the workspace's root.
	Owners output.Files
	// Prow is the settings and presets as Prow loads them, and from BuildWithJobs the jobs too.
	Prow     *config.Config
	Warnings diag.List
}

// Build renders a workspace and writes nothing to it. Each stage goes on with what the one before
// found sound, so the error, a diag.List, holds every mistake that can be found in one run.
func Build(source load.Source) (*Built, error) { return build(source, prowloader.KeepSettings) }

// BuildWithJobs is Build for callers that need the jobs as Prow loaded them.
func BuildWithJobs(source load.Source) (*Built, error) { return build(source, prowloader.KeepJobs) }

// Write brings generated/ and the owners' files up to date, and counts the changes to both. The caller holds the lock.
func (b *Built) Write(root string) (output.Changes, diag.List, error) {
	owners, err := output.CompareOwners(root, b.Owners)
	if err != nil {
		return output.Changes{}, nil, err
	}
	changes, warnings, err := output.Write(root, b.Files)
	if err != nil {
		return changes, warnings, err
	}
	changes.Added = append(changes.Added, owners.Added...)
	changes.Changed = append(changes.Changed, owners.Changed...)
	changes.Removed = append(changes.Removed, owners.Removed...)
	return changes, warnings, output.WriteOwners(root, b.Owners, owners)
}

// Model goes only as far as the fleet, and does not ask Prow.
func Model(source load.Source) (*fleet.Fleet, error) {
	cue, findings, err := load.Workspace(source)
	if err != nil {
		return nil, err
	}
	model, modelFindings := fleet.Build(cue)
	if findings = append(findings, modelFindings...); findings.Errors() > 0 {
		return nil, findings.WithoutWarnings()
	}
	return model, nil
}

func build(source load.Source, keep prowloader.Keep) (*Built, error) {
	cue, findings, err := load.Workspace(source)
	if err != nil {
		return nil, err
	}
	fleet, modelFindings := fleet.Build(cue)
	files, err := render.Fleet(fleet)
	if err != nil {
		return nil, err
	}
	loaded, prowFindings, err := prowloader.Verify(fleet, files, keep)
	if err != nil {
		return nil, err
	}
	findings = slices.Concat(findings, modelFindings, prowFindings)
	if findings.Errors() > 0 {
		return nil, findings
	}
	owners, err := render.Owners(fleet)
	if err != nil {
		return nil, err
	}
	settings := files[paths.ProwConfig]
	if fleet.JobsOnly != nil {
		maps.DeleteFunc(files, func(name string, _ []byte) bool { return !paths.Within(name, paths.ProwJobs) })
	}
	return &Built{Fleet: fleet, Files: files, Settings: settings, Owners: owners, Prow: loaded, Warnings: fleet.Rules.Grade(findings).AsWarnings()}, nil
}
