package release

import (
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

// place is where a job stands in CUE.
type place struct {
	dir  string
	kind job.Kind
	key  string
}

// surveyNames finds the keys and names that a fork cannot have.
func (c *cutter) surveyNames() {
	c.keys, c.heldNames = map[place]string{}, sets.New[string]()
	for _, j := range c.jobs {
		if j.YAML == nil {
			c.keys[place{j.Scope.Dir, j.Kind, j.Own.Key}] = j.Repo()
		} else if j.Kind == job.Periodic {
			c.heldNames.Insert(j.Name)
		}
	}
	// A periodic keeps its tier while the next one is held, and so holds up the one behind it.
	for known := 0; known < len(c.heldNames); {
		known = len(c.heldNames)
		for j := range c.earlier {
			if j.hasTier() && c.heldNames.Has(nextTier(j.Name)) {
				c.heldNames.Insert(j.Name)
			}
		}
	}
}

// forkKey adds the repo if need be, as a team's folder may have jobs of one name for several.
func (c *cutter) forkKey(original *branchJob) string {
	name := c.forkName(original)
	at := place{original.Scope.Dir, original.Kind, name}
	if name == original.Name {
		at.key += "@" + string(c.Branch)
	}
	if repo, taken := c.keys[at]; taken && repo != original.Repo() {
		at.key = name + "@" + original.Repo() + " " + string(c.Branch)
	}
	c.keys[at] = original.Repo()
	return at.key
}

// checkNames finds the clashes that CUE would hide, by merging two jobs of one key.
func (c *cutter) checkNames() {
	owners := map[place]*fleet.Job{}
	claim := func(j *fleet.Job, key string) {
		id := place{j.Scope.Dir, j.Kind, key}
		if owner := owners[id]; owner != nil {
			c.findings.About(diag.Job(j.Name)).Errorf(j.Pos, "", "the cut needs the name %q for this, and for the job at %s; rename one", key, owner.Pos)
		}
		owners[id] = j
	}
	for _, j := range c.jobs {
		if j.YAML == nil && c.plan.Renames[j.Job] == "" {
			claim(j.Job, j.Own.Key)
		}
	}
	for j, key := range c.plan.Renames {
		claim(j, key)
	}
	for _, fork := range c.plan.Copies {
		claim(fork.Of, fork.Key)
	}
}
