package fleet

import (
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/instance"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// NodeGroup is an Auto Scaling group.
type NodeGroup struct {
	// InstanceType is the first of InstanceTypes, whichever of the two was written.
	InstanceType  string            `json:"instanceType"`
	InstanceTypes []string          `json:"instanceTypes"`
	Managed       bool              `json:"managed"`
	Disk          resource.Quantity `json:"disk"`
	Allocatable   Allocatable       `json:"allocatable"`
	Zone          string            `json:"zone"`
	Min           int32             `json:"min"`
	Max           int32             `json:"max"`
	Capacity      string            `json:"capacity"`
	Labels        map[string]string `json:"labels"`
	Taints        []Taint           `json:"taints"`
}

// Allocatable is what one node has for jobs.
type Allocatable struct {
	CPU    resource.Quantity `json:"cpu,omitzero"`
	Memory resource.Quantity `json:"memory,omitzero"`
	Disk   resource.Quantity `json:"disk,omitzero"`
}

// List is by the names that a Node has for them.
func (a Allocatable) List() corev1.ResourceList {
	return corev1.ResourceList{corev1.ResourceCPU: a.CPU, corev1.ResourceMemory: a.Memory, corev1.ResourceEphemeralStorage: a.Disk}
}

// Taint is a taint on every node of a group or pool.
type Taint struct {
	Key    string             `json:"key"`
	Value  string             `json:"value,omitempty"`
	Effect corev1.TaintEffect `json:"effect"`
}

// defaultDiskGiB is what EKS gives a managed group.
const defaultDiskGiB = 20

func (g *NodeGroup) types() []string {
	if g.InstanceType != "" && g.InstanceTypes == nil {
		return []string{g.InstanceType}
	}
	return g.InstanceTypes
}

func checkNodeGroup(n *tree.Node) error {
	var group NodeGroup
	if err := n.Decode(&group); err != nil {
		return err
	}
	if group.Min < 0 || group.Min > group.Max {
		return fmt.Errorf("min is %d and max is %d; min must be from 0 to max", group.Min, group.Max)
	}
	for i, taint := range group.Taints {
		if slices.ContainsFunc(group.Taints[:i], func(t Taint) bool { return t.Key == taint.Key }) {
			return fmt.Errorf("two taints have the key %q, and the autoscaler's tags can state only one", taint.Key)
		}
	}
	if !group.Disk.IsZero() && group.Allocatable.Disk.Cmp(group.Disk) > 0 {
		return fmt.Errorf("allocatable.disk is %s, which is more than the whole disk of %s", &group.Allocatable.Disk, &group.Disk)
	}
	return group.checkTypes()
}

func (g *NodeGroup) checkTypes() error {
	types := g.types()
	switch {
	case len(types) == 0:
		return errors.New(`instanceType is missing; set it to an instance type such as "r5ad.4xlarge", or list several in instanceTypes`)
	case g.InstanceType != "" && g.InstanceTypes != nil:
		return errors.New("it has both instanceType and instanceTypes; keep one")
	}
	needsSize := g.Allocatable.CPU.IsZero() || g.Allocatable.Memory.IsZero()
	for i, name := range types {
		_, known := instance.Find(name)
		switch {
		case slices.Contains(types[:i], name):
			return fmt.Errorf("instanceTypes has %s twice", name)
		case instance.Arch(name) != instance.Arch(types[0]):
			return fmt.Errorf("%s is %s and %s is %s; give each architecture its own group", types[0], instance.Arch(types[0]), name, instance.Arch(name))
		case needsSize && !known:
			nearest, _ := diag.Nearest(name, instance.Names())
			return fmt.Errorf("this release does not know the size of %s; the nearest is %q. For a newer type, write allocatable's cpu and memory", name, nearest)
		}
	}
	return nil
}

// sizeGroups works out what was not written of each group's size. It reports whether all have room for pods.
func sizeGroups(cluster *Cluster, n *tree.Node, report diag.Reporter) bool {
	if len(cluster.NodeGroups)+len(cluster.NodePools) == 0 {
		cluster.DaemonSetRequests = nil // Or diff would list a default that sizes nothing.
	}
	allHaveRoom := true
	for _, written := range n.Get("nodeGroups").Each() {
		group := cluster.NodeGroups[written.Key]
		group.InstanceTypes = group.types()
		group.InstanceType = group.InstanceTypes[0]
		group.deriveSize(cluster.DaemonSetRequests)
		cluster.NodeGroups[written.Key] = group
		if room := group.Allocatable; room.CPU.Sign() <= 0 || room.Memory.Sign() <= 0 || room.Disk.Sign() <= 0 {
			report.Errorf(written.Pos, "nodeGroups."+written.Key, "the kubelet and daemonSetRequests leave %s of cpu, %s of memory and %s of disk; choose larger nodes",
				&room.CPU, &room.Memory, &room.Disk)
			allHaveRoom = false
		}
	}
	return allHaveRoom
}

// DiskGiB is the size of each node's volume, as AWS takes it.
func (g *NodeGroup) DiskGiB() int64 { return volumeGiB(g.Disk, g.Allocatable.Disk, defaultDiskGiB) }

func volumeGiB(disk, allocatable resource.Quantity, fallback int64) int64 {
	const gibibyte = 1 << 30
	switch {
	case !disk.IsZero():
		return (disk.Value() + gibibyte - 1) / gibibyte
	case !allocatable.IsZero():
		return instance.VolumeFor(allocatable)
	}
	return fallback
}

func (g *NodeGroup) deriveSize(daemonSetRequests corev1.ResourceList) {
	g.Disk = *resource.NewQuantity(g.DiskGiB()<<30, resource.BinarySI) // Before allocatable.disk is derived from it.
	var cpus, memories []resource.Quantity
	for _, name := range g.InstanceTypes {
		if t, known := instance.Find(name); known {
			cpus = append(cpus, t.CPU())
			memories = append(memories, t.Memory(g.Managed))
		}
	}
	// A job must fit whichever type AWS picks.
	derive := func(amount *resource.Quantity, name corev1.ResourceName, ofEachType ...resource.Quantity) {
		if amount.IsZero() {
			*amount = slices.MinFunc(ofEachType, func(a, b resource.Quantity) int { return a.Cmp(b) })
			amount.Sub(daemonSetRequests[name])
		}
	}
	derive(&g.Allocatable.CPU, corev1.ResourceCPU, cpus...)
	derive(&g.Allocatable.Memory, corev1.ResourceMemory, memories...)
	derive(&g.Allocatable.Disk, corev1.ResourceEphemeralStorage, instance.Disk(g.DiskGiB()))
}
