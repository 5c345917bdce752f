// Package aws renders IAM policies, tags and rules. Package terraform puts them in the module.
package aws

import (
	"path"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/encode"
)

// Files returns what a cluster needs in AWS, by what runs on it.
func Files(model *fleet.Fleet, cluster *fleet.Cluster) []encode.File {
	var files []encode.File
	if cluster.RunsAutoscaler() {
		files = append(files, policyFile(filePath(cluster, "cluster-autoscaler-policy.json"), AutoscalerRights(cluster)), nodeGroupTags(cluster))
	}
	if cluster.Autoscaled() {
		files = append(files, noticeRule(cluster))
	}
	if rights := RemovalRights(cluster); rights != nil {
		files = append(files, policyFile(filePath(cluster, "removal-policy.json"), rights))
	}
	if model.Installation != nil && cluster.Autoscaled() {
		files = append(files, policyFile(filePath(cluster, "job-policy.json"), BucketRights(cluster, model.Installation, WritesLogs)))
	}
	if model.Installation != nil && cluster.RunsProw() {
		files = append(files, policyFile(filePath(cluster, "prow-policy.json"), prowRights(cluster, model.Installation)))
	}
	return files
}

func filePath(cluster *fleet.Cluster, name string) string {
	return path.Join("aws", cluster.Name, name)
}
