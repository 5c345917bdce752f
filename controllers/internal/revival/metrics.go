package revival

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/controllers/internal/revival/decide"
)

func counter(name, help string, labels ...string) *prometheus.CounterVec {
	return promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, append([]string{"cluster"}, labels...))
}

var (
	revivals      = counter("bowsprit_revivals_total", "Jobs given a new pod.", "cause")
	secondsLost   = counter("bowsprit_revival_lost_seconds_total", "How long lost pods had run.", "cause")
	exhausted     = counter("bowsprit_revival_budgets_exhausted_total", "Jobs that ended in error with no revival left.", "cause")
	ended         = counter("bowsprit_revival_jobs_ended_total", "Jobs that the controller completed.", "reason")
	observed      = counter("bowsprit_revival_observed_total", "What observe-only mode would have done.", "cause", "action")
	missed        = counter("bowsprit_revival_missed_total", "Jobs that Plank ended although they were due a revival.", "cause")
	gateDecisions = counter("bowsprit_revival_gate_decisions_total", "Answers to attempts to end a job in failure or error.", "decision")
	holdsExpired  = counter("bowsprit_revival_holds_expired_total", "Jobs handed back to Plank because their revival took too long.")
	diverted      = counter("bowsprit_revival_diverted_total", "New spot-first jobs sent to on-demand nodes during a storm.")

	clusterUp = promauto.With(metrics.Registry).NewGaugeVec(prometheus.GaugeOpts{
		Name: "bowsprit_revival_cluster_up", Help: "Whether the last attempt to watch the cluster's pods worked.",
	}, []string{"cluster"})
	spotPaused = promauto.With(metrics.Registry).NewGaugeVec(prometheus.GaugeOpts{
		Name: "bowsprit_revival_spot_paused", Help: "Whether new spot-first jobs go to on-demand nodes, after a storm of losses.",
	}, []string{"cluster"})
	nodesReadable = promauto.With(metrics.Registry).NewGaugeVec(prometheus.GaugeOpts{
		Name: "bowsprit_revival_nodes_readable", Help: "Whether the controller has the right to read the cluster's Nodes.",
	}, []string{"cluster"})
)

// startCounters exports zeros, without which Prometheus's increase() misses the first event.
func startCounters(cluster string) {
	for _, cause := range []v1alpha1.Cause{
		v1alpha1.CauseNodeLost, v1alpha1.CauseNodePressure, v1alpha1.CauseVanished, v1alpha1.CauseDrained, v1alpha1.CausePreempted, v1alpha1.CauseRefused,
		v1alpha1.CauseOutOfMemory, v1alpha1.CauseUnscheduled,
	} {
		for _, byCause := range []*prometheus.CounterVec{revivals, secondsLost, exhausted, missed} {
			byCause.WithLabelValues(cluster, string(cause))
		}
	}
	gateDecisions.WithLabelValues(cluster, string(decide.FailedOpen))
	holdsExpired.WithLabelValues(cluster)
	diverted.WithLabelValues(cluster)
}
