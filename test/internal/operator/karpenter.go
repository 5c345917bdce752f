package operator

import (
	"context"
	_ "embed"
	"errors"

	corev1 "k8s.io/api/core/v1"

	"github.com/bowsprit-ci/bowsprit/test/internal/lab"
	"github.com/bowsprit-ci/bowsprit/test/internal/standin/asg"
)

//go:embed _karpenter/clusters/eks-prow-build-cluster.cue
var clusterWithPools []byte

// KarpenterClusters gives the build cluster only the group that Karpenter and our controller run on.
func KarpenterClusters() []lab.ClusterOptions {
	return []lab.ClusterOptions{{Name: lab.Service}, {Name: lab.Build, Groups: []asg.Group{{
		Name: "system", Min: 1, Max: 2, Labels: map[string]string{"example.com/capacity": "system"},
		Taints: []corev1.Taint{{Key: "CriticalAddonsOnly", Effect: corev1.TaintEffectNoSchedule}},
	}}}}
}

// InstallWithKarpenter is InstallExample for a lab with KarpenterClusters. Jobs run in pools.
func InstallWithKarpenter(ctx context.Context, l *lab.Lab) error {
	if err := errors.Join(CopyExample(l.Repo.Dir), l.Repo.Write("clusters/"+lab.Build+".cue", clusterWithPools), l.Cluster(lab.Build).AddKarpenterProvider(ctx)); err != nil {
		return err
	}
	return Install(ctx, l, nil)
}
