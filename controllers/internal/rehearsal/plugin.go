// Package rehearsal is the Prow plugin that runs a pull request's changed jobs before it merges. A webhook only says
// which pull request to look at. What to do follows from GitHub's comments and the cluster's ProwJobs, so an event that
// is lost or comes twice does no harm.
package rehearsal

import (
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/sirupsen/logrus"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/source"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
	"sigs.k8s.io/prow/pkg/config"
	"sigs.k8s.io/prow/pkg/github"
	"sigs.k8s.io/prow/pkg/pluginhelp"
	"sigs.k8s.io/prow/pkg/pluginhelp/externalplugins"

	"github.com/bowsprit-ci/bowsprit/controllers/internal/rehearsal/commits"
)

// Plugin serves one workspace.
type Plugin struct {
	GitHub github.Client
	// Commits names the workspace's repo.
	Commits *commits.Reader
	// Branch is the only base that it trusts. Anybody who can make a branch could write another's policy.
	Branch string
	// Cluster must not read from a cache.
	Cluster   client.Client
	Namespace string
}

const (
	// Hook has had the whole event already, and GitHub sends no larger one.
	largestEvent = 25 << 20
	sweepPeriod  = 10 * time.Minute
)

// AddTo has the manager serve webhooks at the address, and reconcile one pull request at a time, which bounds the memory.
func (p *Plugin) AddTo(mgr manager.Manager, address string, webhookSecret func() []byte) error {
	type queue = workqueue.TypedRateLimitingInterface[int]
	events := source.TypedFunc[int](func(ctx context.Context, pulls queue) error {
		go wait.UntilWithContext(ctx, func(ctx context.Context) { p.sweep(ctx, pulls.Add) }, sweepPeriod)
		return mgr.Add(&manager.Server{
			Name: "rehearsal", ShutdownTimeout: new(5 * time.Second),
			Server: &http.Server{Addr: address, Handler: p.Handler(webhookSecret, pulls.Add), ReadHeaderTimeout: time.Minute},
		})
	})
	ofRun := handler.TypedEnqueueRequestsFromMapFunc(func(_ context.Context, run client.Object) []int {
		if number, err := strconv.Atoi(run.GetLabels()[PullLabel]); err == nil {
			return []int{number}
		}
		return nil
	})
	return builder.TypedControllerManagedBy[int](mgr).Named("rehearsal").WatchesRawSource(events).Watches(&prowv1.ProwJob{}, ofRun).
		WithOptions(controller.TypedOptions[int]{RateLimiter: workqueue.NewTypedItemExponentialFailureRateLimiter[int](time.Second, sweepPeriod)}).Complete(p)
}

// sweep finds what happened while no webhook arrived.
func (p *Plugin) sweep(ctx context.Context, look func(number int)) {
	pulls, err := p.GitHub.GetPullRequests(p.Commits.Org, p.Commits.Repo)
	if err != nil {
		log.FromContext(ctx).Error(err, "listing the open pull requests")
	}
	for _, pull := range pulls {
		look(pull.Number)
	}
}

// Handler calls look for each signed event of a pull request to the workspace's repo.
func (p *Plugin) Handler(webhookSecret func() []byte, look func(number int)) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", func(http.ResponseWriter, *http.Request) {})
	externalplugins.ServeExternalPluginHelp(mux, logrus.NewEntry(logrus.StandardLogger()), help)
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		_, _, payload, isSigned, _ := github.ValidateWebhook(w, r, webhookSecret)
		var event struct {
			Repository  github.Repo
			Issue       github.Issue
			PullRequest github.PullRequest `json:"pull_request"`
		}
		if !isSigned || json.Unmarshal(payload, &event) != nil || !strings.EqualFold(event.Repository.FullName, p.Commits.Org+"/"+p.Commits.Repo) {
			return
		}
		if event.Issue.IsPullRequest() {
			look(event.Issue.Number)
		} else if event.PullRequest.Number != 0 {
			look(event.PullRequest.Number)
		}
	})
	return http.MaxBytesHandler(mux, largestEvent)
}

func help([]config.OrgRepo) (*pluginhelp.PluginHelp, error) {
	return &pluginhelp.PluginHelp{Description: "Runs the jobs that a pull request to the fleet changes, before it merges.", Commands: []pluginhelp.Command{{
		Usage: "/rehearse [JOB...] [ORG/REPO#NUMBER] | abort | skip", Examples: []string{"/rehearse", "/rehearse pull-widget-test example/widget#12"},
		Description: "Runs a few jobs that cover each kind of change, or those that are named.",
		WhoCanUse:   "Members of the org. A job that gains a secret or a privilege, and skip, take an approver of the job's folder.",
	}}}, nil
}
