package rules

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/base/paths"
	"github.com/bowsprit-ci/bowsprit/internal/base/parallel"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Entry is a line of the baseline: a rule, the thing at fault, and whom it excuses. Users' files hold these keys, so they never change.
type Entry [3]string

// BaselinePath is where a violation stands in the baseline. It includes the cluster, where that matters,
// so that the excuse does not move with the job.
func (j *Job) BaselinePath(v Violation) Entry {
	about := v.About
	if v.Rule.ByCluster {
		about = strings.TrimSpace(about + " on " + j.On.Name)
	}
	return Entry{v.Rule.Name, cmp.Or(about, "jobs"), cmp.Or(v.wholeFolder, strings.TrimPrefix(j.Scope.Dir+"/"+j.Name, paths.Jobs+"/"))}
}

// Baseline returns the field that holds the entries, sorted.
func Baseline(entries []Entry) *tree.Node {
	entries = slices.SortedFunc(slices.Values(entries), func(a, b Entry) int { return slices.Compare(a[:], b[:]) })
	baseline := tree.NewMap("baseline")
	for _, entry := range slices.Compact(entries) {
		parent := baseline
		for _, key := range entry[:2] {
			if last := len(parent.Children) - 1; last < 0 || parent.Children[last].Key != key {
				parent.Children = append(parent.Children, tree.NewMap(key))
			}
			parent = parent.Children[len(parent.Children)-1]
		}
		parent.Children = append(parent.Children, tree.NewBool(entry[2], true))
	}
	return baseline
}

func indexBaseline(baseline *tree.Node) map[Entry]*tree.Node {
	excuses := map[Entry]*tree.Node{}
	for _, rule := range baseline.Each() {
		for _, about := range rule.Children {
			for _, excused := range about.Children {
				excuses[Entry{rule.Key, about.Key, excused.Key}] = excused
			}
		}
	}
	return excuses
}

// AllViolations returns those of each of the checker's Jobs.
func (c *Checker) AllViolations() [][]Violation {
	violations, _ := parallel.Map(c.Jobs, func(j *Job) ([]Violation, error) { return j.Violations(), nil })
	return violations
}

// IdleEntries returns the lines of the baseline that excuse none of AllViolations.
func (c *Checker) IdleEntries(violations [][]Violation) map[Entry]*tree.Node {
	idle := maps.Clone(c.excuses)
	maps.DeleteFunc(idle, func(entry Entry, _ *tree.Node) bool { return !c.knows(entry[0]) })
	for i, j := range c.Jobs {
		for _, v := range violations[i] {
			if v.Excuse != nil {
				delete(idle, j.BaselinePath(v))
			}
		}
	}
	return idle
}
