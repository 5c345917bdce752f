// Package migrate judges which jobs can move to another cluster, and moves them.
package migrate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bowsprit-ci/bowsprit/generators/internal/check/rules"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/workspace"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/parallel"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// Verdict says whether a job can move. Programs depend on the words.
type Verdict string

// The verdicts, from best to worst.
const (
	Ready       Verdict = "ready"
	NeedsAction Verdict = "needs-action"
	Blocked     Verdict = "blocked"
)

var verdicts = []Verdict{Ready, NeedsAction, Blocked}

func (v Verdict) rank() int { return slices.Index(verdicts, v) }

// Request says what is to move where. From and Jobs may be empty.
type Request struct {
	To, From string
	Jobs     []string
}

// Judgement is a job's verdict. Each reason has its evidence and the next step; the gravest is first.
type Judgement struct {
	Job     *rules.Job
	Verdict Verdict
	Reasons []string
}

func (j *Judgement) add(verdict Verdict, format string, args ...any) {
	reason := fmt.Sprintf(format, args...)
	if verdict.rank() > j.Verdict.rank() {
		j.Verdict = verdict
		j.Reasons = slices.Insert(j.Reasons, 0, reason)
	} else {
		j.Reasons = append(j.Reasons, reason)
	}
}

// Plan judges the named jobs, or without names every job that is not yet on the destination.
func Plan(built *workspace.Built, request Request) ([]Judgement, error) {
	to, err := request.destination(built.Fleet)
	if err != nil {
		return nil, err
	}
	checker, err := rules.NewChecker(built.Fleet, built.Prow)
	if err != nil {
		return nil, err
	}
	chosen := slices.DeleteFunc(slices.Clone(checker.Jobs), func(job *rules.Job) bool {
		elsewhere := request.From != "" && job.On.Name != request.From
		if len(request.Jobs) == 0 {
			return elsewhere || job.On == to
		}
		if !slices.ContainsFunc(request.Jobs, job.IsNamed) {
			return true
		}
		return elsewhere && job.On != to
	})
	for _, name := range request.Jobs {
		if !slices.ContainsFunc(chosen, func(job *rules.Job) bool { return job.IsNamed(name) }) {
			return nil, unknownJob(built.Fleet, name, request.From)
		}
	}
	plan, err := parallel.Map(chosen, func(job *rules.Job) (Judgement, error) { return judge(checker, job, to) })
	slices.SortStableFunc(plan, func(a, b Judgement) int {
		return cmp.Or(cmp.Compare(a.Verdict.rank(), b.Verdict.rank()), cmp.Compare(a.Job.Name, b.Job.Name))
	})
	return plan, cmp.Or(err, checker.Err())
}

func (r Request) destination(current *fleet.Fleet) (*fleet.Cluster, error) {
	var names []string
	for _, cluster := range current.Clusters {
		names = append(names, cluster.Name)
	}
	for _, name := range []string{r.To, cmp.Or(r.From, r.To)} {
		if current.Cluster(name) == nil {
			return nil, fmt.Errorf("no cluster is called %q; %s", name, diag.Suggest(name, names, "declare it in clusters/"))
		}
	}
	to := current.Cluster(r.To)
	if to.Role == fleet.RoleService {
		return nil, fmt.Errorf("%s only runs Prow; choose a build cluster", to.Name)
	}
	return to, nil
}

func unknownJob(fleet *fleet.Fleet, name, from string) error {
	job, err := fleet.JobNamed(name)
	if err != nil {
		return err
	}
	return fmt.Errorf("%s runs on %s, not on %s", name, job.Cluster(), from)
}

// judge holds the job to the rules as if it had moved, and adds what only a move brings up.
func judge(checker *rules.Checker, job *rules.Job, to *fleet.Cluster) (Judgement, error) {
	j := Judgement{Job: job, Verdict: Ready}
	if job.On == to {
		j.add(Ready, "It runs on %s already.", to.Name)
		return j, nil
	}
	if job.On.Trusted {
		j.add(Blocked, "It runs on the trusted cluster %s. Leave it there, or move it by hand together with its credentials.", job.On.Name)
	}
	if job.Final.Base().Spec == nil {
		j.add(Blocked, "Its agent is %s, so it has no pod to move. Leave it.", job.Final.Base().Agent)
		return j, nil
	}
	copied := *job.Job
	copied.Fields = job.Written.Without()
	copied.Fields.Set(tree.NewString("cluster", to.Name))
	moved, err := checker.Prepare(&copied)
	if err != nil {
		j.add(NeedsAction, "Prow would refuse it there (%v). Give that cluster what it lacks in prow/.", err)
		return j, nil
	}
	for _, v := range moved.ViolationsSince(job) {
		// These two block a move even where the fleet has turned them off.
		blocks := v.Rule.Name == rules.GCPAccess || v.Rule.Name == rules.TrustedPresubmit
		switch {
		case blocks && v.Waiver == nil:
			j.add(Blocked, "%s: %s. Leave it where it is.", v.Rule.Name, v.What)
		case v.IsNew() && v.Rule.Name == rules.Resources:
			j.add(NeedsAction, "%s: %s. Set size, or name the job to `migrate apply`, which sets limits from requests and guesses what is missing.", v.Rule.Name, v.What)
		case v.IsNew():
			j.add(NeedsAction, "%s: %s. %s", v.Rule.Name, v.What, v.Rule.Fix)
		}
	}
	if needs := moved.Needs; len(needs.MaybeGCP) > 0 && len(needs.GCP) == 0 && !to.ReachesGCP() {
		j.add(NeedsAction, "It may use GCP (%s). Look; if it does not, name it to `migrate apply`.", strings.Join(needs.MaybeGCP, "; "))
	}
	if moved.Needs.UnnamedPool != "" && len(to.Offers.BoskosPools) > 0 {
		j.add(NeedsAction, "It uses Boskos (%s) and names no pool. Look which it needs; if %s has that, name it to `migrate apply`.", moved.Needs.UnnamedPool, to.Name)
	}
	for _, doubt := range doubts(job, to) {
		j.add(NeedsAction, "It %s. Look; if %s can run it, name it to `migrate apply`.", doubt, to.Name)
	}
	return j, nil
}
