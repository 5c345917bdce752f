package jobdiff

import (
	"slices"
	"strings"

	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
	"github.com/bowsprit-ci/bowsprit/internal/base/treediff"
	"github.com/bowsprit-ci/bowsprit/internal/prowjob"
)

// likenesses each give what a job keeps through a rename, the surest first.
var likenesses = []func(j *prowjob.Job, fields *tree.Node) string{
	// All but its name, wherever that stands.
	func(j *prowjob.Job, fields *tree.Node) string {
		return strings.ReplaceAll(treediff.Canonical(fields), j.Base().Name, "")
	},
	// All that it does.
	func(_ *prowjob.Job, fields *tree.Node) string {
		return treediff.Canonical(fields.Without("name", "context", "trigger", "rerun_command", "annotations"))
	},
	// The status that pull requests know it by.
	func(j *prowjob.Job, fields *tree.Node) string {
		if j.Presubmit == nil {
			return ""
		}
		return treediff.Canonical(tree.NewMap("", fields.Get("context"), fields.Get("branches"), fields.Get("skip_branches")))
	},
}

// joinRenames makes one pair of a removed and an added job that are like each other and like no third.
func joinRenames(pairs []*Pair) ([]*Pair, error) {
	isRemoved, isAdded := func(p *Pair) bool { return p.After == nil }, func(p *Pair) bool { return p.Before == nil }
	if !slices.ContainsFunc(pairs, isRemoved) || !slices.ContainsFunc(pairs, isAdded) {
		return pairs, nil
	}
	single := map[*Pair]*tree.Node{}
	for _, p := range pairs {
		if isRemoved(p) || isAdded(p) {
			fields, err := fieldsOf(p.Either())
			if err != nil {
				return nil, err
			}
			single[p] = fields
		}
	}
	joined := map[*Pair]bool{}
	for _, likeness := range likenesses {
		removed, added := map[string][]*Pair{}, map[string][]*Pair{}
		for p, fields := range single {
			j, side := p.Either(), added
			if isRemoved(p) {
				side = removed
			}
			if kept := likeness(j, fields); kept != "" {
				key := string(j.Kind()) + " " + j.Repo + " " + kept
				side[key] = append(side[key], p)
			}
		}
		for key, gone := range removed {
			if come := added[key]; len(gone) == 1 && len(come) == 1 {
				come[0].Before, joined[gone[0]] = gone[0].Before, true
				delete(single, gone[0])
				delete(single, come[0])
			}
		}
	}
	return slices.DeleteFunc(pairs, func(p *Pair) bool { return joined[p] }), nil
}
