package github

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	prowgithub "sigs.k8s.io/prow/pkg/github"

	"github.com/bowsprit-ci/bowsprit/test/internal/lab/gitrepo"
)

// The accounts of people. Each is a member of every organization, and a collaborator on every repository.
const (
	Contributor = "contributor"
	Maintainer  = "maintainer"
)

// Repo is a repository. Its methods are what people do there.
type Repo struct {
	server   *Server
	git      *gitrepo.Repo
	about    prowgithub.Repo
	pulls    []*Pull // A number is an index plus one.
	statuses map[string][]prowgithub.Status
	comments int
	// protection is the main branch's.
	protection *prowgithub.BranchProtectionRequest
}

// Pull is a pull request by Contributor, which adds one file to the main branch.
type Pull struct {
	Number   int
	repo     *Repo
	about    prowgithub.PullRequest
	file     string
	comments []prowgithub.IssueComment
}

// Event is a webhook's payload, with its name.
type Event struct {
	Name    string
	Payload any
}

// OnEvent sets who is told of pull requests that open or merge, people's comments, and pushes. It is called
// under the server's lock, so it must not wait for a call to the API.
func (s *Server) OnEvent(webhook func(Event)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.webhook = webhook
}

// AddRepo makes org/name, which Maintainer owns.
func (s *Server) AddRepo(ctx context.Context, fullName string) (*Repo, error) {
	git, err := gitrepo.Init(ctx, filepath.Join(s.dir, fullName))
	if err != nil {
		return nil, err
	}
	org, name, _ := strings.Cut(fullName, "/")
	r := &Repo{server: s, git: git, statuses: map[string][]prowgithub.Status{}, about: prowgithub.Repo{
		Owner: prowgithub.User{Login: org, Name: org}, Name: name, FullName: fullName, DefaultBranch: gitrepo.Branch, HTMLURL: "https://github.com/" + fullName,
	}}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.repos[fullName] = r
	_, err = r.commit(ctx, "OWNERS", fmt.Sprintf("approvers: [%[1]s]\nreviewers: [%[1]s]\n", Maintainer))
	return r, err
}

func (r *Repo) lock() (unlock func()) {
	r.server.mu.Lock()
	return r.server.mu.Unlock
}

func (r *Repo) commit(ctx context.Context, file, text string) (string, error) {
	if err := r.git.Write(file, []byte(text)); err != nil {
		return "", err
	}
	return r.git.Commit(ctx, "Add "+file)
}

// Head returns the main branch's commit.
func (r *Repo) Head(ctx context.Context) (string, error) {
	defer r.lock()()
	return r.git.Head(ctx)
}

// Push adds a file to the main branch, and returns the commit.
func (r *Repo) Push(ctx context.Context, file string) (string, error) {
	defer r.lock()()
	return r.advance(ctx, func() error { _, err := r.commit(ctx, file, file); return err })
}

func (r *Repo) advance(ctx context.Context, change func() error) (string, error) {
	before, beforeErr := r.git.Head(ctx)
	changeErr := change()
	after, err := r.git.Head(ctx)
	if err := errors.Join(beforeErr, changeErr, err); err != nil {
		return "", err
	}
	r.server.webhook(Event{"push", prowgithub.PushEvent{Ref: "refs/heads/" + gitrepo.Branch, Before: before, After: after, Repo: r.about}})
	return after, nil
}

// Open opens a pull request that adds the file.
func (r *Repo) Open(ctx context.Context, file string) (*Pull, error) {
	defer r.lock()()
	p := &Pull{Number: len(r.pulls) + 1, repo: r, file: file}
	base, baseErr := r.git.Head(ctx)
	_, detachErr := r.git.Git(ctx, "switch", "--detach")
	head, commitErr := r.commit(ctx, file, file)
	_, refErr := r.git.Git(ctx, "update-ref", fmt.Sprintf("refs/pull/%d/head", p.Number), head)
	_, backErr := r.git.Git(ctx, "switch", gitrepo.Branch)
	if err := errors.Join(baseErr, detachErr, commitErr, refErr, backErr); err != nil {
		return nil, err
	}
	p.about = prowgithub.PullRequest{
		Number: p.Number, Title: "Add " + file, State: prowgithub.PullRequestStateOpen, User: prowgithub.User{Login: Contributor},
		Mergable: new(true), HTMLURL: fmt.Sprintf("%s/pull/%d", r.about.HTMLURL, p.Number), CreatedAt: time.Now(), UpdatedAt: time.Now(),
		Base: prowgithub.PullRequestBranch{Ref: gitrepo.Branch, SHA: base, Repo: r.about},
		Head: prowgithub.PullRequestBranch{Ref: file, SHA: head, Repo: r.about},
	}
	r.pulls = append(r.pulls, p)
	p.announce(prowgithub.PullRequestActionOpened)
	return p, nil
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
	p.repo.server.webhook(Event{"issue_comment", prowgithub.IssueCommentEvent{
		Action: prowgithub.IssueCommentActionCreated, Issue: p.issue(), Comment: p.addComment(login, body), Repo: p.repo.about,
	}})
}

func (p *Pull) addComment(login, body string) prowgithub.IssueComment {
	p.repo.comments++
	comment := prowgithub.IssueComment{ID: p.repo.comments, Body: body, User: prowgithub.User{Login: login}, CreatedAt: time.Now(), UpdatedAt: time.Now()}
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
	defer p.repo.lock()()
	return slices.DeleteFunc(slices.Clone(p.repo.statuses[p.about.Head.SHA]), func(s prowgithub.Status) bool { return s.Context != context })
}

// combined returns the latest status of each context.
func (r *Repo) combined(commit string) (latest []prowgithub.Status) {
	for _, status := range r.statuses[commit] {
		latest = append(slices.DeleteFunc(latest, func(s prowgithub.Status) bool { return s.Context == status.Context }), status)
	}
	return latest
}
