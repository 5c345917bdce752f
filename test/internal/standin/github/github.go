// Package github is a stand-in for GitHub. It has what Prow asks of it, as a GitHub App, to test
// and merge pull requests in real git repositories.
package github

import (
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"k8s.io/client-go/util/keyutil"
)

// The one App.
const (
	AppID   = "1001"
	AppSlug = "bowsprit-lab"
	// WebhookSecret signs its events.
	WebhookSecret = "lab"
	// ManifestCode is what GitHub would give a browser that has just made it.
	ManifestCode = "made"
)

// BotToken is that of an account, for a program that cannot be an App. It can do all that the App can.
const BotToken = "ghp_lab"

// Server is a running stand-in.
type Server struct {
	// PrivateKey is the App's key, as PEM.
	PrivateKey []byte

	server *httptest.Server
	mux    *http.ServeMux
	key    *rsa.PrivateKey
	// token is every installation's.
	token string
	dir   string

	mu       sync.Mutex
	orgs     []string // An installation's id is its index plus one.
	repos    map[string]*Repo
	requests []Request
	webhook  func(Event)
	// ahead is how far its clock is.
	ahead time.Duration

	withheld atomic.Pointer[hold]
}

type hold struct {
	prefix   string
	released chan struct{}
}

// Withhold keeps the lists of comments under a path from being answered, until release is called.
func (s *Server) Withhold(prefix string) (release func()) {
	h := &hold{prefix, make(chan struct{})}
	s.withheld.Store(h)
	return func() { close(h.released) }
}

// now has whole seconds, as GitHub's times do.
func (s *Server) now() time.Time { return time.Now().Add(s.ahead).Truncate(time.Second) }

// Request is a call that the server answered.
type Request struct {
	Method, Path string
	Status       int
}

// Start serves the API on loopback until Close. dir gets the repositories.
func Start(dir string) (*Server, error) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		return nil, err
	}
	s := &Server{key: key, mux: http.NewServeMux(), token: "ghs_" + rand.Text(), dir: dir, repos: map[string]*Repo{}, webhook: func(Event) {}}
	if s.PrivateKey, err = keyutil.MarshalPrivateKeyToPEM(key); err != nil {
		return nil, err
	}
	s.route("GET /app", s.isApp, s.app)
	s.route("GET /app/installations", s.isApp, s.installations)
	s.route("POST /app/installations/{id}/access_tokens", s.isApp, s.accessToken)
	s.route("POST /app-manifests/{code}/conversions", anybody, s.convertManifest)
	s.route("GET /user", s.isInstallation, bot)
	s.route("GET /orgs/{org}/repos", s.isInstallation, s.reposOf)
	s.route("GET /orgs/{org}/members/{login}", s.isInstallation, isMember)
	s.route("GET /orgs/{org}/teams/{team}/memberships/{login}", s.isInstallation, isInTeam)
	s.route("POST /graphql", s.isInstallation, s.graphQL)
	s.routeRepos()
	// Not 404, which Prow often takes for an answer.
	s.route("/", anybody, func(*http.Request) (int, any) {
		return http.StatusNotImplemented, message{"the stand-in lacks this call"}
	})
	s.server = httptest.NewServer(s.mux)
	return s, nil
}

// Close stops the server.
func (s *Server) Close() { s.server.Close() }

// URL takes the place of https://api.github.com.
func (s *Server) URL() string { return s.server.URL }

// GitEnv leads git to the repositories, if it has the App's token.
func (s *Server) GitEnv() []string {
	return []string{"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://" + s.dir + "/.insteadOf", "GIT_CONFIG_VALUE_0=https://x-access-token:" + s.token + "@github.com/"}
}

// Install installs the App in organizations.
func (s *Server) Install(orgs ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, org := range orgs {
		if !slices.Contains(s.orgs, org) {
			s.orgs = append(s.orgs, org)
		}
	}
}

// Requests returns the calls so far, in order.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Failed returns the calls that were refused, or that the stand-in lacks.
func (s *Server) Failed() []Request {
	return slices.DeleteFunc(s.Requests(), func(r Request) bool {
		return r.Status < http.StatusBadRequest || r.Status == http.StatusNotFound && question.MatchString(r.Path)
	})
}

// To these calls, 404 only means no.
var question = regexp.MustCompile(`/(contents|members|memberships|collaborators)/`)

type message struct {
	Message string `json:"message"`
}

// route serves a call to those whose bearer token is accepted. Both functions run under the lock.
func (s *Server) route(pattern string, accepts func(token string) bool, handle func(*http.Request) (status int, body any)) {
	s.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		if h := s.withheld.Load(); h != nil && r.Method == http.MethodGet && strings.HasPrefix(r.URL.Path, h.prefix) && strings.HasSuffix(r.URL.Path, "/comments") {
			<-h.released
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		status, body := http.StatusUnauthorized, any(message{"Bad credentials"})
		if accepts(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")) {
			status, body = handle(r)
		}
		s.requests = append(s.requests, Request{r.Method, r.URL.Path, status})
		w.Header().Set("Content-Type", "application/json")
		// ghproxy wants these on every reply.
		w.Header().Set("X-RateLimit-Remaining", "5000")
		w.Header().Set("X-RateLimit-Reset", strconv.FormatInt(time.Now().Add(time.Hour).Unix(), 10))
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(body)
	})
}

func (s *Server) isApp(token string) bool {
	_, err := jwt.Parse(token, func(*jwt.Token) (any, error) { return &s.key.PublicKey, nil },
		jwt.WithValidMethods([]string{"RS256"}), jwt.WithIssuer(AppID), jwt.WithExpirationRequired())
	return err == nil
}

func (s *Server) isInstallation(token string) bool { return token == s.token || token == BotToken }

func anybody(string) bool { return true }
