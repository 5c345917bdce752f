package github

import (
	"encoding/json"
	"net/http"
	"strconv"
	"time"

	prowgithub "sigs.k8s.io/prow/pkg/github"
)

func (s *Server) app(*http.Request) (int, any) {
	return http.StatusOK, prowgithub.App{Slug: AppSlug, Name: AppSlug}
}

func (s *Server) installations(*http.Request) (int, any) {
	list := []prowgithub.AppInstallation{}
	for i, org := range s.orgs {
		list = append(list, prowgithub.AppInstallation{ID: int64(i + 1), AppSlug: AppSlug, Account: prowgithub.User{Login: org}})
	}
	return http.StatusOK, list
}

func (s *Server) accessToken(r *http.Request) (int, any) {
	if id, _ := strconv.Atoi(r.PathValue("id")); id < 1 || id > len(s.orgs) {
		return http.StatusNotFound, message{"Not Found"}
	}
	return http.StatusCreated, prowgithub.AppInstallationToken{Token: s.token, ExpiresAt: time.Now().Add(time.Hour)}
}

func (s *Server) convertManifest(r *http.Request) (int, any) {
	if r.PathValue("code") != ManifestCode {
		return http.StatusNotFound, notFound
	}
	return http.StatusCreated, object{
		"id": json.Number(AppID), "html_url": "https://github.com/apps/" + AppSlug, "pem": string(s.PrivateKey), "webhook_secret": WebhookSecret,
		"client_id": "Iv1.lab", "client_secret": "lab",
	}
}

func bot(*http.Request) (int, any) {
	return http.StatusOK, prowgithub.User{Login: "bot", Email: "bot@example.com"}
}

func (s *Server) reposOf(r *http.Request) (int, any) {
	list := []prowgithub.Repo{}
	for _, repo := range s.repos {
		if repo.about.Owner.Login == r.PathValue("org") {
			list = append(list, repo.about)
		}
	}
	return http.StatusOK, list
}

func isMember(r *http.Request) (int, any) {
	if r.PathValue("login") == Outsider {
		return http.StatusNotFound, notFound
	}
	return http.StatusNoContent, nil
}

func isInTeam(r *http.Request) (int, any) {
	if r.PathValue("login") != Maintainer {
		return http.StatusNotFound, notFound
	}
	return http.StatusOK, object{"state": "active"}
}
