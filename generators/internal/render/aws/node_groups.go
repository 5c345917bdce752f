package aws

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet"
	"github.com/bowsprit-ci/bowsprit/generators/internal/render/encode"
	"github.com/bowsprit-ci/bowsprit/internal/names"
)

// Group is what an Auto Scaling group needs.
type Group struct {
	InstanceType  string            `json:"instanceType"`
	InstanceTypes []string          `json:"instanceTypes,omitempty"`
	Capacity      string            `json:"capacity"`
	Min           int32             `json:"min"`
	Max           int32             `json:"max"`
	DiskGiB       int64             `json:"diskGiB"`
	Labels        map[string]string `json:"labels,omitempty"`
	Taints        []fleet.Taint     `json:"taints,omitempty"`
	Tags          map[string]string `json:"tags"`
}

func nodeGroupTags(cluster *fleet.Cluster) encode.File {
	return encode.YAML(filePath(cluster, "node-groups.yaml"), encode.Header(cluster.Pos.File), encode.FromGo(Groups(cluster)))
}

// Groups gives each one's labels, taints and disk twice: as settings of the group, and as tags, which
// only tell the autoscaler what to expect of a first node.
func Groups(cluster *fleet.Cluster) map[string]Group {
	groups := map[string]Group{}
	for name, group := range cluster.NodeGroups {
		tags := map[string]string{
			names.AutoscalerEnabledTag:        "true",
			names.GroupTag:                    name,
			names.ClusterTag(cluster.EKSName): names.OwnedTagValue,
			names.TemplateDiskTag:             group.Allocatable.Disk.String(),
		}
		if cluster.UsesCapacity {
			describeCapacity(cluster, &group, tags)
		}
		for key, value := range group.Labels {
			tags[names.TemplateLabelTag+key] = value
		}
		for _, taint := range group.Taints {
			tags[names.TemplateTaintTag+taint.Key] = taint.Value + ":" + string(taint.Effect)
		}
		listed := Group{
			InstanceType: group.InstanceType, Capacity: group.Capacity, Min: group.Min, Max: group.Max,
			DiskGiB: group.DiskGiB(), Labels: group.Labels, Taints: group.Taints, Tags: tags,
		}
		if len(group.InstanceTypes) > 1 {
			listed.InstanceTypes = group.InstanceTypes
		}
		groups[name] = listed
	}
	return groups
}

// describeCapacity lets the autoscaler tell an empty spot group from another. Without the sizes, it would compare an
// empty group's nominal memory with the smaller real memory of a live node.
func describeCapacity(cluster *fleet.Cluster, group *fleet.NodeGroup, tags map[string]string) {
	for key, value := range group.CapacityLabels() {
		tags[names.TemplateLabelTag+key] = value
	}
	if !group.Managed {
		group.Labels = labels.Merge(group.Labels, group.CapacityLabels())
	}
	for name, amount := range (corev1.ResourceList{corev1.ResourceCPU: group.Allocatable.CPU, corev1.ResourceMemory: group.Allocatable.Memory}) {
		amount.Add(cluster.DaemonSetRequests[name]) // The autoscaler takes these off itself.
		tags[names.TemplateResourceTag+string(name)] = amount.String()
	}
}
