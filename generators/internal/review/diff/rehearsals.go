package diff

import (
	"maps"
	"slices"

	"github.com/bowsprit-ci/bowsprit/generators/internal/review/report"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/jobdiff"
	"github.com/bowsprit-ci/bowsprit/internal/rehearsable"
)

// rehearsals says what the plugin would make of the change, if the base has it.
func rehearsals(before *Snapshot, pairs []*jobdiff.Pair) (groups []report.Group, _ error) {
	if before.files[rehearsable.PolicyFile] == nil {
		return nil, nil
	}
	policy, err := rehearsable.ParsePolicy(before.files[rehearsable.PolicyFile])
	if err != nil {
		return nil, err
	}
	candidates, err := policy.Judge(before.prow, pairs)
	if err != nil {
		return nil, err
	}
	chosen, uncovered := policy.Cover(candidates)
	bare, byName, reasons := report.Group{Heading: "A comment of /rehearse runs:"}, report.Group{Heading: "These run if you name them:"}, map[string][]report.Job{}
	if uncovered > 0 {
		bare.Heading = "A comment of /rehearse runs these, and its limit leaves out " + diag.Count(uncovered, "kind") + " of change:"
	}
	for _, c := range candidates {
		job := reported(c.Pair)
		switch {
		case c.Obstacle != "":
			heading := "No rehearsal of a job that " + c.Obstacle + ":"
			reasons[heading] = append(reasons[heading], job)
		case slices.ContainsFunc(chosen, func(other rehearsable.Candidate) bool { return other.Pair == c.Pair }):
			bare.Jobs = append(bare.Jobs, job)
		default:
			byName.Jobs = append(byName.Jobs, job)
		}
		for _, reason := range c.Guarded {
			heading := "It takes an approver of the folder to rehearse a job that " + reason + ":"
			reasons[heading] = append(reasons[heading], job)
		}
	}
	groups = []report.Group{bare, byName}
	for _, heading := range slices.Sorted(maps.Keys(reasons)) {
		groups = append(groups, report.Group{Heading: heading, Jobs: reasons[heading]})
	}
	return slices.DeleteFunc(groups, func(g report.Group) bool { return len(g.Jobs) == 0 }), nil
}
