package importer

import (
	"cmp"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/check/repos"
	"github.com/bowsprit-ci/bowsprit/generators/internal/check/rules"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/generators/internal/workspace"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Where an import puts what it finds out about the rules.
const (
	BaselineFile = paths.Prow + "/baseline.cue"
	trustedFile  = paths.Prow + "/trusted.cue"
)

// satisfyRules lets `bowsprit check` accept the source as it is, and nothing that was added here.
func (im *importer) satisfyRules(imported *workspace.Built) error {
	checker, err := rules.NewChecker(imported.Fleet, imported.Prow)
	if err != nil {
		return err
	}
	originals, err := im.asInSource(checker)
	if err != nil {
		return err
	}
	fromSource := slices.Collect(maps.Values(originals))
	if err := cmp.Or(im.inferOffers(fromSource), im.trustFolders(imported.Fleet, fromSource)); err != nil {
		return err
	}
	violations := checker.AllViolations()
	added, presets := map[rules.Entry]string{}, im.presetsFromSource(imported.Fleet)
	for i, j := range checker.Jobs {
		for _, v := range violations[i] {
			entry, original := j.BaselinePath(v), originals[j]
			isTheSources := original == j || original != nil && slices.ContainsFunc(original.Violations(), func(v rules.Violation) bool { return original.BaselinePath(v) == entry })
			// The fault there lies in a preset, which must be the source's too.
			if v.Rule.Name == rules.TrustBoundary {
				isTheSources = isTheSources && presets[j.Finding(v).Pos]
			}
			if v.Reported() && isTheSources {
				added[entry] = BaselineFile
			}
		}
	}
	if len(im.settings) > 0 {
		entries, err := repos.Entries(imported.Fleet, imported.Prow)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			added[entry] = BaselineFile
		}
	}
	im.result.Violations = len(added)
	for entry := range added {
		if slices.Contains(rules.TrustRules, entry[0]) {
			im.result.TrustViolations++
		}
	}
	if present, err := im.draft.Read(BaselineFile); err == nil && present == nil && len(added) > 0 {
		field := tree.NewMap("rules", rules.Baseline(slices.Collect(maps.Keys(added))))
		field.Comments = []string{"Imported jobs that break a rule. `bowsprit check` lets these pass, and says when a line can go."}
		if err := im.draft.Append(BaselineFile, field); err != nil {
			return err
		}
		clear(added)
	}
	return cmp.Or(im.draft.EditBaseline(added, slices.Collect(maps.Keys(checker.IdleEntries(violations)))), checker.Err())
}

// presetsFromSource has the position of each preset that is as this import, or an earlier one, found it.
func (im *importer) presetsFromSource(model *fleet.Fleet) map[diag.Pos]bool {
	var originals []item
	for _, theirs := range im.sourceItems() {
		if !theirs.source.inPlace {
			originals = append(originals, theirs.item)
		}
	}
	for _, m := range im.recorded() {
		originals = append(originals, m.known())
	}
	found := map[diag.Pos]bool{}
	for _, ours := range presetsOf(model) {
		found[ours.preset.Pos] = slices.ContainsFunc(originals, func(original item) bool { return original.id == ours.id && original.print.Agrees(ours.print) })
	}
	return found
}

// asInSource maps each job that came from the source to itself, or to a copy without what was edited here.
func (im *importer) asInSource(checker *rules.Checker) (map[*rules.Job]*rules.Job, error) {
	originals := map[*rules.Job]*rules.Job{}
	for _, j := range checker.Jobs {
		switch theirs := im.origins[j.Job]; {
		case theirs == nil:
		case job.Same(comparableFields(j.Job), theirs.fields):
			originals[j] = j
		default:
			original := *j.Job
			original.Fields = theirs.fields.Without()
			original.Fields.Set(j.Fields.Get("repo"))
			if im.model.Cluster(original.Cluster()) == nil {
				continue
			}
			// With the workspace's presets Prow may refuse the original. Then nothing is excused.
			if prepared, err := checker.Prepare(&original); err == nil {
				originals[j] = prepared
			}
		}
	}
	return originals, checker.Err()
}

// trustFolders lists the folders that hold the source's trusted jobs. It leaves out one that would
// bring trust to a folder below it that has no use for it; the baseline then excuses its jobs.
func (im *importer) trustFolders(model *fleet.Fleet, fromSource []*rules.Job) error {
	holders, hasTrustedJobs := sets.New[string](), sets.New[string]()
	for _, j := range fromSource {
		if j.On.Trusted {
			holders.Insert(j.Scope.Dir)
			hasTrustedJobs.Insert(slices.Collect(paths.Upwards(j.Scope.Dir))...)
		}
	}
	for _, j := range model.Jobs {
		if !hasTrustedJobs.Has(j.Scope.Dir) {
			holders.Delete(slices.Collect(paths.Upwards(j.Scope.Dir))...)
		}
	}
	was := model.Rules.TrustedFolders
	want := tree.NewList("trustedFolders", was.Each()...)
	for _, dir := range sets.List(holders.Delete(paths.Jobs)) {
		if !slices.ContainsFunc(want.Children, func(listed *tree.Node) bool { return paths.Within(dir, listed.Text) }) {
			want.Children = append(want.Children, tree.NewString("", dir))
			im.result.TrustedFolders = append(im.result.TrustedFolders, dir)
		}
	}
	if im.result.TrustedFolders == nil {
		return nil
	}
	if was == nil {
		want.Comments = []string{"Only these folders may have jobs on a trusted cluster."}
	}
	model.Rules.TrustedFolders = want
	return im.set(trustedFile, []string{"rules", "trustedFolders"}, was, want)
}
