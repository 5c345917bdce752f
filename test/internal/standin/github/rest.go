package github

import (
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"

	prowgithub "sigs.k8s.io/prow/pkg/github"

	"github.com/bowsprit-ci/bowsprit/test/internal/lab/gitrepo"
)

const botLogin = AppSlug + "[bot]"

var notFound = message{"Not Found"}

// routeRepos serves each list as one page.
func (s *Server) routeRepos() {
	ofRepo := func(call string, handle func(*Repo, *http.Request) (int, any)) {
		method, path, _ := strings.Cut(call, " ")
		s.route(method+" /repos/{org}/{repo}"+path, s.isInstallation, func(r *http.Request) (int, any) {
			if repo := s.repos[r.PathValue("org")+"/"+r.PathValue("repo")]; repo != nil {
				return handle(repo, r)
			}
			return http.StatusNotFound, notFound
		})
	}
	ofPull := func(call string, handle func(*Pull, *http.Request) (int, any)) {
		ofRepo(call, func(repo *Repo, r *http.Request) (int, any) {
			if number, _ := strconv.Atoi(r.PathValue("number")); number >= 1 && number <= len(repo.pulls) {
				return handle(repo.pulls[number-1], r)
			}
			return http.StatusNotFound, notFound
		})
	}
	ofRepo("GET", (*Repo).describe)
	ofRepo("GET /collaborators", (*Repo).collaborators)
	ofRepo("GET /collaborators/{login}", func(_ *Repo, r *http.Request) (int, any) { return isMember(r) })
	ofRepo("GET /git/refs/{ref...}", (*Repo).ref)
	ofRepo("GET /commits/{commit}/status", (*Repo).status)
	ofRepo("POST /statuses/{commit}", (*Repo).addStatus)
	ofRepo("GET /contents/{path...}", (*Repo).contents)
	ofRepo("GET /compare/{commits}", (*Repo).compare)
	ofRepo("GET /branches", (*Repo).branches)
	ofRepo("GET /branches/"+gitrepo.Branch+"/protection", func(*Repo, *http.Request) (int, any) { return http.StatusOK, object{} })
	ofRepo("PUT /branches/"+gitrepo.Branch+"/protection", (*Repo).protect)
	ofRepo("GET /pulls", (*Repo).openPulls)
	ofRepo("PATCH /issues/comments/{id}", (*Repo).changeComment)
	ofRepo("DELETE /issues/comments/{id}", (*Repo).changeComment)

	ofPull("GET /pulls/{number}", func(p *Pull, _ *http.Request) (int, any) { return http.StatusOK, p.about })
	ofPull("GET /pulls/{number}/files", (*Pull).changes)
	ofPull("PUT /pulls/{number}/merge", (*Pull).merge)
	ofPull("GET /issues/{number}/comments", func(p *Pull, _ *http.Request) (int, any) { return http.StatusOK, p.comments })
	ofPull("POST /issues/{number}/comments", (*Pull).commentAsApp)
	ofPull("GET /issues/{number}/labels", func(p *Pull, _ *http.Request) (int, any) { return http.StatusOK, p.about.Labels })
	ofPull("POST /issues/{number}/labels", (*Pull).addLabels)
	ofPull("DELETE /issues/{number}/labels/{name...}", (*Pull).removeLabel)
	ofPull("POST /issues/{number}/assignees", (*Pull).assign)
	// Nobody reviews here, and only the App sets labels.
	for _, list := range []string{"/pulls/{number}/reviews", "/pulls/{number}/comments", "/issues/{number}/events"} {
		ofPull("GET "+list, func(*Pull, *http.Request) (int, any) { return http.StatusOK, []struct{}{} })
	}
}

// withBody decodes the request for a handler.
func withBody[T any](r *http.Request, handle func(body T) (int, any)) (int, any) {
	var body T
	if err := json.NewDecoder(r.Body).Decode(&body); err != nil {
		return http.StatusBadRequest, message{"Problems parsing JSON"}
	}
	return handle(body)
}

