package operator

import (
	"slices"

	"github.com/bowsprit-ci/bowsprit/internal/names"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
	"github.com/bowsprit-ci/bowsprit/test/internal/lab/workload"
)

// RevivalReplicas returns the containers of both of the controller's Deployments.
func RevivalReplicas(l *lab.Lab) []workload.Container {
	workloads := l.Cluster(lab.Service).Workloads
	return slices.Concat(workloads.Deployment(ProwNamespace, names.Revival), workloads.Deployment(ProwNamespace, names.RevivalSecond))
}
