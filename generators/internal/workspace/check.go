package workspace

import (
	"path"
	"slices"
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/check/manifests"
	"github.com/bowsprit-ci/bowsprit/generators/internal/check/prowloader"
	"github.com/bowsprit-ci/bowsprit/generators/internal/check/repos"
	"github.com/bowsprit-ci/bowsprit/generators/internal/check/rules"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/output"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/prow"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/load"
	"github.com/bowsprit-ci/bowsprit/generators/internal/workspace/scaffold"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/parallel"
)

// Check builds a workspace, and makes the checks that generate leaves out.
func Check(root string) (diag.List, error) {
	built, err := Build(load.Source{Root: root})
	if err != nil {
		return nil, err
	}
	findings, err := built.judge(built.checkJobs, func() (diag.List, error) { return manifests.Check(root, built.Fleet, built.Files) })
	if err != nil {
		return nil, err
	}
	changes, err := output.Compare(root, built.Files)
	if err != nil {
		return findings, err
	}
	strays := Strays(changes)
	if len(strays) > 0 && changes.None() {
		if _, err := prowloader.LoadFolders(root, built.Settings, generatedJobs); err != nil {
			strays.Errorf(strays[0].Pos, "with this file among the generated ones, Prow refuses the folder: %v", err)
		}
	}
	if changes.None() {
		findings = append(findings, checkBesideOthers(root, built)...)
	}
	owners, err := output.CompareOwners(root, built.Owners)
	if err != nil {
		return findings, err
	}
	outOfDate, err := foldAfterUpgrade(root, slices.Concat(stale(output.Dir, changes), stale(".", owners)))
	findings = built.Fleet.Rules.Grade(slices.Concat(findings, outOfDate, strays))
	// Every new workspace has this warning, which should not stand between its user and an error.
	if findings.Errors() == 0 {
		findings = append(findings, built.Fleet.Rules.Grade(built.Fleet.UnpublishedImage())...)
	}
	return findings, err
}

// Judge makes those of Check's checks that read no more files. A diff compares what it finds.
func (b *Built) Judge() (diag.List, error) {
	findings, err := b.judge(b.checkJobs)
	return b.Fleet.Rules.Grade(findings), err
}

// JudgeAllButJobs is Judge less the rules for single jobs, which take most of its time.
func (b *Built) JudgeAllButJobs() (diag.List, error) {
	findings, err := b.judge()
	return b.Fleet.Rules.Grade(findings), err
}

func (b *Built) checkJobs() (diag.List, error) { return rules.Check(b.Fleet, b.Prow) }

func (b *Built) judge(more ...func() (diag.List, error)) (diag.List, error) {
	overfull, _ := prow.Overfull(b.Fleet, b.Files)
	judged, err := parallel.Map(append(more,
		func() (diag.List, error) { return repos.Check(b.Fleet, b.Prow) },
		func() (diag.List, error) { return idleOptOuts(b) },
	), func(judge func() (diag.List, error)) (diag.List, error) { return judge() })
	if err != nil {
		return nil, err
	}
	return slices.Concat(b.Warnings, overfull, slices.Concat(judged...), b.Fleet.RevivalGaps(), b.Fleet.UnusedTemplates()), nil
}

// foldAfterUpgrade gives one finding for all the files that are stale because another release wrote
// them. The workspace's copy of the schemas tells, since generate updates both.
func foldAfterUpgrade(root string, outOfDate diag.List) (diag.List, error) {
	outdated, err := scaffold.OutdatedSchemas(root)
	if len(outOfDate) == 0 || len(outdated) == 0 {
		return outOfDate, err
	}
	var findings diag.List
	findings.Errorf(diag.Pos{File: output.Dir}, "another release of bowsprit wrote this folder; run `bowsprit generate` and commit the result")
	return findings, nil
}

func stale(dir string, changes output.Changes) diag.List {
	var findings diag.List
	for state, names := range map[string][]string{"missing": changes.Added, "out of date": changes.Changed, "stale, and no longer generated": changes.Removed} {
		for _, name := range names {
			findings.Errorf(diag.Pos{File: path.Join(dir, name)}, "this file is %s; run `bowsprit generate` and commit the result", state)
		}
	}
	return findings
}

// Strays warns of job files that somebody put among the generated ones.
func Strays(changes output.Changes) diag.List {
	var findings diag.List
	for _, name := range changes.Foreign {
		if extension := path.Ext(name); strings.HasPrefix(name, paths.ProwJobs+"/") && (extension == ".yaml" || extension == ".yml") {
			findings.About(diag.Subject{}).ByRule(fleet.FileRead).Warnf(diag.Pos{File: path.Join(output.Dir, name)}, "", "this file is not generated, so it is kept, but neither checked nor delivered; `bowsprit import` can turn it into CUE")
		}
	}
	return findings
}
