package terraform

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/instance"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/aws"
)

// Group is a managed node group, or else an Auto Scaling group.
type Group struct {
	Cluster string `json:"cluster"`
	Name    string `json:"name"`
	// FullName is for its launch template, and for a group that is not managed.
	FullName      string   `json:"fullName"`
	Managed       bool     `json:"managed"`
	Role          string   `json:"role"`
	InstanceTypes []string `json:"instanceTypes"`
	Arm           bool     `json:"arm"`
	Nvidia        bool     `json:"nvidia"`
	Spot          bool     `json:"spot"`
	Min           int32    `json:"min"`
	Max           int32    `json:"max"`
	DiskGiB       int64    `json:"diskGiB"`
	// OneZone keeps AWS from ending nodes to balance zones. Zone is empty for the first.
	OneZone bool   `json:"oneZone"`
	Zone    string `json:"zone"`
	// MetadataHops is 1 where a job's pod must not reach its node's role.
	MetadataHops int               `json:"metadataHops"`
	Labels       map[string]string `json:"labels"`
	Taints       []Taint           `json:"taints"`
	KubeletFlags []string          `json:"kubeletFlags"`
	Tags         map[string]string `json:"tags"`
}

// Taint is as EKS's API takes it.
type Taint struct {
	Key    string `json:"key"`
	Value  string `json:"value"`
	Effect string `json:"effect"`
}

var effects = map[corev1.TaintEffect]string{
	corev1.TaintEffectNoSchedule: "NO_SCHEDULE", corev1.TaintEffectPreferNoSchedule: "PREFER_NO_SCHEDULE", corev1.TaintEffectNoExecute: "NO_EXECUTE",
}

var nodePolicies = []string{"AmazonEKSWorkerNodePolicy", "AmazonEKS_CNI_Policy", "AmazonEC2ContainerRegistryPullOnly"}

func (d *Data) addNodes(cluster *fleet.Cluster) {
	if k := cluster.Karpenter; k != nil && k.NodeRole != "" && (len(cluster.NodePools) > 0 || cluster.InAutoMode() && cluster.EKS.Create) {
		d.addPoolRole(cluster, k)
	}
	if !cluster.AWS.Makes("nodeGroups") {
		return
	}
	for name, needs := range aws.Groups(cluster) {
		written := cluster.NodeGroups[name]
		group := Group{
			Cluster: cluster.Name, Name: name, FullName: cluster.NameInAWS(name), Managed: written.Managed,
			InstanceTypes: written.InstanceTypes, Arm: instance.Arch(written.InstanceType) == "arm64", Spot: written.Capacity == "spot",
			Nvidia: instance.HasNvidiaGPU(written.InstanceType),
			Min:    written.Min, Max: written.Max, DiskGiB: needs.DiskGiB, OneZone: written.Zone != "" || written.Managed && cluster.Autoscaled(), Zone: written.Zone,
			MetadataHops: 1, Labels: orEmpty(needs.Labels), Taints: []Taint{}, KubeletFlags: []string{}, Tags: needs.Tags,
		}
		if !cluster.Autoscaled() {
			group.MetadataHops, group.Tags = 2, map[string]string{}
		}
		for _, taint := range written.Taints {
			group.Taints = append(group.Taints, Taint{taint.Key, taint.Value, effects[taint.Effect]})
		}
		if written.Managed {
			// EKS makes the access entry of a managed group's role itself.
			group.Role = cluster.NameInAWS("managed-nodes")
			d.addServiceRole(cluster, group.Role, "ec2", nodePolicies...)
		} else {
			group.Role, group.KubeletFlags = cluster.NameInAWS(fleet.OwnNodes), kubeletFlags(needs)
			d.addOwnNodesRole(cluster)
		}
		d.Groups[cluster.Name+"/"+name] = group
	}
}

func kubeletFlags(group aws.Group) []string {
	flags := []string{}
	if len(group.Labels) > 0 {
		flags = append(flags, "--node-labels="+labels.Set(group.Labels).String())
	}
	var taints []string
	for _, taint := range group.Taints {
		taints = append(taints, taint.Key+"="+taint.Value+":"+string(taint.Effect))
	}
	if taints != nil {
		flags = append(flags, "--register-with-taints="+strings.Join(taints, ","))
	}
	return flags
}

func (d *Data) addOwnNodesRole(cluster *fleet.Cluster) {
	name := cluster.NameInAWS(fleet.OwnNodes)
	d.addServiceRole(cluster, name, "ec2", nodePolicies...)
	d.admit(cluster, cluster.RoleARN(name), Access{Type: "EC2_LINUX"})
}

func (d *Data) addPoolRole(cluster *fleet.Cluster, k *fleet.Karpenter) {
	isOurs := k.NodeRole == cluster.NameInAWS(k.NodePurpose())
	switch {
	case cluster.InAutoMode() && isOurs:
		d.addServiceRole(cluster, k.NodeRole, "ec2", "AmazonEKSWorkerNodeMinimalPolicy", "AmazonEC2ContainerRegistryPullOnly")
		// EKS admits the role that a cluster is made with.
		if !cluster.EKS.Create {
			d.admit(cluster, cluster.RoleARN(k.NodeRole), Access{Type: "EC2", Policy: "AmazonEKSAutoNodePolicy"})
		}
	case isOurs:
		d.addOwnNodesRole(cluster)
	case cluster.EKS.Create && !cluster.InAutoMode():
		d.admit(cluster, cluster.RoleARN(k.NodeRole), Access{Type: "EC2_LINUX"})
	}
}
