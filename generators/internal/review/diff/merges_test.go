package diff

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/prow/pkg/config"

	"github.com/bowsprit-ci/bowsprit/internal/prowjob"
)

var (
	someRepos    = []string{"app", "lib"}
	someBranches = []string{"main", "release-1", "unnamed"}
	someLabels   = []string{"a", "b", "c"}
	someContexts = []string{"cla", "scan", "unit"}
)

type dice struct{ *rand.Rand }

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

// some takes each choice once in n times.
func (d dice) some(n int, choices ...string) []string {
	return slices.DeleteFunc(slices.Clone(choices), func(string) bool { return !d.oneIn(n) })
}

func (d dice) query() config.TideQuery {
	q := []config.TideQuery{{Orgs: []string{"acme"}}, {Repos: []string{"acme/app"}}, {Orgs: []string{"acme"}, ExcludedRepos: []string{"acme/app"}}}[d.IntN(3)]
	q.Labels, q.MissingLabels = d.some(4, "a", "B", "c", "a,b", "b,c"), d.some(5, someLabels...)
	q.Author, q.Milestone = strings.Join(d.some(5, "Bot"), ""), []string{"", "", "", "", "v1", "v2"}[d.IntN(6)]
	q.ReviewApprovedRequired = d.oneIn(4)
	if branches := d.some(4, "main", "release-1"); d.oneIn(2) {
		q.IncludedBranches = branches
	} else {
		q.ExcludedBranches = branches
	}
	return q
}

func (d dice) contexts() config.TideContextPolicy {
	return config.TideContextPolicy{
		RequiredContexts: d.some(6, "cla", "scan"), RequiredIfPresentContexts: d.some(12, "cla"), OptionalContexts: d.some(8, "scan", "unit"),
		OptionalRegexContexts: d.some(12, "^sc"), SkipUnknownContexts: new(d.oneIn(4)), FromBranchProtection: new(d.oneIn(3)),
	}
}

func (d dice) protection() config.Policy {
	return config.Policy{
		Protect: new(!d.oneIn(4)), Unmanaged: new(d.oneIn(8)), Exclude: d.some(5, "^release-"), Include: d.some(8, "^main$"),
		RequiredStatusChecks:       &config.ContextPolicy{Contexts: d.some(3, someContexts...)},
		RequiredPullRequestReviews: &config.ReviewPolicy{Approvals: []*int{nil, new(1), new(2)}[d.IntN(3)]},
	}
}

// change alters one part of the settings, or with jobs perhaps the one job.
func (d dice) change(c *config.Config, jobs bool) {
	switch n := d.IntN(9); {
	case n < 2 && len(c.Tide.Queries) > 0:
		c.Tide.Queries = slices.Delete(c.Tide.Queries, 0, 1)
	case n < 5:
		c.Tide.Queries = append(c.Tide.Queries, d.query())
	case n == 5:
		c.Tide.ContextOptions.TideContextPolicy = d.contexts()
	case n == 6:
		repo := config.TideRepoContextPolicy{Branches: map[string]config.TideContextPolicy{"main": d.contexts()}}
		c.Tide.ContextOptions.Orgs = map[string]config.TideOrgContextPolicy{"acme": {Repos: map[string]config.TideRepoContextPolicy{"app": repo}}}
	case n == 7:
		c.BranchProtection.Orgs = map[string]config.Org{"acme": {Repos: map[string]config.Repo{"app": {Policy: d.protection()}}}}
	case jobs:
		unit := config.Presubmit{AlwaysRun: true, Optional: d.oneIn(3)}
		unit.Name, unit.Context, unit.Branches = "unit", "unit", d.some(3, "^main$", "^release-")
		c.PresubmitsStatic = map[string][]config.Presubmit{"acme/app": {unit}}
	}
}

type pullRequest struct {
	repo, branch, author, milestone string
	labels                          []string
	approved                        bool
}

