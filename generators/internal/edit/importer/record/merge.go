package record

import (
	"cmp"
	"slices"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Side is one of the two places where a job may have changed since it was imported.
type Side string

// The sides.
const (
	Source    Side = "source"
	Workspace Side = "workspace"
)

// Conflict is a field that the two sides changed in different ways.
type Conflict struct {
	Field string
	// Ours and Theirs are where it is in the workspace and in the source, or where it would be.
	Ours, Theirs diag.Pos
}

// Merged is a job or a file of settings with the changes of both sides.
type Merged struct {
	// Fields keep the workspace's value where there is a conflict.
	Fields    *tree.Node
	Conflicts []Conflict
	// Base is for the next merge. It is the source's, except in conflicts, so that those come up again.
	Base Fingerprint
}

// Merge takes from theirs what changed since base. Without a base every difference is a conflict. If a side is
// preferred, it wins the conflicts and none is returned. Where the two agree, the result has the comments of theirs.
func Merge(base Fingerprint, ours, theirs *tree.Node, prefer Side) Merged {
	m := merger{base: base, prefer: prefer, Merged: Merged{Base: Of(theirs)}}
	m.Fields = m.merge(nil, ours, theirs, Conflict{})
	if base == nil && m.Conflicts != nil {
		m.Base = nil
	}
	return m.Merged
}

type merger struct {
	Merged
	base   Fingerprint
	prefer Side
}

func (m *merger) merge(keys []string, ours, theirs *tree.Node, at Conflict) *tree.Node {
	at.Ours, at.Theirs = positionOf(ours, at.Ours), positionOf(theirs, at.Theirs)
	isKnown := m.base != nil
	switch {
	case job.Same(ours, theirs), isKnown && m.base.Has(keys, ours):
		return theirs
	case isKnown && m.base.Has(keys, theirs):
		return ours
	case (ours == nil || mergesByField(keys, ours)) && (theirs == nil || mergesByField(keys, theirs)):
		return m.mergeFields(keys, ours, theirs, at)
	case m.prefer == Source:
		return theirs
	case m.prefer == "":
		m.conflict(keys, at)
	}
	return ours
}

func positionOf(n *tree.Node, above diag.Pos) diag.Pos {
	if n == nil || n.Pos.Line == 0 {
		return above
	}
	return n.Pos
}

// mergeFields follows the order of theirs. A field that only ours has stays after the one that it follows there.
func (m *merger) mergeFields(keys []string, ours, theirs *tree.Node, at Conflict) *tree.Node {
	order, next := theirs.Keys(), 0
	for _, key := range ours.Keys() {
		if i := slices.Index(order, key); i >= 0 {
			next = i + 1
		} else {
			order = slices.Insert(order, next, key)
			next++
		}
	}
	merged := cmp.Or(theirs, ours).Holding(tree.Map)
	for _, key := range order {
		merged.Set(m.merge(append(slices.Clip(keys), key), ours.Get(key), theirs.Get(key), at))
	}
	if len(merged.Children) == 0 && (ours == nil || theirs == nil) {
		return nil
	}
	return merged
}

func (m *merger) conflict(keys []string, at Conflict) {
	var field tree.Path
	for _, key := range keys {
		field = append(field, tree.Key(key))
	}
	at.Field = field.String()
	m.Conflicts = append(m.Conflicts, at)
	for depth := range len(keys) + 1 {
		path := hashPath(keys[:depth])
		delete(m.Base, path)
		if was, existed := m.base[path]; existed {
			m.Base[path] = was
		}
	}
}
