package connect

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"time"

	"github.com/google/go-github/v60/github"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/githubapp"
)

// GitHub takes a manifest only from a form in the browser of somebody who is signed in.
var form = template.Must(template.New("").Parse(`<!doctype html>
<title>Prow's GitHub App</title>
<form method="post" action="{{.Action}}">
<input type="hidden" name="manifest" value="{{.Manifest}}">
<button>Make Prow's App in {{.Org}}</button>
</form>
`))

// GitHub has the user make the App in an org, and stores its credentials. It listens at the address meanwhile.
func (s *Session) GitHub(ctx context.Context, api *github.Client, org, address string) error {
	// Whatever could keep the credentials from being stored should show before GitHub hands them out, which it does once.
	store, err := s.vault(ctx)
	if err != nil {
		return err
	}
	if found, err := store.read(ctx); err != nil {
		return err
	} else if len(found) > 0 {
		s.Out.Linef("There are credentials in %s already, so no App was made.", store)
		return nil
	}
	if s.Fleet.ProwURL() == "" {
		return errors.New("the App needs Prow's address; set installation.ingress.host")
	}
	if orgs := githubapp.Orgs(s.Fleet); org == "" && len(orgs) == 1 {
		org = orgs[0]
	} else if org == "" {
		return fmt.Errorf("the plugins name %d orgs; say with --org which is to own the App", len(orgs))
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	// The token keeps other pages and users of this machine from handing us an App of theirs.
	token, done := rand.Text(), make(chan error, 1)
	start := "http://" + listener.Addr().String() + "/" + token
	manifest := githubapp.Of(s.Fleet)
	manifest.RedirectURL = start + "/made"
	text, _ := json.Marshal(manifest) // Strings always encode.

	mux := http.NewServeMux()
	mux.HandleFunc("GET /"+token, func(w http.ResponseWriter, _ *http.Request) {
		action := "https://github.com/organizations/" + url.PathEscape(org) + "/settings/apps/new"
		_ = form.Execute(w, map[string]string{"Action": action, "Manifest": string(text), "Org": org}) // The browser has gone.
	})
	mux.HandleFunc("GET /"+token+"/made", func(w http.ResponseWriter, r *http.Request) {
		app, _, err := api.Apps.CompleteAppManifest(ctx, url.PathEscape(r.FormValue("code")))
		if err != nil {
			http.Error(w, "GitHub did not hand over the App. Load this page again to retry.\n\n"+err.Error(), http.StatusBadGateway)
			return
		}
		install := app.GetHTMLURL() + "/installations/new"
		if err = s.keep(ctx, store, app, manifest); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		} else {
			http.Redirect(w, r, install, http.StatusSeeOther)
			s.Out.Linef("The App's credentials are in %s. Install it for all repositories, on the page that follows: %s", store, install)
		}
		done <- err
	})
	server := &http.Server{Handler: mux, ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }() // It ends with Shutdown.
	s.Out.Linef("Open %s in a browser that is signed in to GitHub as an owner of %s.", start, org)
	return cmp.Or(<-done, server.Shutdown(ctx))
}

func (s *Session) keep(ctx context.Context, store vault, app *github.AppConfig, manifest githubapp.Manifest) error {
	signIn, _ := json.Marshal(map[string]string{"client_id": app.GetClientID(), "client_secret": app.GetClientSecret(), "redirect_url": manifest.CallbackURLs[0]})
	cookie := make([]byte, 32)
	_, _ = rand.Read(cookie) // It never fails.
	values := credentials{
		fleet.AppIDKey: strconv.FormatInt(app.GetID(), 10), fleet.PrivateKey: app.GetPEM(), fleet.HMACKey: app.GetWebhookSecret(),
		fleet.OAuthKey: string(signIn), fleet.CookieKey: base64.StdEncoding.EncodeToString(cookie),
	}
	failure := store.write(ctx, values)
	if failure == nil {
		return nil
	}
	rescue, err := os.CreateTemp("", "bowsprit-github-app-*.json")
	if err == nil {
		err = errors.Join(json.NewEncoder(rescue).Encode(values), rescue.Close())
	}
	if err != nil {
		return fmt.Errorf("the App is made, and its credentials could not be kept; delete it at %s: %w", app.GetHTMLURL(), errors.Join(failure, err))
	}
	return fmt.Errorf("the App is made, and its credentials are in %s; put them in %s, and delete that file: %w", rescue.Name(), store, failure)
}
