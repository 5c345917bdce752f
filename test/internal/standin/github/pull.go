package github

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	prowgithub "sigs.k8s.io/prow/pkg/github"

	"github.com/bowsprit-ci/bowsprit/test/internal/lab/gitrepo"
)

// Pull is a pull request of one commit to the main branch.
type Pull struct {
	Number      int
	repo        *Repo
	about       prowgithub.PullRequest
	files       Files
	lastComment Event
	comments    []prowgithub.IssueComment
}

// Open opens a pull request by Contributor that adds the file.
func (r *Repo) Open(ctx context.Context, file string) (*Pull, error) {
	return r.Propose(ctx, Contributor, Files{file: file})
}

// Propose opens a pull request.
func (r *Repo) Propose(ctx context.Context, author string, files Files) (*Pull, error) {
	defer r.lock()()
	p := &Pull{Number: len(r.pulls) + 1, repo: r}
	base, err := r.git.Head(ctx)
	p.about = prowgithub.PullRequest{
		Number: p.Number, Title: "Change some files", State: prowgithub.PullRequestStateOpen, User: prowgithub.User{Login: author},
		Mergable: new(true), HTMLURL: fmt.Sprintf("%s/pull/%d", r.about.HTMLURL, p.Number), CreatedAt: r.server.now(),
		Base: prowgithub.PullRequestBranch{Ref: gitrepo.Branch, SHA: base, Repo: r.about},
		Head: prowgithub.PullRequestBranch{Ref: fmt.Sprint("change-", p.Number), Repo: r.about},
	}
	if err := errors.Join(err, p.commit(ctx, files)); err != nil {
		return nil, err
	}
	r.pulls = append(r.pulls, p)
	p.announce(prowgithub.PullRequestActionOpened)
	return p, nil
}

func (p *Pull) commit(ctx context.Context, files Files) error {
	git := p.repo.git
	_, detachErr := git.Git(ctx, "switch", "--detach", p.about.Base.SHA)
	head, commitErr := p.repo.commit(ctx, p.about.Head.Ref, files)
	_, refErr := git.Git(ctx, "update-ref", fmt.Sprintf("refs/pull/%d/head", p.Number), head)
	_, backErr := git.Git(ctx, "switch", gitrepo.Branch)
	p.files, p.about.Head.SHA, p.about.UpdatedAt = files, head, p.repo.server.now()
	return errors.Join(detachErr, commitErr, refErr, backErr)
}

// Push replaces its one commit.
func (p *Pull) Push(ctx context.Context, files Files) error {
	defer p.repo.lock()()
	err := p.commit(ctx, files)
	p.announce(prowgithub.PullRequestActionSynchronize)
	return err
}

// Head returns its commit.
func (p *Pull) Head() string {
	defer p.repo.lock()()
	return p.about.Head.SHA
}

func (p *Pull) announce(action prowgithub.PullRequestEventAction) {
	p.repo.server.webhook(Event{"pull_request", prowgithub.PullRequestEvent{
		Action: action, Number: p.Number, PullRequest: p.about, Repo: p.repo.about, Sender: p.about.User,
	}})
}

// Redeliver sends the event of the pull request's opening again.
func (p *Pull) Redeliver() {
	defer p.repo.lock()()
	p.announce(prowgithub.PullRequestActionOpened)
}

// Comment comments as somebody.
func (p *Pull) Comment(login, body string) {
	defer p.repo.lock()()
	p.repo.server.ahead += time.Second // No person is quicker, and this way no test has to wait.
	p.lastComment = Event{"issue_comment", prowgithub.IssueCommentEvent{
		Action: prowgithub.IssueCommentActionCreated, Issue: p.issue(), Comment: p.addComment(login, body), Repo: p.repo.about,
	}}
	p.repo.server.webhook(p.lastComment)
}

// RepeatComment sends the event of the last person's comment again.
func (p *Pull) RepeatComment() {
	defer p.repo.lock()()
	p.repo.server.webhook(p.lastComment)
}

// Edit changes the comment that has this text, and sends no event.
func (p *Pull) Edit(old, text string) {
	defer p.repo.lock()()
	p.comments[slices.IndexFunc(p.comments, func(c prowgithub.IssueComment) bool { return c.Body == old })].Body = text
}

func (p *Pull) addComment(login, body string) prowgithub.IssueComment {
	p.repo.comments++
	now := p.repo.server.now()
	p.about.UpdatedAt = now
	comment := prowgithub.IssueComment{ID: p.repo.comments, Body: body, User: prowgithub.User{Login: login}, CreatedAt: now, UpdatedAt: now}
	p.comments = append(p.comments, comment)
	return comment
}

func (p *Pull) issue() prowgithub.Issue {
	return prowgithub.Issue{
		Number: p.Number, Title: p.about.Title, State: p.about.State, User: p.about.User, HTMLURL: p.about.HTMLURL,
		Labels: p.about.Labels, Assignees: p.about.Assignees, PullRequest: &struct{}{},
	}
}

func (p *Pull) labels() (names []string) {
	for _, label := range p.about.Labels {
		names = append(names, label.Name)
	}
	return names
}

// Labels returns the names of its labels.
func (p *Pull) Labels() []string {
	defer p.repo.lock()()
	return p.labels()
}

func (p *Pull) land(ctx context.Context) error {
	commit, err := p.repo.advance(ctx, func() error {
		_, err := p.repo.git.Git(ctx, "merge", "--no-ff", "--message", "Merge "+p.about.HTMLURL, p.about.Head.SHA)
		return err
	})
	if err == nil {
		p.about.Merged, p.about.MergeSHA, p.about.State = true, &commit, prowgithub.PullRequestStateClosed
		p.announce(prowgithub.PullRequestActionClosed)
	}
	return err
}

// Merge is a maintainer's, by hand.
func (p *Pull) Merge(ctx context.Context) error {
	defer p.repo.lock()()
	return p.land(ctx)
}

// Conflict has GitHub say from now on that it cannot be merged.
func (p *Pull) Conflict() {
	defer p.repo.lock()()
	p.about.Mergable = new(false)
}

// Comments returns the text of each.
func (p *Pull) Comments() (texts []string) {
	defer p.repo.lock()()
	for _, comment := range p.comments {
		texts = append(texts, comment.Body)
	}
	return texts
}

// Merged reports whether it is merged.
func (p *Pull) Merged() bool {
	defer p.repo.lock()()
	return p.about.Merged
}

// Statuses returns all that a context has reported on its commit, oldest first.
func (p *Pull) Statuses(context string) []prowgithub.Status {
	return slices.DeleteFunc(p.AllStatuses(), func(s prowgithub.Status) bool { return s.Context != context })
}

// AllStatuses is Statuses for every context.
func (p *Pull) AllStatuses() []prowgithub.Status {
	defer p.repo.lock()()
	return slices.Clone(p.repo.statuses[p.about.Head.SHA])
}
