package upgrade

import (
	"errors"
	"maps"
	"path"
	"slices"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/generators/internal/check/rules"
	"github.com/bowsprit-ci/bowsprit/generators/internal/edit"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/cuetext"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/load"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// excuses are new lines for the baseline, each with the reason that its waiver gave, if it had one.
type excuses map[rules.Entry]string

// excusesNeeded finds the violations that pass only because of the old format. One that fails check already goes on failing it.
func excusesNeeded(model *fleet.Fleet, checker *rules.Checker) excuses {
	needed := excuses{}
	if model.Format >= load.TeamsFormat {
		return needed
	}
	for i, violations := range checker.AllViolations() {
		for _, v := range violations {
			entry := checker.Jobs[i].BaselinePath(v)
			waived := v.Waiver != nil && !v.Rule.Off() && slices.Contains(rules.TrustRules, v.Rule.Name)
			onlyWarned := v.Reported() && v.Rule.Name == rules.TrustBoundary && model.Rules.Severity.Get(v.Rule.Name) == nil
			if (waived || onlyWarned) && model.Rules.Baseline.Get(entry[:]...) == nil {
				needed[entry] = v.Waiver.Value()
			}
		}
	}
	return needed
}

func (e excuses) entries() []rules.Entry {
	return slices.SortedFunc(maps.Keys(e), func(a, b rules.Entry) int { return slices.Compare(a[:], b[:]) })
}

// record returns the name of the new file, or "" if none is needed.
func (e excuses) record(draft *edit.Draft) (string, error) {
	if len(e) == 0 {
		return "", nil
	}
	baseline := rules.Baseline(e.entries())
	for entry, reason := range e {
		if reason != "" {
			baseline.Get(entry[:]...).Comments = []string{"Was waived: " + reason}
		}
	}
	file := tree.NewMap("", tree.NewMap("rules", baseline))
	file.Comments = []string{"What broke a trust rule when the workspace was upgraded. `bowsprit check` lets these pass, and says when a line can go."}

	present, err := draft.CUEFiles(paths.Prow)
	if err != nil {
		return "", err
	}
	packageName, err := draft.Package(paths.Prow)
	if err != nil {
		return "", err
	}
	name := paths.Unique(path.Join(paths.Prow, "trust-baseline"), "-", func(stem string) bool { return slices.Contains(present, stem+".cue") }) + ".cue"
	text, err := cuetext.File(packageName, file)
	draft.Put(name, text)
	return name, err
}

// removeTrustWaivers leaves those that a job inherits, or that a comprehension makes.
func removeTrustWaivers(draft *edit.Draft, model *fleet.Fleet) error {
	for _, j := range model.Jobs {
		for _, rule := range rules.TrustRules {
			waiver := j.Own.Get("waive", rule)
			if !waiver.Is(tree.String) {
				continue
			}
			err := draft.Assign(j.Scope.Dir, []string{string(j.Kind), j.Own.Key, "waive", rule}, waiver, nil)
			if err != nil && !errors.Is(err, edit.ErrComputed) {
				return err
			}
		}
	}
	return nil
}
