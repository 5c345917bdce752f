package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/load"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

// TrustRules guard a trusted cluster's credentials, so no folder can waive them.
var TrustRules = []string{TrustedPresubmit, TrustedFolder, TrustBoundary}

func (c *Checker) enforcesTrust() bool { return c.fleet.Format >= load.TeamsFormat }

func trustedPresubmit(j *Job) []Violation {
	if j.Kind != job.Presubmit || !j.On.Trusted {
		return nil
	}
	return []Violation{{What: "it is a presubmit, and " + j.On.Name + " is trusted", field: []string{"cluster"}}}
}

// trustedFolderOf returns the highest trusted folder that holds dir, or "".
func (c *Checker) trustedFolderOf(dir string) (top string) {
	for _, folder := range c.fleet.Rules.TrustedFolders.Each() {
		if paths.Within(dir, folder.Text) {
			dir, top = folder.Text, folder.Text
		}
	}
	return top
}

func trustedFolder(j *Job) []Violation {
	if !j.On.Trusted || j.checker.trustedFolderOf(j.Scope.Dir) != "" {
		return nil
	}
	return []Violation{{What: fmt.Sprintf("%s is trusted, and %s is not a trusted folder", j.On.Name, j.Scope.Dir), field: []string{"cluster"}}}
}

// trustBoundary looks at presets and imports. Defaults, templates, sizes and hidden fields only ever come from the folders above.
func trustBoundary(j *Job) (found []Violation) {
	if !j.On.Trusted {
		return nil
	}
	guarded := cmp.Or(j.checker.trustedFolderOf(j.Scope.Dir), j.Scope.Dir)
	isOutside := func(dir string) bool { return dir != "" && !paths.Within(dir, guarded) && !paths.Within(guarded, dir) }
	add := func(thing, dir string, at diag.Pos) {
		about := thing + " of " + dir
		if !slices.ContainsFunc(found, func(v Violation) bool { return v.About == about && v.at == at }) {
			found = append(found, Violation{About: about, What: about + " shapes a job on the trusted cluster " + j.On.Name, at: at, wholeFolder: guarded})
		}
	}
	addImports := func(scope *fleet.Scope) {
		for _, imported := range scope.Imports {
			if isOutside(imported.Dir) {
				add("the imported package", imported.Dir, imported.Pos)
			}
		}
	}
	if j.YAML == nil {
		addImports(j.Scope)
	}
	for _, preset := range j.checker.fleet.PresetsFor(j.Final.Base().Labels) {
		if isOutside(preset.Dir) {
			add("the preset "+preset.Name, preset.Dir, preset.Pos)
		} else if preset.Keys != nil {
			addImports(j.checker.fleet.Scopes[preset.Dir])
		}
	}
	return found
}

// TrustWaivers warns of each waiver of a trust rule.
func TrustWaivers(model *fleet.Fleet) (findings diag.List) {
	advice := "a folder cannot waive a trust rule for itself, so this does nothing; remove it. Only the baseline in prow/ can excuse the job"
	if model.Format == load.FirstFormat {
		advice = "a folder should not waive a trust rule for itself; `bowsprit upgrade` moves this excuse to prow/, and refuses new ones"
	}
	for _, j := range model.Jobs {
		for _, rule := range TrustRules {
			if waiver := j.Fields.Get("waive", rule); waiver != nil {
				findings.About(diag.Job(j.Name)).ByRule(fleet.ExcuseNeeded).Warnf(waiver.Pos, "waive."+rule, "%s", advice)
			}
		}
	}
	return findings
}
