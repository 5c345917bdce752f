package repo

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/job"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// A Tide query is its targets and its requirements, which are all of its other fields.
var targetFields = []string{"orgs", "repos", "excludedRepos"}

// identity is equal for queries whose requirements mean the same.
func identity(query *tree.Node) string {
	var parts []string
	for _, field := range query.Without(targetFields...).Children {
		if len(field.Children) > 0 || job.InEffect(field) {
			parts = append(parts, fmt.Sprintf("%s %q %q", field.Key, field.Text, slices.Sorted(slices.Values(texts(field)))))
		}
	}
	slices.Sort(parts)
	return strings.Join(parts, "\n")
}

// asksAnything tells merge requirements from a tide that only says how to merge.
func asksAnything(tide *tree.Node) bool {
	return tide.Get("milestone") != nil || slices.ContainsFunc([]string{"labels", "branches", "skip_branches"}, func(key string) bool { return len(tide.Get(key).Each()) > 0 })
}

// narrow returns the requirements of a query together with those of a folder's tide.
func narrow(query, tide *tree.Node, report diag.Reporter) *tree.Node {
	out := query.Without(targetFields...).Clone()
	for _, label := range tide.Get("labels").Each() {
		key, other, opposite := "labels", "missingLabels", Forbidden
		if label.Text == Forbidden {
			key, other, opposite = other, key, Required
		}
		// GitHub ignores the case of a label.
		for _, had := range out.Get(other).Each() {
			if strings.EqualFold(had.Text, label.Key) {
				contradict(label, text(opposite, had.Pos), report.Under(tree.Path{tree.Key("labels"), tree.Key(label.Key)}.String()))
				key = ""
			}
		}
		if key != "" {
			include(out, key, text(label.Key, label.Pos))
		}
	}
	if milestone := tide.Get("milestone"); milestone != nil && out.Get("milestone").Value() == "" {
		out.Set(milestone)
	} else {
		unite(out.Get("milestone"), milestone, report.Under("milestone"))
	}
	narrowBranches(out, tide, report)
	return out
}

// narrowBranches leaves one list, since Prow refuses a query that both includes and excludes branches.
func narrowBranches(query, tide *tree.Node, report diag.Reporter) {
	wanted, skipped := tide.Get("branches"), tide.Get("skip_branches")
	for _, branch := range skipped.Each() {
		include(query, "excludedBranches", branch)
	}
	limit := query.Get("includedBranches")
	if len(limit.Each()) == 0 {
		limit = wanted
	}
	if limit == nil {
		return
	}
	unwanted := query.Get("excludedBranches")
	query.Delete("includedBranches", "excludedBranches")
	for _, branch := range limit.Children {
		if find(unwanted, branch.Text) == nil && (wanted == nil || find(wanted, branch.Text) != nil) {
			include(query, "includedBranches", branch)
		}
	}
	if query.Get("includedBranches") == nil {
		own, other := cmp.Or(wanted, skipped), limit
		if limit == wanted {
			other = unwanted
		}
		report.Errorf(own.Pos, own.Key, "this and the branches at %s leave none to merge into; change one of the two", other.Pos)
		query.Set(limit.As("includedBranches"))
	}
}
