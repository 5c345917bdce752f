// Package aws renders IAM policies, tags and rules. The operator applies them; Argo CD does not read them.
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
		files = append(files, autoscalerPolicy(cluster), nodeGroupTags(cluster))
	}
	if cluster.Autoscaled() {
		files = append(files, noticeRule(cluster))
		files = append(files, removalPolicy(cluster)...)
	}
	if model.Installation != nil && cluster.Autoscaled() {
		files = append(files, jobPolicy(cluster, model.Installation))
	}
	if model.Installation != nil && cluster.RunsProw() {
		files = append(files, prowPolicy(cluster, model.Installation))
	}
	return files
}

func filePath(cluster *fleet.Cluster, name string) string {
	return path.Join("aws", cluster.Name, name)
}
