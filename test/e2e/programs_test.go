package e2e

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
	prowgithub "sigs.k8s.io/prow/pkg/github"
	"sigs.k8s.io/prow/pkg/kube"

	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/cluster"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/labtest"
	"github.com/bowsprit-ci/bowsprit/test/internal/operator"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/github"
)

// call sends a request to a ready pod of one of Prow's programs, and returns the reply's body.
func call(t *testing.T, l *lab.Lab, program string, port int, method, path, body string, header http.Header) (string, error) {
	address, err := l.Cluster(lab.Service).Workloads.Address(prow, program, port)
	if err != nil {
		return "", err
	}
	return labtest.Send(t, method, "http://"+address+path, header, body)
}

func TestHookStartsAPostsubmit(t *testing.T) {
	l := exampleFleet(t)
	deliver(t, l, files{"jobs/example/website/post.cue": `package jobs
postsubmits: "post-website": {command: ["make"], skip_report: true}`})

	const event = `{"ref": "refs/heads/main", "after": "0123456789012345678901234567890123456789",
		"repository": {"name": "website", "full_name": "example/website", "owner": {"login": "example", "name": "example"}}}`
	header := http.Header{}
	header.Set("Content-Type", "application/json")
	header.Set("X-GitHub-Event", "push")
	header.Set("X-GitHub-Delivery", "1")
	header.Set("X-Hub-Signature-256", prowgithub.PayloadSignature([]byte(event), []byte(operator.WebhookSecret)))
	// Hook does not say when it has loaded the job, and ignores the push until then.
	labtest.Eventually(t, "hook to create a ProwJob", func() error {
		if _, err := call(t, l, "hook", 8888, http.MethodPost, "/hook", event, header); err != nil {
			return err
		}
		var jobs prowv1.ProwJobList
		err := l.Cluster(lab.Service).Client.List(t.Context(), &jobs, client.MatchingLabels{kube.ProwJobAnnotation: "post-website"})
		if err == nil && len(jobs.Items) == 0 {
			err = errors.New("there is none")
		}
		return err
	})
}

// allowed fails unless the cluster has let the user use the verb on the resource.
func allowed(c *lab.Cluster, want cluster.Request) error {
	requests, err := c.Requests()
	if err == nil && !slices.ContainsFunc(requests, func(r cluster.Request) bool {
		return r.User == want.User && r.Verb == want.Verb && r.Resource == want.Resource && !r.Denied
	}) {
		err = fmt.Errorf("%s has not allowed %s to %s %s", c.Name, want.User, want.Verb, want.Resource)
	}
	return err
}

func TestDeckShowsTheFleet(t *testing.T) {
	l := exampleFleet(t)
	labtest.DeckAddress(t, l)
	const name = "ci-widget-e2e-1-34-ipv4"
	job := awaitJob(t, l, name, prowv1.PendingState)
	view := "/view/s3/" + bucket + "/logs/" + name + "/" + job.Status.BuildID
	for want, path := range map[string]string{
		"Prow Status": "/", job.Name: "/prowjobs.js", "do-not-merge/hold": "/tide.js", "/lgtm": "/plugin-help.js",
		name + " #" + job.Status.BuildID: view, `data-lens-name="buildlog"`: view,
	} {
		labtest.Eventually(t, fmt.Sprintf("%q at %s", want, path), func() error {
			page, err := call(t, l, "deck", 8080, http.MethodGet, path, "", http.Header{})
			if err == nil && !strings.Contains(page, want) {
				err = fmt.Errorf("got %.500q", page)
			}
			return err
		})
	}
	// No kubelet serves the log, so the request gets only as far as being allowed.
	labtest.Eventually(t, "deck to ask for the pod's log", func() error {
		_, err := call(t, l, "deck", 8080, http.MethodGet, "/log?job="+name+"&id="+job.Status.BuildID, "", http.Header{})
		if refusal := allowed(l.Cluster(lab.Build), cluster.Request{User: "deck", Verb: "get", Resource: "pods/log"}); refusal != nil {
			return errors.Join(refusal, err)
		}
		return nil
	})
}

func TestTideSearchesGitHubAsTheApp(t *testing.T) {
	l := exampleFleet(t)
	labtest.Eventually(t, "a search", func() error {
		if requests := l.GitHub.Requests(); !slices.Contains(requests, github.Request{Method: "POST", Path: "/graphql", Status: http.StatusOK}) {
			return fmt.Errorf("GitHub got %v", requests)
		}
		return nil
	})
}

func TestStatusReconcilerKeepsItsState(t *testing.T) {
	l := exampleFleet(t)
	deliver(t, l, files{"jobs/example/website/state.cue": `package jobs
presubmits: "pull-website-state": {command: ["make"], optional: true}`})
	labtest.Eventually(t, "the job to be in the stored state", func() error {
		state, err := l.S3.Object(bucket, "prow-state/status-reconciler.yaml")
		if err == nil && !strings.Contains(string(state), "pull-website-state") {
			err = errors.New("it is not")
		}
		return err
	})
}
