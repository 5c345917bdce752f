package rehearsal

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/prow/pkg/github"

	"github.com/bowsprit-ci/bowsprit/controllers/internal/rehearsal/decide"
	"github.com/bowsprit-ci/bowsprit/internal/rehearsable"
)

// visit is one look at a pull request. Its head and base are fixed from the start, whatever is pushed meanwhile.
type visit struct {
	*Plugin
	org, repo string
	pull      *github.PullRequest
	// base is the tip of the branch, and policy is nil if that has none.
	base   string
	policy *rehearsable.Policy

	comments []github.IssueComment
	// summary is nil until the plugin has commented.
	summary *github.IssueComment
	record  decide.Record
	change  *change
}

// Reconcile answers a pull request's new commands, and reports its rehearsals.
func (p *Plugin) Reconcile(ctx context.Context, number int) (reconcile.Result, error) {
	v := &visit{Plugin: p, org: p.Commits.Org, repo: p.Commits.Repo}
	if err := v.read(number); err != nil || v.summary == nil && !v.isServed() {
		return reconcile.Result{}, err
	}
	if err := v.noticePush(); err != nil {
		return reconcile.Result{}, err
	}
	// What fails here must not keep a push or a result from being written down.
	err := v.act(ctx)
	return reconcile.Result{}, errors.Join(err, v.absorbRuns(ctx), v.writeSummary(), v.writeStatuses())
}

func (v *visit) isServed() bool {
	return v.policy != nil && v.pull.Base.Ref == v.Branch && v.pull.State == github.PullRequestStateOpen
}

// read takes the comments first, so that the head is no older than any of them.
func (v *visit) read(number int) (err error) {
	isBot, err := v.GitHub.BotUserChecker()
	if err != nil {
		return err
	}
	if v.comments, err = v.GitHub.ListIssueComments(v.org, v.repo, number); err != nil {
		return err
	}
	for i, comment := range v.comments {
		// Prow would also take a person who has the App's name.
		if !isBot(comment.User.Login) || !strings.HasSuffix(comment.User.Login, "[bot]") {
			continue
		}
		if record, isSummary := decide.ReadSummary(comment.Body); isSummary {
			v.summary, v.record = &v.comments[i], record
			break
		}
	}
	if v.pull, err = v.GitHub.GetPullRequest(v.org, v.repo, number); err != nil {
		return err
	}
	if v.base, err = v.GitHub.GetRef(v.org, v.repo, "heads/"+v.Branch); err != nil {
		return err
	}
	text, err := v.Commits.Generated(v.base, rehearsable.PolicyFile)
	if text != nil {
		v.policy, err = rehearsable.ParsePolicy(text)
	}
	return err
}

func (v *visit) noticePush() error {
	const mostListed = 3000 // by GitHub
	if v.record.Head == v.pull.Head.SHA {
		return nil
	}
	files, err := v.GitHub.GetPullRequestChanges(v.org, v.repo, v.pull.Number)
	if err != nil {
		return err
	}
	// The list is of whatever the head is by now.
	if now, err := v.GitHub.GetPullRequest(v.org, v.repo, v.pull.Number); err != nil || now.Head.SHA != v.pull.Head.SHA {
		return errors.Join(err, errors.New("the head is not known to have stayed"))
	}
	changesProw := len(files) >= mostListed || slices.ContainsFunc(files, func(file github.PullRequestChange) bool {
		return v.Commits.IsLoaded(file.Filename) || v.Commits.IsLoaded(file.PreviousFilename)
	})
	v.record.MoveTo(v.pull.Head.SHA, v.pull.UpdatedAt, changesProw)
	return nil
}

// longestRetry keeps one command from holding up the next for ever.
const longestRetry = 5 * time.Minute

func (v *visit) act(ctx context.Context) error {
	isOutdated := func(run decide.Run) bool { return run.Commit != v.record.Head || !v.isServed() }
	if err := v.abort(ctx, "The pull request has moved on.", isOutdated); err != nil || !v.isServed() {
		return err
	}
	for _, comment := range v.comments {
		if comment.ID <= v.record.Handled || !decide.HasCommand(comment.Body) {
			continue
		}
		answer, err := v.obey(ctx, comment)
		if answer, err = orRefusal(answer, err); err != nil && time.Since(comment.CreatedAt) < longestRetry {
			return err
		} else if err != nil {
			answer = []string{"This has failed, so ask again: " + err.Error()}
		}
		v.record.Handled = comment.ID
		v.record.Reply(append([]string{"To " + comment.User.Login + ":"}, answer...)...)
	}
	if v.policy.Required && !v.record.Judged {
		return v.judgeUnasked()
	}
	return nil
}

// judgeUnasked lets a pull request merge that has nothing to rehearse.
func (v *visit) judgeUnasked() error {
	if trusted, err := v.isTrusted(v.pull); err != nil || !trusted {
		return err
	}
	answer, err := orRefusal(nil, v.loadChange())
	if len(v.record.Answer) == 0 {
		v.record.Reply(answer...)
	}
	return err
}

// writeSummary says nothing on a pull request that has nothing to do with jobs.
func (v *visit) writeSummary() error {
	text, isIdle := v.record.Summary(), v.record.Judged && len(v.record.Wanted)+len(v.record.Answer) == 0 && v.change == nil
	switch {
	case v.summary == nil && !isIdle:
		return v.GitHub.CreateComment(v.org, v.repo, v.pull.Number, text)
	case v.summary != nil && strings.TrimSpace(v.summary.Body) != strings.TrimSpace(text):
		return v.GitHub.EditComment(v.org, v.repo, v.summary.ID, text)
	}
	return nil
}

func (v *visit) writeStatuses() error {
	byCommit := map[string][]github.Status{}
	for _, run := range v.record.Runs {
		byCommit[run.Commit] = append(byCommit[run.Commit], run.Status())
	}
	if v.isServed() && v.policy.Required {
		byCommit[v.record.Head] = append(byCommit[v.record.Head], v.record.Gate())
	}
	for commit, statuses := range byCommit {
		shown, err := v.GitHub.GetCombinedStatus(v.org, v.repo, commit)
		for _, status := range statuses {
			if err == nil && !slices.Contains(shown.Statuses, status) {
				err = v.GitHub.CreateStatus(v.org, v.repo, commit, status)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
