package rules

import (
	"testing"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

func TestViolationsSince(t *testing.T) {
	about := func(names ...string) (all []Violation) {
		for _, name := range names {
			all = append(all, Violation{About: name, aboutPart: name == "cpu" || name == "memory"})
		}
		return all
	}
	for name, c := range map[string]struct {
		was, now         []Violation
		byCluster, moves bool
		wantNew          bool
	}{
		"nothing before":             {now: about("a"), wantNew: true},
		"the same thing":             {was: about("a"), now: about("a")},
		"a second thing":             {was: about("a"), now: about("a", "b"), wantNew: true},
		"a replaced thing":           {was: about("a"), now: about("b")},
		"another part of the job":    {was: about("memory"), now: about("cpu"), wantNew: true},
		"moved, and true anywhere":   {was: about("a"), now: about("a"), moves: true},
		"moved, and true by cluster": {was: about("a"), now: about("a"), moves: true, byCluster: true, wantNew: true},
		"stays, and true by cluster": {was: about("a"), now: about("a"), byCluster: true},
	} {
		checker := &Checker{fleet: &fleet.Fleet{}}
		on := func(cluster string) *Job {
			return &Job{Job: &fleet.Job{Scope: &fleet.Scope{}, Fields: tree.NewMap("")}, On: &fleet.Cluster{Name: cluster}, checker: checker}
		}
		origin, changed := on("old"), on("old")
		if c.moves {
			changed = on("new")
		}
		found := map[*Job][]Violation{origin: c.was, changed: c.now}
		checker.rules = []Rule{{Name: "rule", ByCluster: c.byCluster, check: func(job *Job) []Violation { return found[job] }}}

		violations := changed.ViolationsSince(origin)
		if got := violations[len(violations)-1].IsNew(); got != c.wantNew {
			t.Errorf("%s: IsNew is %v", name, got)
		}
	}
}
