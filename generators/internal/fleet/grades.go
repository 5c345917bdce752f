package fleet

import (
	"cmp"
	"slices"

	"github.com/bowsprit-ci/bowsprit/generators/internal/source/load"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

// The names of the warnings about a workspace as a whole. Users' files hold them, so they never change.
const (
	SettingApplies = "setting-applies"
	SettingsAgree  = "settings-agree"
	RevivalCovers  = "revival-covers"
	TemplateUsed   = "template-used"
	ExcuseNeeded   = "excuse-needed"
	ImagePublished = "image-published"
	FileRead       = load.FileRead
)

// WorkspaceRules lists them.
var WorkspaceRules = []string{SettingApplies, SettingsAgree, RevivalCovers, TemplateUsed, ExcuseNeeded, ImagePublished, FileRead}

// Grade applies rules.severity and the baseline to the findings of WorkspaceRules.
func (r *Rules) Grade(findings diag.List) (graded diag.List) {
	for _, f := range findings {
		if slices.Contains(WorkspaceRules, f.Rule) {
			f.Severity = cmp.Or(diag.Severity(r.Severity.Get(f.Rule).Value()), f.Severity)
			excused := r.Baseline.Get(f.Rule, cmp.Or(f.Field, f.Subject.Name, "file"), f.Pos.File) != nil
			if excused || f.Severity != diag.Error && f.Severity != diag.Warning {
				continue
			}
		}
		graded = append(graded, f)
	}
	return graded
}
