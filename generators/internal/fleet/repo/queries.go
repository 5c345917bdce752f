package repo

import (
	"cmp"
	"slices"

	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Covers reports whether a Tide query applies to a repo, or to an org as a whole.
func Covers(query *tree.Node, target string) bool {
	if find(query.Get("orgs"), orgOf(target)) != nil {
		return find(query.Get("excludedRepos"), target) == nil
	}
	return find(query.Get("repos"), target) != nil
}

// MergesInto reports whether a Tide query takes pull requests to a branch.
func MergesInto(query *tree.Node, branch string) bool {
	included := query.Get("includedBranches")
	return find(query.Get("excludedBranches"), branch) == nil && (len(included.Each()) == 0 || find(included, branch) != nil)
}

// QueryTargets returns the orgs and repos that the queries name.
func QueryTargets(queries *tree.Node) []string {
	var targets []string
	for _, query := range queries.Each() {
		for _, field := range targetFields {
			targets = append(targets, texts(query.Get(field))...)
		}
	}
	return targets
}

func (c *combiner) addQueries(raw, out *tree.Node) {
	written := raw.Get("tide", "queries")
	var all queries
	for _, query := range written.Each() {
		all = append(all, identified{query.Clone(), identity(query)})
	}
	targets := c.reached(Tide, QueryTargets(written))
	for _, target := range targets {
		c.checkSpelling(target, written)
		all = all.assign(text(target, c.layers(target, Tide).pos()), c.requirements(target, written))
	}
	list := &tree.Node{Kind: tree.List}
	for _, query := range all {
		if len(query.Get("orgs").Each())+len(query.Get("repos").Each()) > 0 {
			list.Children = append(list.Children, query.Node)
			list.Pos = query.Pos
		}
	}
	if len(targets) > 0 && len(list.Children) > 0 {
		put(out, list, "tide", "queries")
	}
}

// checkSpelling refuses a query that GitHub, which ignores case, would apply to a target beside ours.
func (c *combiner) checkSpelling(target string, written *tree.Node) {
	for _, query := range written.Each() {
		for _, named := range slices.Concat(query.Get("orgs").Each(), query.Get("repos").Each()) {
			if DiffersInCase(named.Text, target) {
				c.report().Errorf(c.layers(target, Tide).pos(), Tide, "this is for %s, and the query at %s says %s; spell both as GitHub does", target, named.Pos, named.Text)
			}
		}
	}
}

// requirements returns the ways in which a target's pull requests can merge. Tide merges what meets
// any one query, so a query beside those of prow/ would loosen them: each of those is narrowed instead.
func (c *combiner) requirements(target string, written *tree.Node) (ways []*tree.Node) {
	own, report := c.layers(target, Tide), c.report().Under(Tide)
	tide, leftOut := own.merged(), false
	for _, query := range written.Each() {
		if Covers(query, target) {
			ways = append(ways, narrow(query, tide, report))
		}
		leftOut = leftOut || find(query.Get("excludedRepos"), target) != nil
	}
	staysOut := leftOut && !asksAnything(own[repoLevel])
	if len(ways) > 0 || !asksAnything(tide) || staysOut {
		return ways
	}
	return []*tree.Node{narrow(tide.Holding(tree.Map), tide, report)}
}

type identified struct {
	*tree.Node
	identity string
}

type queries []identified

// assign makes a target meet exactly the given requirements, in as few queries as can be. An org's
// turn comes before its repos'.
func (all queries) assign(target *tree.Node, ways []*tree.Node) queries {
	var wanted []string
	for _, way := range ways {
		wanted = append(wanted, identity(way))
	}
	for _, query := range all {
		if !slices.Contains(wanted, query.identity) && Covers(query.Node, target.Text) {
			query.drop(target)
		}
	}
	for i, way := range ways {
		var equal queries
		for _, query := range all {
			if query.identity == wanted[i] {
				equal = append(equal, query)
			}
		}
		if equal == nil {
			equal = queries{{way, wanted[i]}}
			all = append(all, equal...)
		}
		equal.admit(target)
	}
	return all
}

func (q identified) drop(target *tree.Node) {
	switch org := orgOf(target.Text); {
	case !isRepo(target.Text):
		remove(q.Node, "orgs", is(org))
		remove(q.Node, "excludedRepos", within(org))
	case find(q.Get("orgs"), org) != nil:
		q.list("excludedRepos", target)
	default:
		remove(q.Node, "repos", is(target.Text))
	}
}

// admit takes queries of one identity. Prow joins those as it loads them, and an exclusion in one
// would then undo a mention in another.
func (all queries) admit(target *tree.Node) {
	covered := false
	for _, query := range all {
		remove(query.Node, "excludedRepos", is(target.Text))
		covered = covered || Covers(query.Node, target.Text)
	}
	switch first := all[0]; {
	case covered:
	case isRepo(target.Text):
		first.list("repos", target)
	default:
		remove(first.Node, "repos", within(target.Text))
		first.list("orgs", target)
	}
}

// list adds a target, and keeps the targets ahead of the requirements.
func (q identified) list(field string, target *tree.Node) {
	include(q.Node, field, target)
	rank := func(n *tree.Node) uint { return uint(slices.Index(targetFields, n.Key)) }
	slices.SortStableFunc(q.Children, func(a, b *tree.Node) int { return cmp.Compare(rank(a), rank(b)) })
}

func within(org string) func(string) bool {
	return func(repo string) bool { return orgOf(repo) == org }
}
