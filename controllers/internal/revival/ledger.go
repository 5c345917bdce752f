package revival

import (
	"fmt"
	"maps"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	prowv1 "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/revivalpolicy"
)

// ledger holds the fleet's revivals of the last hour. It is filled from the ProwJobs' records, so a
// new leader starts with the same count.
type ledger struct {
	mu      sync.Mutex
	entries map[types.UID]entry
}

type entry struct {
	at   time.Time
	repo string
}

// repoOf names whose share of the hour a job takes from.
func repoOf(job *prowv1.ProwJob) string {
	switch spec := job.Spec; {
	case spec.Refs != nil:
		return spec.Refs.OrgRepoString()
	case len(spec.ExtraRefs) > 0:
		return spec.ExtraRefs[0].OrgRepoString()
	}
	return job.Spec.Job
}

func (l *ledger) note(revival v1alpha1.PodLoss, repo string) {
	if time.Since(revival.Time.Time) < time.Hour {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.prune()
		l.entries[revival.PodUID] = entry{revival.Time.Time, repo}
	}
}

// reserve takes one of the hour's revivals, or else says which limit has been reached.
func (l *ledger) reserve(revival v1alpha1.PodLoss, repo string, limits *revivalpolicy.Config) (reached string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.prune()
	ofRepo := 0
	for _, earlier := range l.entries {
		if earlier.repo == repo {
			ofRepo++
		}
	}
	switch _, taken := l.entries[revival.PodUID]; {
	case taken:
	case len(l.entries) >= limits.MaxPerHour:
		return fmt.Sprintf("the fleet has had its %d revivals for the hour (maxPerHour)", limits.MaxPerHour)
	case ofRepo >= limits.RepoLimit():
		return fmt.Sprintf("its repo has had its %d revivals for the hour (maxPerHourPerRepo)", limits.RepoLimit())
	}
	l.entries[revival.PodUID] = entry{revival.Time.Time, repo}
	return ""
}

func (l *ledger) release(revival v1alpha1.PodLoss) {
	l.mu.Lock()
	defer l.mu.Unlock()
	// Not an entry that the watch has noted meanwhile, which has whole seconds.
	if l.entries[revival.PodUID].at.Equal(revival.Time.Time) {
		delete(l.entries, revival.PodUID)
	}
}

func (l *ledger) prune() {
	if l.entries == nil {
		l.entries = map[types.UID]entry{}
	}
	oldest := time.Now().Add(-time.Hour)
	maps.DeleteFunc(l.entries, func(_ types.UID, e entry) bool { return e.at.Before(oldest) })
}
