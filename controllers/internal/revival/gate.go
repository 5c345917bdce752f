package revival

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/internal/revival/decide"
	"github.com/bowsprit-ci/bowsprit/controllers/internal/revival/observe"
)

// admit refuses Plank's attempt to end a job whose pod is lost. It refuses rather than rewrites, because
// after a rewrite a Plank worker waits two seconds for a state that never comes.
func (c *Controller) admit(ctx context.Context, request admission.Request) admission.Response {
	var job, updated prowv1.ProwJob
	err := errors.Join(json.Unmarshal(request.OldObject.Raw, &job), json.Unmarshal(request.Object.Raw, &updated))
	answer := decide.Answer{Decision: decide.FailedOpen, Err: err}
	if err == nil {
		answer = c.answer(ctx, &job, updated.Status, ptr.Deref(request.DryRun, false))
	}
	if answer.Hold != nil {
		c.holds.extend(job.Name, *answer.Hold, time.Now(), c.MaxHold)
	}
	gateDecisions.WithLabelValues(job.ClusterAlias(), string(answer.Decision)).Inc()
	switch {
	case answer.Decision == decide.Refused:
		return admission.Denied(answer.Message)
	case answer.Decision == decide.FailedOpen:
		log.FromContext(ctx).Error(answer.Err, "Letting Plank end the job unchecked")
	case answer.Hold != nil:
		c.reportExpiry(ctx, &job, answer.Hold.Pod)
	}
	return admission.Allowed("")
}

// oneCallAConnection keeps the API server from staying with a replica that has died.
func oneCallAConnection(gate http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Connection", "close")
		gate.ServeHTTP(w, r)
	})
}

// answer gathers what the decision depends on, and reads the pod afresh if that is asked for.
func (c *Controller) answer(ctx context.Context, job *prowv1.ProwJob, to prowv1.ProwJobStatus, dryRun bool) decide.Answer {
	update := decide.Update{
		To: to, DryRun: dryRun, HeldUntil: c.holds.deadline, MaxHold: c.MaxHold,
	}
	var watched []observe.Sighting
	cluster := c.cluster(job)
	if cluster != nil {
		update.Cluster = cluster.connection()
		watched = cluster.pods.Cached(job.Name)
	}
	update.Snapshot = c.snapshotOf(cluster, job, watched)
	answer := decide.Gate(update)
	if answer.Decision != decide.ReadFirst {
		return answer
	}

	ctx, cancel := context.WithTimeout(ctx, answer.Timeout)
	defer cancel()
	fresh, err := c.snapshot(ctx, cluster, job)
	update.Snapshot = fresh
	update.Cluster = cluster.connection() // This read may have begun an outage.
	return decide.GateAfterRead(update, err)
}
