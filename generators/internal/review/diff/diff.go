// Package diff finds what a change to a workspace does: to jobs as Prow loads them, and to all else
// that is rendered.
package diff

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/interrupt"
	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/output"
	"github.com/bowsprit-ci/bowsprit/generators/internal/review/report"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/gitrev"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/jobdiff"
)

// Diff compares the workspace at root with itself at a commit. If more than maxRemoved percent of the
// jobs go and no commit says so, it returns the report and an error.
func Diff(root, ref string, maxRemoved int) (*report.Report, error) {
	base, err := gitrev.Open(root, ref)
	if err != nil {
		return nil, err
	}
	read := sync.OnceValues(base.Read)
	go func() { _, _ = read() }() // Git works meanwhile, and fromCommit takes the result.
	// The base is built last: if its CUE runs away, that goes on until the process ends.
	after, err := FromCUE(root)
	if err != nil {
		return nil, err
	}
	before, notes, err := fromCommit(base.Commit, read, after.jobsOnlySettings)
	if err != nil {
		return nil, err
	}
	r, err := Compare(before, after)
	if err != nil {
		return nil, err
	}
	r.Notes = append(notes, r.Notes...)
	if r.Empty() {
		contents, _ := read() // fromCommit has had its error
		_, committed := splitGenerated(contents.Files)
		r.Risks = strayEdits(root, committed, after.files)
	}
	return r, guardRemovals(r, len(before.jobs), maxRemoved, base)
}

// Compare lists what differs, with the risks in it.
func Compare(before, after *Snapshot) (*report.Report, error) {
	pairs, err := jobdiff.Compare(before.side(), after.side())
	if err != nil {
		return nil, err
	}
	r := &report.Report{Settings: compareSettings(before, after)}
	// Checking costs nearly as much as building, and where only jobs change, check itself says the rest.
	if len(r.Settings) > 0 || !slices.ContainsFunc(pairs, func(p *jobdiff.Pair) bool { return !p.IsUnchanged() }) {
		findings, err := compareVerdicts(before, after, pairs)
		if err != nil {
			return nil, err
		}
		r.Settings = append(r.Settings, findings...)
	}
	r.Risks = slices.Concat(mergeRisks(before.prow, after.prow), findRisks(before, after, pairs), ownersRisks(r.Settings))
	for _, p := range pairs {
		switch job := reported(p); {
		case p.Before == nil:
			job.Changes = asItWillRun(p.Fields, p.Given)
			r.Added = append(r.Added, job)
		case p.After == nil:
			r.Removed = append(r.Removed, job)
		case p.IsRenamed():
			job.Changes = p.Changes
			r.Renamed = append(r.Renamed, report.Rename{Job: job, From: p.Before.Base().Name})
		case len(p.Changes) > 0:
			job.Changes = p.Changes
			r.Changed = append(r.Changed, job)
		}
	}
	if r.Empty() {
		r.Notes = rewritten(before.files, after.files)
	}
	r.Rehearsals, err = rehearsals(before, pairs)
	return r, err
}

func reported(p *jobdiff.Pair) report.Job {
	j := p.Either()
	return report.Job{
		Name: j.Base().Name, Kind: j.Kind(), Repo: j.Repo, Branches: j.Brancher().Branches, SkipBranches: j.Brancher().SkipBranches, Shared: p.Shared,
	}
}

// fromCommit falls back on the commit's generated/, so that the change which mends a broken base is checked too.
func fromCommit(commit string, read func() (gitrev.Contents, error), spareSettings []byte) (_ *Snapshot, notes []string, err error) {
	contents, err := read()
	if err != nil {
		return nil, nil, err
	} else if contents.Files[paths.ModuleFile] == nil {
		return emptySnapshot(), []string{"The base has no workspace in this folder, so everything is new."}, nil
	}
	dir, err := os.MkdirTemp("", "bowsprit-base-")
	if err != nil {
		return nil, nil, err
	}
	remove := interrupt.Scratch(dir)
	defer func() { err = errors.Join(err, remove()) }()
	root, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil, nil, err
	}
	root = filepath.Join(root, contents.Dir)
	sources, generated := splitGenerated(contents.Files)
	if err := output.WriteScratch(root, sources); err != nil {
		return nil, nil, err
	}
	var snapshot *Snapshot
	if len(contents.Missing) > 0 {
		err = contents.Missing
	} else {
		snapshot, err = FromCUE(root)
	}
	mistakes, broken := errors.AsType[diag.List](err)
	if !broken {
		if err == nil && !snapshot.renders(generated) {
			notes = []string{"The base's generated/ is not what this bowsprit makes of its CUE, so a sync may change more than is shown."}
		}
		return snapshot, notes, err
	}
	first := firstError(mistakes)
	if snapshot, err = fromGenerated(root, generated, spareSettings); err != nil {
		return nil, nil, fmt.Errorf("the base %.12s cannot be compared with; choose another. Its CUE: %s. Its generated/: %w", commit, first, err)
	}
	return snapshot, []string{
		"The base's CUE does not build, so its generated/ stands in, and clusters' own fields and rules are not compared.",
		"At the base: " + first,
	}, nil
}

func firstError(findings diag.List) string {
	for _, finding := range findings.Sorted() {
		if finding.Severity == diag.Error {
			return finding.String()
		}
	}
	return findings.Error()
}
