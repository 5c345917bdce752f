package edit

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/bowsprit-ci/bowsprit/generators/internal/workspace"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

// newFailures warns of each error that an edit makes outside its jobs, as in a repo's merge rules or a full
// shard. The edit stands, since those settings can follow only once the jobs have changed.
func newFailures(before, after *workspace.Built) (diag.List, error) {
	now, err := after.JudgeAllButJobs()
	if now = now.WithoutWarnings(); err != nil || len(now) == 0 {
		return nil, err
	}
	earlier, err := before.JudgeAllButJobs()
	// An edit moves lines.
	unplaced := func(f diag.Finding) diag.Finding {
		f.Pos = diag.Pos{File: f.Pos.File}
		return f
	}
	known := sets.New[diag.Finding]()
	for _, f := range earlier.WithoutWarnings() {
		known.Insert(unplaced(f))
	}
	now = slices.DeleteFunc(now, func(f diag.Finding) bool { return known.Has(unplaced(f)) })
	for i := range now {
		now[i].Message = "after this edit `bowsprit check` fails, as " + now[i].Message
	}
	return now.AsWarnings(), err
}
