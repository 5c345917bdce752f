// Package monitoring renders alerts, a dashboard, and the objects by which the Prometheus operator finds the programs.
package monitoring

import (
	"slices"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/encode"
)

const folder = "monitoring"

// Files has a rule file for each controller, since each cluster may have a Prometheus of its own.
func Files(model *fleet.Fleet) (files []encode.File) {
	if model.Revival != nil {
		files = append(files, ruleFile("revival", revivalAlerts))
	}
	if slices.ContainsFunc(model.Clusters, (*fleet.Cluster).Autoscaled) {
		files = append(files, ruleFile("removal", removalAlerts))
	}
	if files != nil {
		files = append(files, dashboardFile(model))
	}
	if model.Installation != nil {
		files = append(files, ruleFile("prow", prowAlerts(model)))
	}
	return files
}