var searchTerm = regexp.MustCompile(`(-?)(\w+):(\S+)`)

// search runs what Tide sends to GitHub. Terms of one kind are alternatives, other than labels.
func search(text string) func(pullRequest) bool {
	terms := searchTerm.FindAllStringSubmatch(strings.NewReplacer(`"`, "", "is:pr state:open archived:false", "", "org:", "repo:").Replace(strings.ToLower(text)), -1)
	return func(pr pullRequest) bool {
		met := map[string]bool{}
		for _, term := range terms {
			negated, kind, value := term[1] == "-", term[2], term[3]
			var holds bool
			switch kind {
			case "label":
				holds = slices.ContainsFunc(strings.Split(value, ","), func(label string) bool { return slices.Contains(pr.labels, label) })
				kind += value
			case "repo":
				holds = value == "acme" || value == "acme/"+pr.repo
			case "review":
				holds = pr.approved
			case "base":
				holds = value == pr.branch
			case "author":
				holds = value == pr.author
			case "milestone":
				holds = value == pr.milestone
			}
			if negated && holds {
				return false
			} else if !negated {
				met[kind] = met[kind] || holds
			}
		}
		for _, holds := range met {
			if !holds {
				return false
			}
		}
		return true
	}
}

// pool says of every pull request to a branch whether one of Tide's queries finds it.
func pool(c *config.Config, repo, branch string) (found []bool) {
	var searches []func(pullRequest) bool
	for _, query := range c.Tide.Queries {
		searches = append(searches, search(query.Query()))
	}
	for n := range 8 * 2 * 2 * 3 {
		pr := pullRequest{repo: repo, branch: branch, approved: n&8 > 0, author: []string{"bot", "human"}[n>>4&1], milestone: []string{"", "v1", "v2"}[n>>5]}
		for i, label := range someLabels {
			if n>>i&1 > 0 {
				pr.labels = append(pr.labels, label)
			}
		}
		found = append(found, slices.ContainsFunc(searches, func(finds func(pullRequest) bool) bool { return finds(pr) }))
	}
	return found
}

// statuses says of every mix of missing, failed and passed contexts whether Tide accepts it.
func statuses(c *config.Config, repo, branch string, unitCanFail bool) (accepted []bool) {
	policy, err := c.GetTideContextPolicy(nil, "acme", repo, branch, nil, "")
	for n := range 3 * 3 * 3 * 3 {
		var present []string
		passes := err == nil
		for _, context := range append([]string{"unknown"}, someContexts...) {
			if n%3 > 0 {
				present = append(present, context)
			}
			failed := n%3 == 1 && (context != "unit" || unitCanFail)
			passes = passes && (!failed || policy.IsOptional(context))
			n /= 3
		}
		accepted = append(accepted, passes && len(policy.MissingRequiredContexts(present)) == 0)
	}
	return accepted
}

// mergesMore tries every pull request.
func mergesMore(this, that [2][]bool) bool {
	for i, found := range this[0] {
		for j, accepted := range this[1] {
			mergedBefore := that[0][i] && that[1][j]
			if found && accepted && !mergedBefore {
				return true
			}
		}
	}
	return false
}

// githubRequires is what the branchprotector would send for a branch of the app, or "".
func githubRequires(c *config.Config, branch string) string {
	written := c.BranchProtection.Orgs["acme"].Repos["app"]
	policy, err := c.GetBranchProtection("acme", "app", branch, c.GetPresubmitsStatic("acme/app"))
	if err != nil || policy == nil || !*policy.Protect || *policy.Unmanaged {
		return ""
	}
	leftOut := len(written.Exclude) > 0 && branch == "release-1"
	if len(written.Include) > 0 {
		leftOut = branch != "main"
	}
	if leftOut {
		return ""
	}
	approvals, _ := json.Marshal(policy.RequiredPullRequestReviews.Approvals)
	return fmt.Sprint(policy.RequiredStatusChecks.Contexts, string(approvals))
}

