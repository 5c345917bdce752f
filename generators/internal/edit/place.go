package edit

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/source/cuetext"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// placeJobs makes the renames and the copies. A loop goes on making its keys, so a job that it makes cannot be
// renamed: it is copied, and its old key is overridden, with null or with the job that takes that key over.
func (d *Draft) placeJobs(change Change, intended intents, images *imageNames, refused *refusals) error {
	renamed := slices.SortedFunc(maps.Keys(change.Renames), func(a, b *fleet.Job) int {
		return cmp.Or(a.Pos.Compare(b.Pos), cmp.Compare(a.Own.Key, b.Own.Key))
	})
	vacated := map[identity]*fleet.Job{}
	for _, j := range renamed {
		if computed, err := d.isComputed(j); err != nil {
			return err
		} else if computed {
			vacated[identify(j)] = j
		}
	}
	var copies []Copy
	for _, j := range renamed {
		id := identify(j).as(change.Renames[j])
		isWrittenOut := vacated[identify(j)] == nil
		if isWrittenOut && vacated[id] == nil {
			refused.note(j, d.rename(j, id.key, intended[id].want))
			continue
		}
		copies = append(copies, Copy{Of: j, Key: id.key, Fields: intended[id].want, File: path.Base(fileFor(j))})
		if _, takenOver := intended[identify(j)]; isWrittenOut || !takenOver {
			refused.note(j, d.RemoveJob(j))
		}
	}
	for _, c := range append(copies, change.Copies...) {
		if holder := vacated[identify(c.Of).as(c.Key)]; holder != nil {
			refused.note(c.Of, d.Restate(holder, c.Fields))
		} else {
			refused.note(c.Of, d.addCopy(c, images))
		}
	}
	return nil
}

// rename takes a job that is written out.
func (d *Draft) rename(j *fleet.Job, key string, want *tree.Node) error {
	if err := d.restateAs(j, key, want); err != nil {
		return err
	}
	for _, keys := range [][]string{keysOf(j), overrideKeysOf(j)} {
		pieces, err := d.piecesAt(j.Scope.Dir, keys...)
		if err != nil {
			return err
		}
		for _, p := range pieces {
			p.in.replace(p.Label, cuetext.Label(key))
		}
	}
	return nil
}