func (r *Repo) describe(*http.Request) (int, any) {
	return http.StatusOK, prowgithub.FullRepo{Repo: r.about, AllowMergeCommit: true}
}

func (*Repo) collaborators(*http.Request) (int, any) {
	return http.StatusOK, []prowgithub.User{{Login: Contributor}, {Login: Maintainer}}
}

func (r *Repo) ref(request *http.Request) (int, any) {
	found := prowgithub.GetRefResult{Ref: "refs/" + request.PathValue("ref")}
	var err error
	if found.Object.SHA, err = r.git.Git(request.Context(), "rev-parse", "--verify", found.Ref); err != nil {
		return http.StatusNotFound, notFound
	}
	return http.StatusOK, found
}

func (r *Repo) status(request *http.Request) (int, any) {
	commit := request.PathValue("commit")
	return http.StatusOK, prowgithub.CombinedStatus{SHA: commit, Statuses: r.combined(commit)}
}

func (r *Repo) addStatus(request *http.Request) (int, any) {
	return withBody(request, func(status prowgithub.Status) (int, any) {
		commit := request.PathValue("commit")
		r.statuses[commit] = append(r.statuses[commit], status)
		return http.StatusCreated, status
	})
}

func (r *Repo) openPulls(*http.Request) (int, any) {
	open := []prowgithub.PullRequest{}
	for _, p := range r.pulls {
		if !p.about.Merged {
			open = append(open, p.about)
		}
	}
	return http.StatusOK, open
}

func (r *Repo) changeComment(request *http.Request) (int, any) {
	for _, p := range r.pulls {
		i := slices.IndexFunc(p.comments, func(c prowgithub.IssueComment) bool { return strconv.Itoa(c.ID) == request.PathValue("id") })
		if i >= 0 && request.Method == http.MethodDelete {
			p.comments = slices.Delete(p.comments, i, i+1)
			return http.StatusNoContent, nil
		} else if i >= 0 {
			return withBody(request, func(edit prowgithub.IssueComment) (int, any) {
				p.comments[i].Body = edit.Body
				return http.StatusOK, p.comments[i]
			})
		}
	}
	return http.StatusNotFound, notFound
}

func (p *Pull) commentAsApp(r *http.Request) (int, any) {
	return withBody(r, func(comment prowgithub.IssueComment) (int, any) {
		return http.StatusCreated, p.addComment(botLogin, comment.Body)
	})
}

func (p *Pull) addLabels(r *http.Request) (int, any) {
	return withBody(r, func(names []string) (int, any) {
		for _, name := range names {
			if !slices.Contains(p.labels(), name) {
				p.about.Labels = append(slices.Clip(p.about.Labels), prowgithub.Label{Name: name})
			}
		}
		return http.StatusOK, p.about.Labels
	})
}

func (p *Pull) removeLabel(r *http.Request) (int, any) {
	p.about.Labels = slices.DeleteFunc(slices.Clone(p.about.Labels), func(label prowgithub.Label) bool { return label.Name == r.PathValue("name") })
	return http.StatusOK, p.about.Labels
}

func (p *Pull) assign(r *http.Request) (int, any) {
	return withBody(r, func(body struct{ Assignees []string }) (int, any) {
		for _, login := range body.Assignees {
			p.about.Assignees = append(slices.Clip(p.about.Assignees), prowgithub.User{Login: login})
		}
		return http.StatusCreated, p.issue()
	})
}

func (p *Pull) merge(r *http.Request) (int, any) {
	return withBody(r, func(details prowgithub.MergeDetails) (int, any) {
		switch {
		case details.SHA != p.about.Head.SHA:
			return http.StatusConflict, message{"Head branch was modified. Review and try the merge again."}
		case p.about.Merged || details.MergeMethod != "merge":
			return http.StatusMethodNotAllowed, message{"Pull Request is not mergeable"}
		}
		if err := p.land(r.Context()); err != nil {
			return http.StatusInternalServerError, message{err.Error()}
		}
		return http.StatusOK, message{"Pull Request successfully merged"}
	})
}
