package revival

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/revivalpolicy"
)

// storms holds the spot nodes that jobs have lost. It is filled from the ProwJobs' records, so every replica,
// and every new one, knows of the same storm.
type storms struct {
	mu sync.Mutex
	// lost is by cluster, and then by node.
	lost map[string]map[string]spotLoss
	// announced has the clusters whose present storm this replica has told of.
	announced map[string]bool
}

// spotLoss is the first job that a node took with it.
type spotLoss struct {
	v1alpha1.PodLoss
	job *prowv1.ProwJob
}

// storm is a cluster's latest. It is zero if there has been none.
type storm struct {
	until time.Time
	// last is the loss that set that time.
	last spotLoss
}

func (s *storms) note(job *prowv1.ProwJob) {
	record, cluster := v1alpha1.RevivalsOf(job), job.ClusterAlias()
	losses := record.Revivals
	if record.Final != nil {
		losses = append(losses, *record.Final)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, loss := range losses {
		first, known := s.lost[cluster][loss.Node]
		isNews := !known || loss.Time.Before(&first.Time)
		if !loss.Spot || !loss.Cause.IsReclaim() || !isNews {
			continue
		}
		if s.lost == nil {
			s.lost = map[string]map[string]spotLoss{}
		}
		if s.lost[cluster] == nil {
			s.lost[cluster] = map[string]spotLoss{}
		}
		s.lost[cluster][loss.Node] = spotLoss{loss, job}
	}
}

func (s *storms) of(cluster string, rate revivalpolicy.SpotStorm) (latest storm) {
	s.mu.Lock()
	defer s.mu.Unlock()
	oldest := time.Now().Add(-rate.Within.Duration - rate.Pause.Duration)
	maps.DeleteFunc(s.lost[cluster], func(_ string, loss spotLoss) bool { return loss.Time.Time.Before(oldest) })
	losses := slices.SortedFunc(maps.Values(s.lost[cluster]), func(a, b spotLoss) int { return a.Time.Compare(b.Time.Time) })
	for i, loss := range losses {
		if first := i + 1 - rate.Nodes; rate.Nodes > 0 && first >= 0 && loss.Time.Sub(losses[first].Time.Time) <= rate.Within.Duration {
			latest = storm{loss.Time.Add(rate.Pause.Duration), loss}
		}
	}
	return latest
}

// reportStorms keeps the metric true, and has the leader put an Event on the job whose loss began a storm.
func (c *Controller) reportStorms(ctx context.Context) {
	announced := map[string]bool{}
	for name, cluster := range c.Policy().Clusters {
		rate := cluster.SpotStorm
		storm := c.storms.of(name, rate)
		if !time.Now().Before(storm.until) {
			spotPaused.WithLabelValues(name).Set(0)
			continue
		}
		spotPaused.WithLabelValues(name).Set(1)
		announced[name] = c.leading.Load()
		if announced[name] && !c.storms.announced[name] {
			_ = c.emit(ctx, storm.last.job, storm.last.PodUID, corev1.EventTypeWarning, "SpotStorm", fmt.Sprintf(
				"%s has lost %d spot nodes within %s. New spot-first jobs run on demand until %s, or longer if this goes on.",
				name, rate.Nodes, rate.Within.Duration, storm.until.UTC().Format(time.RFC3339)))
		}
	}
	c.storms.announced = announced
}
