package diff

import (
	"cmp"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/review/report"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/parallel"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
	"github.com/bowsprit-ci/bowsprit/internal/base/treediff"
	"github.com/bowsprit-ci/bowsprit/internal/jobdiff"
)

// verdicts count check's findings. They have no positions, since a line that moves is no change.
type verdicts map[diag.Subject]map[verdict]int

type verdict struct {
	// about is the rule, or else the field. Only a finding without a rule has its message.
	about, message string
	severity       diag.Severity
}

var position = regexp.MustCompile(`\S+\.(cue|ya?ml)(:\d+)+`)

func verdictsOf(s *Snapshot) (verdicts, error) {
	findings, err := s.judge()
	if runaway, ok := errors.AsType[diag.List](err); ok {
		findings = runaway
	} else if err != nil {
		return nil, err
	}
	all := verdicts{}
	for _, f := range findings {
		v := verdict{about: f.Rule, severity: f.Severity}
		if f.Rule == "" {
			v.about, v.message = f.Field, position.ReplaceAllString(f.Message, "another line")
		}
		if all[f.Subject] == nil {
			all[f.Subject] = map[verdict]int{}
		}
		all[f.Subject][v] += 1 + f.Others
	}
	return all, nil
}

// compareVerdicts leaves out the jobs that the report has already, as check marks those at their lines.
func compareVerdicts(old, next *Snapshot, pairs []*jobdiff.Pair) (differences []report.Setting, err error) {
	if old.judge == nil {
		return nil, nil
	}
	sides, err := parallel.Map([]*Snapshot{old, next}, verdictsOf)
	if err != nil {
		return nil, err
	}
	before, after := sides[0], sides[1]
	subjects := maps.Clone(before)
	maps.Copy(subjects, after)
	// A finding names only the job, and jobs share names.
	unchanged := map[string]bool{}
	for _, p := range pairs {
		if p.IsUnchanged() {
			unchanged[p.After.Base().Name] = true
		}
	}
	for _, subject := range slices.SortedFunc(maps.Keys(subjects), func(a, b diag.Subject) int { return cmp.Compare(a.String(), b.String()) }) {
		if subject == diag.Job(subject.Name) && !unchanged[subject.Name] {
			continue
		}
		var changes []treediff.Change
		for _, gone := range surplus(before[subject], after[subject]) {
			changes = append(changes, treediff.Change{Field: gone.Key, Before: gone})
		}
		for _, come := range surplus(after[subject], before[subject]) {
			changes = append(changes, treediff.Change{Field: come.Key, After: come})
		}
		if len(changes) > 0 {
			differences = append(differences, report.Setting{Area: report.Findings, Name: cmp.Or(subject.String(), "the workspace"), Status: report.Changed, Changes: changes})
		}
	}
	return differences, nil
}

// surplus describes the verdicts of which one side has more than the other.
func surplus(some, others map[verdict]int) (more []*tree.Node) {
	for v, count := range some {
		if count > others[v] {
			more = append(more, tree.NewString(v.about, strings.TrimSuffix(diag.Count(count-others[v], string(v.severity))+": "+v.message, ": ")))
		}
	}
	slices.SortFunc(more, func(a, b *tree.Node) int { return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Text, b.Text)) })
	return more
}
