package github

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	prowgithub "sigs.k8s.io/prow/pkg/github"

	"github.com/bowsprit-ci/bowsprit/test/internal/lab/gitrepo"
)

// The accounts of people. All but Outsider are members of every organization, and collaborators on every repository. Maintainer is in every team.
const (
	Contributor = "contributor"
	Maintainer  = "maintainer"
	Outsider    = "outsider"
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
	_, err = r.commit(ctx, "Add OWNERS", Files{"OWNERS": fmt.Sprintf("approvers: [%[1]s]\nreviewers: [%[1]s]\n", Maintainer)})
	return r, err
}

// HasRepo reports whether org/name is made.
func (s *Server) HasRepo(fullName string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.repos[fullName] != nil
}

func (r *Repo) lock() (unlock func()) {
	r.server.mu.Lock()
	return r.server.mu.Unlock
}

// Head returns the main branch's commit.
func (r *Repo) Head(ctx context.Context) (string, error) {
	defer r.lock()()
	return r.git.Head(ctx)
}

// Push adds a file to the main branch, and returns the commit.
func (r *Repo) Push(ctx context.Context, file string) (string, error) {
	return r.PushFiles(ctx, Files{file: file})
}

// PushFiles changes files on the main branch, and returns the commit.
func (r *Repo) PushFiles(ctx context.Context, files Files) (string, error) {
	defer r.lock()()
	return r.advance(ctx, func() error { _, err := r.commit(ctx, "Change some files", files); return err })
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

// combined returns the latest status of each context.
func (r *Repo) combined(commit string) (latest []prowgithub.Status) {
	for _, status := range r.statuses[commit] {
		latest = append(slices.DeleteFunc(latest, func(s prowgithub.Status) bool { return s.Context == status.Context }), status)
	}
	return latest
}
