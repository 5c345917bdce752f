// Package karpenter renders a build cluster's node pools, and the Karpenter that makes their nodes.
package karpenter

import (
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/prow/pkg/kube"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/encode"
)

// JobBudget names the disruption budget that keeps Karpenter from evicting jobs.
const JobBudget = "bowsprit-jobs"

// Files returns the manifests of a cluster that uses Karpenter. Apart from the CRDs, all are in Argo CD's
// wave 0 with the controllers: an earlier wave that waited for a pod could be waiting for a pool's node.
func Files(model *fleet.Fleet, cluster *fleet.Cluster) []encode.File {
	header := encode.Header(cluster.Pos.File)
	var files []encode.File
	add := func(name string, contents func() ([]byte, error)) {
		files = append(files, encode.File{Path: encode.ClusterPath(cluster, name), Encode: contents})
	}
	if cluster.Karpenter.Mode == fleet.KarpenterRendered {
		add("karpenter-crds.yaml", func() ([]byte, error) { return crdFile(header), nil })
		add("karpenter.yaml", func() ([]byte, error) { return encode.Manifests(header, program(cluster)...) })
	}
	if len(cluster.NodePools) > 0 {
		add("node-pools.yaml", func() ([]byte, error) { return encode.Documents(header, pools(cluster)...) })
	}
	if cluster.Karpenter.ProtectJobs {
		// A budget protects every job, and changes none.
		jobs := budget(metav1.ObjectMeta{Name: JobBudget, Namespace: model.PodNamespace()}, map[string]string{kube.CreatedByProw: "true"}, 0)
		add("job-budget.yaml", func() ([]byte, error) { return encode.Manifests(header, jobs) })
	}
	return files
}

func budget(meta metav1.ObjectMeta, podLabels map[string]string, maxUnavailable int32) *policyv1.PodDisruptionBudget {
	return &policyv1.PodDisruptionBudget{
		TypeMeta: metav1.TypeMeta{APIVersion: "policy/v1", Kind: "PodDisruptionBudget"}, ObjectMeta: meta,
		Spec: policyv1.PodDisruptionBudgetSpec{
			MaxUnavailable: new(intstr.FromInt32(maxUnavailable)), Selector: &metav1.LabelSelector{MatchLabels: podLabels},
		},
	}
}
