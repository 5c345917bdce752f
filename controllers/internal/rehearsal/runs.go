package rehearsal

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
	"sigs.k8s.io/prow/pkg/github"
	"sigs.k8s.io/prow/pkg/kube"
	"sigs.k8s.io/prow/pkg/pod-utils/decorate"

	"github.com/bowsprit-ci/bowsprit/controllers/internal/rehearsal/decide"
	"github.com/bowsprit-ci/bowsprit/internal/names"
	"github.com/bowsprit-ci/bowsprit/internal/prowjob"
	"github.com/bowsprit-ci/bowsprit/internal/rehearsable"
	"github.com/bowsprit-ci/bowsprit/internal/trial"
)

// What a rehearsal's ProwJob says of where it is from.
const (
	// PullLabel has the number of the workspace's pull request.
	PullLabel         = "bowsprit.dev/rehearsal"
	commitAnnotation  = PullLabel + "-commit"
	commentAnnotation = PullLabel + "-comment"
	titleAnnotation   = PullLabel + "-title"
	// formerAnnotation has the job's name at the base, if it has one.
	formerAnnotation = PullLabel + "-base-job"
)

// runName follows from the comment, so that handling that twice starts nothing twice.
func (v *visit) runName(comment int, title string) string {
	return uuid.NewSHA1(uuid.NameSpaceURL, fmt.Appendf(nil, "%s/%s/%d/%s", v.org, v.repo, comment, title)).String()
}

func (v *visit) start(ctx context.Context, c rehearsable.Candidate, comment int, against *github.PullRequest) error {
	target, err := v.target(*c.After, against)
	if err != nil {
		return decide.Refusal(err.Error())
	}
	run := trial.New(*c.After, fmt.Sprintf("rehearse-%d-", v.pull.Number), target)
	run.Name, run.Namespace = v.runName(comment, c.Title), v.Namespace
	run.Labels[PullLabel] = strconv.Itoa(v.pull.Number)
	run.Annotations[commitAnnotation], run.Annotations[commentAnnotation], run.Annotations[titleAnnotation] = v.record.Head, strconv.Itoa(comment), c.Title
	// These decide where its pod goes, and who sees it in Deck.
	base := v.change.base
	run.Spec.Namespace, run.Spec.ProwJobDefault = base.PodNamespace, base.GetProwJobDefault(c.After.Target(), run.Spec.Cluster)
	if c.Before != nil {
		before := c.Before.Base()
		run.Annotations[formerAnnotation], run.Spec.ProwJobDefault, run.Spec.Hidden = before.Name, before.ProwJobDefault, run.Spec.Hidden || before.Hidden
	}
	err = client.IgnoreAlreadyExists(v.Cluster.Create(ctx, run))
	if apierrors.IsInvalid(err) || apierrors.IsForbidden(err) || apierrors.IsBadRequest(err) || apierrors.IsRequestEntityTooLargeError(err) {
		return decide.Refusal(err.Error())
	}
	return err
}

func (v *visit) target(job prowjob.Job, against *github.PullRequest) (target trial.Target, err error) {
	org, repo, _ := strings.Cut(job.Target(), "/")
	switch {
	case against != nil:
		target.Branch, target.Pull = against.Base.Ref, &prowv1.Pull{
			Number: against.Number, SHA: against.Head.SHA, HeadRef: against.Head.Ref, Author: against.User.Login, Title: against.Title, Link: against.HTMLURL,
		}
	case job.Periodic != nil:
		return target, nil
	default:
		about, err := v.GitHub.GetRepo(org, repo)
		if err != nil {
			return target, err
		}
		if target.Branch = trial.Branch(job, about.DefaultBranch); target.Branch == "" {
			return target, fmt.Errorf("it has only patterns for its branches; name a pull request of %s", job.Repo)
		}
	}
	target.Commit, err = v.GitHub.GetRef(org, repo, "heads/"+target.Branch)
	return target, err
}

// listRuns leaves out what only looks like a rehearsal: a rerun from Deck, or an in-repo job with our label.
func (v *visit) listRuns(ctx context.Context) ([]prowv1.ProwJob, error) {
	var runs prowv1.ProwJobList
	err := v.Cluster.List(ctx, &runs, client.InNamespace(v.Namespace), client.MatchingLabels{PullLabel: strconv.Itoa(v.pull.Number)})
	return slices.DeleteFunc(runs.Items, func(job prowv1.ProwJob) bool {
		run := describe(&job)
		return job.Name != v.runName(run.Comment, run.Title)
	}), err
}

func describe(job *prowv1.ProwJob) decide.Run {
	comment, _ := strconv.Atoi(job.Annotations[commentAnnotation])
	return decide.Run{
		ProwJob: job.Name, Title: job.Annotations[titleAnnotation], Commit: job.Annotations[commitAnnotation], Comment: comment,
		State: job.Status.State, URL: job.Status.URL,
	}
}

func (v *visit) abort(ctx context.Context, why string, isMeant func(decide.Run) bool) error {
	jobs, err := v.listRuns(ctx)
	for _, job := range jobs {
		if err == nil && trial.IsActive(&job) && isMeant(describe(&job)) {
			err = trial.Abort(ctx, v.Cluster, &job, why)
		}
	}
	return err
}

func (v *visit) absorbRuns(ctx context.Context) error {
	jobs, err := v.listRuns(ctx)
	if err != nil {
		return err
	}
	var live []decide.Run
	byName := map[string]*prowv1.ProwJob{}
	for _, job := range jobs {
		live, byName[job.Name] = append(live, describe(&job)), &job
	}
	v.record.Absorb(live)
	for i, run := range v.record.Runs {
		if job := byName[run.ProwJob]; job != nil && run.HasFailed() && run.AtBase == "" && err == nil {
			v.record.Runs[i].AtBase, err = v.lastRealResult(ctx, job)
		}
	}
	return err
}

// lastRealResult is that of the job as the base defines it, on the same branch. It is "" if none is known.
func (v *visit) lastRealResult(ctx context.Context, rehearsal *prowv1.ProwJob) (state prowv1.ProwJobState, _ error) {
	name := rehearsal.Annotations[formerAnnotation]
	if name == "" {
		return "", nil
	}
	labels, _ := decorate.LabelsAndAnnotationsForSpec(prowv1.ProwJobSpec{Job: name}, nil, nil) // Prow cuts a long name.
	var runs prowv1.ProwJobList
	err := v.Cluster.List(ctx, &runs, client.InNamespace(v.Namespace), client.MatchingLabels{kube.ProwJobAnnotation: labels[kube.ProwJobAnnotation]})
	var latest metav1.Time
	for _, run := range runs.Items {
		isElsewhere := slices.ContainsFunc([]string{kube.OrgLabel, kube.RepoLabel, kube.BaseRefLabel}, func(key string) bool { return run.Labels[key] != rehearsal.Labels[key] })
		isReal := run.Spec.Job == name && run.Annotations[names.TrialAnnotation] == "" && !isElsewhere
		if isReal && run.Complete() && run.Status.State != prowv1.AbortedState && !run.Status.CompletionTime.Before(&latest) {
			state, latest = run.Status.State, *run.Status.CompletionTime
		}
	}
	return state, err
}