func runsUnit(c *config.Config, branch string) bool {
	return slices.ContainsFunc(c.PresubmitsStatic["acme/app"], func(job config.Presubmit) bool { return job.CouldRun(branch) })
}

func snapshotOf(t *testing.T, c *config.Config) *Snapshot {
	t.Helper()
	s := emptySnapshot()
	s.prow, s.jobs = c, prowjob.Jobs(&c.JobConfig)
	if err := config.SetPresubmitRegexes(c.PresubmitsStatic["acme/app"]); err != nil {
		t.Fatal(err)
	}
	return s
}

// With jobs, whose blocking is told in other words, this asks only that no difference goes without a risk.
func TestMergeRisksAgreeWithTryingEveryPullRequest(t *testing.T) {
	seen := map[string]int{}
	const cases = 1000
	for seed := range uint64(cases) {
		jobs := seed%3 == 0
		var sides [2]*Snapshot
		for side := range sides {
			d, c := dice{rand.New(rand.NewPCG(seed, 0))}, &config.Config{}
			for range 8 + side*(1+int(seed%2)) {
				d.change(c, jobs)
			}
			sides[side] = snapshotOf(t, c)
		}
		before, after := sides[0].prow, sides[1].prow
		want := map[string]bool{}
		for _, repo := range someRepos {
			target := map[string]string{"app": "acme/app", "lib": "acme"}[repo]
			for _, branch := range someBranches {
				// A job cannot have failed where it did not run, and Prow retires the status of one that goes.
				unitCanFail := runsUnit(before, branch) == runsUnit(after, branch)
				was := [2][]bool{pool(before, repo, branch), statuses(before, repo, branch, unitCanFail)}
				is := [2][]bool{pool(after, repo, branch), statuses(after, repo, branch, unitCanFail)}
				for kind, holds := range map[string]bool{
					"Tide can now": mergesMore(is, was), "Tide can no longer": mergesMore(was, is),
					"branch protection": repo == "app" && githubRequires(before, branch) != githubRequires(after, branch),
				} {
					if holds {
						want[kind+" in "+target] = true
						seen[kind]++
					}
				}
			}
		}
		r, err := Compare(sides[0], sides[1])
		if err != nil {
			t.Fatal(err)
		}
		got := map[string]bool{}
		for _, risk := range r.Risks {
			for _, target := range targetInRisk.FindAllString(risk.Message, -1) {
				got[kindOfRisk.FindString(risk.Message)+" in "+target] = true
			}
		}
		// An org speaks for the repos that no setting names.
		if settings, _ := json.Marshal([]any{before.Tide, before.BranchProtection, after.Tide, after.BranchProtection}); !strings.Contains(string(settings), `app"`) {
			delete(want, "Tide can now in acme/app")
			delete(want, "Tide can no longer in acme/app")
		}
		missed := len(want) > 0 && len(r.Risks) == 0
		differs := !jobs && !maps.Equal(got, want)
		if missed || differs {
			text, _ := json.Marshal([]any{before.Tide, before.BranchProtection, before.PresubmitsStatic, after.Tide, after.BranchProtection, after.PresubmitsStatic})
			t.Fatalf("seed %d: the search finds %v, and diff %v\nbefore and after: %s", seed, want, r.Risks, text)
		}
		if len(want) == 0 {
			seen["nothing"]++
		}
	}
	for _, kind := range []string{"Tide can now", "Tide can no longer", "branch protection", "nothing"} {
		if seen[kind] < cases/10 {
			t.Errorf("the search found %q only %d times", kind, seen[kind])
		}
	}
}

var (
	kindOfRisk   = regexp.MustCompile(`^(Tide can now|Tide can no longer|branch protection)`)
	targetInRisk = regexp.MustCompile(`acme(/app)?`)
)
