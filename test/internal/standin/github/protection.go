package github

import (
	"net/http"

	prowgithub "sigs.k8s.io/prow/pkg/github"

	"github.com/bowsprit-ci/bowsprit/test/internal/lab/gitrepo"
)

// branches has only the main one, and never says that it is protected.
func (*Repo) branches(r *http.Request) (int, any) {
	if r.FormValue("protected") == "true" {
		return http.StatusOK, []prowgithub.Branch{}
	}
	return http.StatusOK, []prowgithub.Branch{{Name: gitrepo.Branch}}
}

func (r *Repo) protect(request *http.Request) (int, any) {
	return withBody(request, func(protection prowgithub.BranchProtectionRequest) (int, any) {
		r.protection = &protection
		return http.StatusOK, protection
	})
}

// Protection returns what was last asked for the main branch, or nil. Nothing enforces it.
func (r *Repo) Protection() *prowgithub.BranchProtectionRequest {
	defer r.lock()()
	return r.protection
}
