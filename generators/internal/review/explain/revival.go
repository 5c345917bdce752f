package explain

import (
	"fmt"
	"strings"

	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
	"github.com/bowsprit-ci/bowsprit/internal/prowjob"
)

// revival describes the policy that the controller will work out for a run of the job.
func revival(fleet *fleet.Fleet, job prowjob.Job) [][2]string {
	if !fleet.Revives() {
		return [][2]string{{"revival", "off: the fleet has no revival controller"}}
	}
	p := fleet.RevivalPolicy(new(job.Run()))
	if p.Off != "" {
		return [][2]string{{"revival", "off: " + tree.Printable(p.Off)}}
	}
	mode := "on"
	if p.ObserveOnly {
		mode = "observeOnly: reported, and not done"
	}
	rows := [][2]string{{"revival", mode}}
	if p.ErrorOnTermination {
		rows = append(rows, [2]string{"revival errorOnTermination", "any loss ends it in " + string(prowapi.ErrorState)})
	} else {
		rows = append(rows,
			[2]string{"revival maxRevivals", fmt.Sprint(p.MaxRevivals)},
			[2]string{"revival budgets", fmt.Sprintf("drained %d, preempted %d, refused %d", p.Drained, p.Preempted, p.Refused)},
			[2]string{"revival maxPerHour", fmt.Sprintf("%d for the fleet, and %d for one repo", fleet.Revival.Config.MaxPerHour, fleet.Revival.Config.RepoLimit())})
	}
	if !p.RetryMemoryUpTo.IsZero() {
		rows = append(rows, [2]string{"revival retryMemoryUpTo", p.RetryMemoryUpTo.String()})
	}
	if p.ErrorOnEviction && !p.ErrorOnTermination {
		rows = append(rows, [2]string{"revival error_on_eviction", "an eviction ends it in " + string(prowapi.ErrorState)})
	}
	return append(rows, [2]string{"revival reasons", tree.Printable(strings.Join(p.Reasons, ", "))})
}
