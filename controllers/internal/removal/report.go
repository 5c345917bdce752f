package removal

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/controllers/internal/removal/decide"
)

var (
	factory = promauto.With(metrics.Registry)

	unfinished = factory.NewGaugeVec(prometheus.GaugeOpts{
		Name: "bowsprit_removals", Help: "Unfinished removals, by what they wait for.",
	}, []string{"group", "phase", "reason"})
	finished = factory.NewCounterVec(prometheus.CounterOpts{
		Name: "bowsprit_removals_finished_total", Help: "Removals that reached an outcome.",
	}, []string{"group", "source", "phase", "reason"})
	stageSeconds = factory.NewHistogramVec(prometheus.HistogramOpts{
		Name: "bowsprit_removal_stage_seconds", Help: "How long a removal waited for each condition.", Buckets: prometheus.ExponentialBuckets(1, 4, 9),
	}, []string{"condition"})
	podActions = factory.NewCounterVec(prometheus.CounterOpts{
		Name: "bowsprit_removal_pod_actions_total", Help: "Pods evicted, forced out or marked for a restart, evictions that were blocked, and marks that were forbidden.",
	}, []string{"action"})
	awsCalls = factory.NewCounterVec(prometheus.CounterOpts{
		Name: "bowsprit_removal_aws_calls_total", Help: "Calls to EC2 Auto Scaling.",
	}, []string{"action", "result"})
)

// warnings are the reasons for waiting that may need a person.
var warnings = []string{
	decide.ReasonGroupAtMaximum, decide.ReasonSurgeTimedOut, decide.ReasonEvictionBlocked,
	decide.ReasonAWSThrottled, decide.ReasonAWSError, decide.ReasonAPIError,
}

// An Event's note may have 1 KiB.
const longestNote = 1000

// report tells of a status that has been stored.
func (c *Controller) report(ctx context.Context, before v1alpha1.NodeRemovalStatus, removal *v1alpha1.NodeRemoval) {
	status := removal.Status
	for _, now := range status.Conditions {
		was := cmp.Or(meta.FindStatusCondition(before.Conditions, now.Type), &metav1.Condition{LastTransitionTime: now.LastTransitionTime})
		if now.Status == metav1.ConditionTrue && was.Status != metav1.ConditionTrue {
			stageSeconds.WithLabelValues(now.Type).Observe(now.LastTransitionTime.Sub(was.LastTransitionTime.Time).Seconds())
		}
		// The status has moved on by the time that these are stored.
		gaveUpWaiting := decide.Proceeding(now.Reason) || now.Reason == decide.ReasonDeadline
		untold := now.Reason != was.Reason && now.Reason != status.Reason
		if gaveUpWaiting && untold {
			c.emit(ctx, removal, corev1.EventTypeWarning, now.Reason, now.Message)
		}
	}
	if status.Phase == before.Phase && status.Reason == before.Reason {
		return
	}
	if status.Phase.Finished() {
		finished.WithLabelValues(status.NodeGroup, string(removal.Spec.Source), string(status.Phase), status.Reason).Inc()
	}
	kind := corev1.EventTypeNormal
	if status.Phase == v1alpha1.RemovalRefused || status.Phase == v1alpha1.RemovalFailed || slices.Contains(warnings, status.Reason) {
		kind = corev1.EventTypeWarning
	}
	c.emit(ctx, removal, kind, status.Reason, status.Message)
}

func (c *Controller) emit(ctx context.Context, removal *v1alpha1.NodeRemoval, kind, reason, message string) {
	log.FromContext(ctx).Info(message, "phase", removal.Status.Phase, "reason", reason)
	note := strings.ToValidUTF8(message[:min(len(message), longestNote)], "")
	c.events.Eventf(removal, nil, kind, reason, string(cmp.Or(removal.Status.Phase, v1alpha1.RemovalPending)), "%s", note)
}

func countRemovals(removals []*v1alpha1.NodeRemoval) {
	unfinished.Reset()
	for _, removal := range removals {
		if status := removal.Status; !status.Phase.Finished() {
			unfinished.WithLabelValues(status.NodeGroup, string(cmp.Or(status.Phase, v1alpha1.RemovalPending)), status.Reason).Inc()
		}
	}
}
