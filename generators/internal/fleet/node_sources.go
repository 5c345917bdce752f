package fleet

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/instance"
	"github.com/bowsprit-ci/bowsprit/internal/names"
	"github.com/bowsprit-ci/bowsprit/internal/placement"
)

// NodeSource is a node group or a pool, as a pod sees it.
type NodeSource struct {
	Name, Arch string
	// Closed says why it can have no nodes, if it cannot.
	Closed string
	Taints []Taint
	// LongestJob is how long a node can last, or zero if there is no limit.
	LongestJob time.Duration
	// Kinds are the nodes that it can make, the roomiest first.
	Kinds iter.Seq[NodeKind]
	// MayHaveAny is true of a label that its nodes have, with a value that the CUE does not tell.
	MayHaveAny func(key string) bool
}

// NodeKind is what is known of a node before it exists.
type NodeKind struct {
	Labels map[string]string
	Room   corev1.ResourceList
}

// NodeSources lists the groups, and then the pools.
func (c *Cluster) NodeSources() (sources []NodeSource) {
	for _, name := range slices.Sorted(maps.Keys(c.NodeGroups)) {
		sources = append(sources, c.groupSource(name))
	}
	for _, name := range slices.Sorted(maps.Keys(c.NodePools)) {
		sources = append(sources, c.poolSource(name))
	}
	return sources
}

// SourceNoun is what a message calls one of NodeSources.
func (c *Cluster) SourceNoun() string {
	if len(c.NodePools) > 0 {
		return "node group or pool"
	}
	return "node group"
}

func (c *Cluster) groupSource(name string) NodeSource {
	group := c.NodeGroups[name]
	source := NodeSource{Name: name, Arch: instance.Arch(group.InstanceType), Taints: group.Taints, MayHaveAny: isPlaceLabel}
	if group.Max == 0 {
		source.Closed = "has a max of 0"
	}
	source.Kinds = func(yield func(NodeKind) bool) {
		labels := c.nodeLabels(source.Arch, group.InstanceType)
		if group.Managed {
			labels[names.ManagedGroupLabel] = name
		}
		maps.Copy(labels, group.CapacityLabels())
		maps.Copy(labels, group.Labels)
		yield(NodeKind{labels, group.Allocatable.List()})
	}
	return source
}

func (c *Cluster) poolSource(name string) NodeSource {
	pool, k := c.NodePools[name], c.Karpenter
	source := NodeSource{Name: name, Arch: pool.Arch, Taints: pool.Taints}
	if len(pool.Machines) == 0 {
		source.Closed = "has limits that allow no node"
	}
	source.MayHaveAny = func(key string) bool {
		switch key {
		case corev1.LabelTopologyZone:
			return len(pool.Zones) == 0
		case "topology.k8s.aws/zone-id":
			return true
		}
		describesInstance := strings.HasPrefix(key, k.ProviderGroup()+"/instance-") && key != k.FamilyLabel()
		return describesInstance || key == k.ProviderGroup()+"/"+strings.ToLower(k.NodeClass(name).Kind)
	}
	source.LongestJob = pool.longestJob(k)
	zones := pool.Zones
	if len(zones) == 0 {
		zones = []string{""}
	}
	source.Kinds = func(yield func(NodeKind) bool) {
		for _, machine := range pool.Machines {
			for _, capacity := range pool.Capacity {
				for _, zone := range zones {
					labels := c.nodeLabels(pool.Arch, machine.Type)
					labels[names.PoolLabel], labels[placement.PoolLabel], labels[k.FamilyLabel()], labels[corev1.LabelTopologyZone] = name, capacity, machine.Family, zone
					if k.Mode == KarpenterAuto {
						labels["eks.amazonaws.com/compute-type"] = "auto"
					}
					maps.Copy(labels, pool.Labels)
					if !yield(NodeKind{labels, machine.Room}) {
						return
					}
				}
			}
		}
	}
	return source
}

func (c *Cluster) nodeLabels(arch, instanceType string) map[string]string {
	return map[string]string{
		corev1.LabelOSStable: "linux", corev1.LabelArchStable: arch,
		corev1.LabelInstanceTypeStable: instanceType, corev1.LabelTopologyRegion: c.Region,
	}
}

// Zones and nodes' names are not in the CUE.
func isPlaceLabel(key string) bool {
	return key == corev1.LabelTopologyZone || key == corev1.LabelHostname
}
