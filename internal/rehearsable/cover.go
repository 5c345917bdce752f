package rehearsable

import (
	"slices"
	"strings"

	"github.com/bowsprit-ci/bowsprit/internal/base/treediff"
)

// unseenByRun are the fields that say when a job starts and how it is reported. A rehearsal shows nothing of them.
var unseenByRun = []string{
	"always_run", "annotations", "context", "cron", "hidden", "interval", "max_concurrency", "minimum_interval", "optional",
	"reporter_config", "rerun_auth_config", "rerun_command", "retry", "run_before_merge", "run_if_changed", "skip_if_only_changed",
	"skip_report", "tags", "trigger", "waive",
}

func section(c treediff.Change) string {
	if i := strings.IndexAny(c.Field, ".["); i >= 0 {
		return c.Field[:i]
	}
	return c.Field
}

// A field that no chosen job has changed counts for more than a place, and that for more than one more value.
const (
	valueWorth = 1
	placeWorth = 1 << 10
	fieldWorth = 1 << 20
)

// traits are the kinds of change that running the candidate would try, with the worth of each.
func (c Candidate) traits() map[string]int {
	traits := map[string]int{}
	if c.Before == nil {
		traits["new "+c.Title] = fieldWorth
	}
	for _, change := range c.Changes {
		if slices.Contains(unseenByRun, section(change)) {
			continue
		}
		value := ""
		if change.After != nil {
			value = treediff.Canonical(change.After)
		}
		traits["field "+change.Field], traits["value "+change.Field+" "+value] = fieldWorth, valueWorth
	}
	if len(traits) > 0 {
		traits["place "+c.After.Kind().Noun()+" "+c.After.Base().Cluster] = placeWorth
	}
	return traits
}

// Cover picks few candidates that between them have every kind of change: each field, each new value of it, each new
// job, and each kind of job on each cluster. uncovered counts the kinds that the limit leaves untried.
func (p *Policy) Cover(candidates []Candidate) (chosen []Candidate, uncovered int) {
	possible := slices.DeleteFunc(slices.Clone(candidates), func(c Candidate) bool { return c.Obstacle != "" })
	// Of two that are worth the same, the first is taken.
	slices.SortStableFunc(possible, func(a, b Candidate) int { return min(len(a.Guarded), 1) - min(len(b.Guarded), 1) })
	traits, untried := make([]map[string]int, len(possible)), map[string]int{}
	for i, c := range possible {
		traits[i] = c.traits()
		for trait, worth := range traits[i] {
			untried[trait] = worth
		}
	}
	for len(untried) > 0 && len(chosen) < p.Limit {
		worth := make([]int, len(possible))
		for i := range possible {
			for trait := range traits[i] {
				worth[i] += untried[trait]
			}
		}
		best := slices.Index(worth, slices.Max(worth))
		chosen = append(chosen, possible[best])
		for trait := range traits[best] {
			delete(untried, trait)
		}
	}
	return chosen, len(untried)
}
