package decide

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/bowsprit-ci/bowsprit/controllers/api/v1alpha1"
	"github.com/bowsprit-ci/bowsprit/internal/drainplan"
)

// ParseConfig reads the generated policy. It refuses a field that it does not know, which could be
// a safeguard from a later release.
func ParseConfig(data []byte) (*v1alpha1.DrainConfig, error) {
	var config v1alpha1.DrainConfig
	if err := yaml.UnmarshalStrict(data, &config); err != nil {
		return nil, err
	}
	if config.MaxConcurrent < 1 || len(config.NodeGroups)+len(config.NodePools) == 0 {
		return nil, errors.New("maxConcurrent, and nodeGroups or nodePools, are required")
	}
	for field, policies := range map[string]map[string]v1alpha1.DrainPolicy{"nodeGroups": config.NodeGroups, "nodePools": config.NodePools} {
		for name, policy := range policies {
			if err := checkPolicy(policy); err != nil {
				return nil, fmt.Errorf("%s.%s: %w", field, name, err)
			}
		}
	}
	return &config, nil
}

func checkPolicy(p v1alpha1.DrainPolicy) error {
	switch {
	case !slices.Contains([]v1alpha1.DeadlineAction{v1alpha1.DeadlineEvict, v1alpha1.DeadlineForce, v1alpha1.DeadlineStop}, p.AtDeadline):
		return fmt.Errorf("atDeadline is %q, not evict, force or stop", p.AtDeadline)
	case !slices.Contains([]v1alpha1.CapacityAction{v1alpha1.CapacityWait, v1alpha1.CapacityProceed, v1alpha1.CapacityStop}, p.WithoutCapacity):
		return fmt.Errorf("withoutCapacity is %q, not wait, proceed or stop", p.WithoutCapacity)
	case p.MaxConcurrent < 1 || p.SurgeTimeout.Duration <= 0 || p.JobTimeout.Duration < 0:
		return errors.New("maxConcurrent and surgeTimeout must be more than zero, and jobTimeout no less")
	}
	for _, window := range p.Windows {
		if _, err := drainplan.ParseCron(window.Cron); err != nil {
			return fmt.Errorf("windows: %w", err)
		}
	}
	return nil
}

// nextOpening returns now if there are no windows or one is open, and zero if none ever opens.
func nextOpening(windows []v1alpha1.DrainWindow, now time.Time) (next time.Time) {
	if len(windows) == 0 {
		return now
	}
	for _, window := range windows {
		schedule, err := drainplan.ParseCron(window.Cron)
		if err != nil {
			continue
		}
		switch opens := schedule.Next(now.UTC().Add(-window.Duration.Duration)); {
		case opens.IsZero():
		case !opens.After(now):
			return now
		case next.IsZero() || opens.Before(next):
			next = opens
		}
	}
	return next
}
