package karpenter

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/encode"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/k8s"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
	"github.com/bowsprit-ci/bowsprit/internal/placement"
)

// pools returns each NodePool, after its node class if that is ours.
func pools(cluster *fleet.Cluster) (documents []*tree.Node) {
	k := cluster.Karpenter
	for _, name := range slices.Sorted(maps.Keys(cluster.NodePools)) {
		pool := cluster.NodePools[name]
		meta := metav1.ObjectMeta{Name: name, Annotations: keptAnnotations(k)}
		class := k.NodeClass(name)
		if pool.NodeClassRef != nil {
			class = *pool.NodeClassRef
		} else {
			kind := metav1.TypeMeta{APIVersion: class.Group + "/v1", Kind: class.Kind}
			documents = append(documents, encode.FromGo(k8s.Custom[classSpec]{TypeMeta: kind, ObjectMeta: meta, Spec: nodeClass(k, pool)}))
		}
		documents = append(documents, encode.FromGo(k8s.Custom[poolSpec]{TypeMeta: metav1.TypeMeta{APIVersion: "karpenter.sh/v1", Kind: "NodePool"}, ObjectMeta: meta, Spec: poolSpec{
			Weight: pool.Weight, Limits: pool.Limits,
			// Any other policy would move running pods to save money.
			Disruption: disruption{ConsolidationPolicy: "WhenEmpty", ConsolidateAfter: pool.ConsolidateAfter, Budgets: budgets(cluster.Drain, name)},
			Template: nodeTemplate{metav1.ObjectMeta{Labels: pool.Labels}, nodeSpec{
				NodeClassRef: class, Requirements: requirements(k, pool), Taints: pool.Taints, StartupTaints: pool.StartupTaints,
				ExpireAfter: pool.ExpireAfter, TerminationGracePeriod: pool.TerminationGracePeriod,
			}},
		}}))
	}
	return documents
}

// keptAnnotations keep Argo CD from deleting a pool, which would end all of its nodes.
func keptAnnotations(k *fleet.Karpenter) map[string]string {
	annotations := maps.Clone(k8s.NeverPruned)
	if k.Mode == fleet.KarpenterOwn {
		annotations[k8s.SyncOptionsAnnotation] += "," + k8s.MayLackItsCRD[k8s.SyncOptionsAnnotation]
	}
	return annotations
}

func budgets(drain fleet.Drain, pool string) []disruptionBudget {
	drifted := "10%" // Karpenter's default.
	if policy := drain.Config.NodePools[pool]; policy.Enabled && policy.Renew && drain.Controller.Replicas > 0 {
		// The removal controller replaces drifted nodes, and Karpenter must not race it.
		drifted = "0"
	}
	return []disruptionBudget{
		// Ending an empty node harms no job, so all may go at once.
		{Nodes: "100%", Reasons: []string{"Empty"}},
		{Nodes: drifted, Reasons: []string{"Drifted"}},
	}
}

func requirements(k *fleet.Karpenter, pool fleet.NodePool) (all []corev1.NodeSelectorRequirement) {
	oneOf := func(key string, values ...string) {
		if len(values) > 0 {
			all = append(all, corev1.NodeSelectorRequirement{Key: key, Operator: corev1.NodeSelectorOpIn, Values: values})
		}
	}
	oneOf(corev1.LabelOSStable, "linux")
	oneOf(corev1.LabelArchStable, pool.Arch)
	oneOf(corev1.LabelTopologyZone, pool.Zones...)
	oneOf(placement.PoolLabel, pool.Capacity...)
	oneOf(corev1.LabelInstanceTypeStable, pool.InstanceTypes...)
	oneOf(k.FamilyLabel(), pool.InstanceFamilies...)
	if pool.LocalNVMe {
		all = append(all, corev1.NodeSelectorRequirement{Key: k.ProviderGroup() + "/instance-local-nvme", Operator: corev1.NodeSelectorOpGt, Values: []string{"0"}})
	}
	return all
}

func nodeClass(k *fleet.Karpenter, pool fleet.NodePool) classSpec {
	spec := classSpec{Role: k.NodeRole, Subnets: terms(k.Subnets), SecurityGroups: terms(k.SecurityGroups)}
	disk := fmt.Sprintf("%dGi", pool.Disk.Value()>>30)
	if k.Mode == fleet.KarpenterAuto {
		spec.EphemeralStorage = &ephemeralStorage{Size: disk}
		return spec
	}
	spec.AMIs, spec.UserData = []selectorTerm{{Alias: pool.AMI}}, pool.UserData
	spec.Devices = []blockDevice{device("/dev/xvda", disk)}
	if pool.IsBottlerocket() {
		// Its system has a volume to itself, of the size that Karpenter would give it.
		spec.Devices = []blockDevice{device("/dev/xvda", "6Gi"), device("/dev/xvdb", disk)}
	}
	if pool.LocalNVMe {
		spec.InstanceStorePolicy = "RAID0"
	}
	return spec
}

func device(name, size string) blockDevice {
	return blockDevice{Name: name, EBS: volume{Size: size, Type: "gp3", Encrypted: true}}
}

func terms(selection fleet.Selection) (all []selectorTerm) {
	if len(selection.Tags) > 0 {
		all = append(all, selectorTerm{Tags: selection.Tags})
	}
	for _, id := range selection.IDs {
		all = append(all, selectorTerm{ID: id})
	}
	return all
}
