package fleet

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/instance"
)

// Machine is one kind of node that a pool can make.
type Machine struct {
	// Type is empty for a family that this release does not know.
	Type, Family string
	// Room is what it has for jobs. It lacks the disk if that is not known.
	Room corev1.ResourceList
}

// knownTypes returns those that have this name, or are of this family.
func knownTypes(choice string) (types []string) {
	for _, name := range instance.Names() {
		if name == choice || instance.Family(name) == choice {
			types = append(types, name)
		}
	}
	return types
}

func hasNVMe(name string) bool {
	t, _ := instance.Find(name)
	return t.NVMeGiB() > 0
}

// findMachines returns an error if none of the pool's types leaves room for a pod.
func (p *NodePool) findMachines(cluster *Cluster) error {
	var all []Machine
	for _, name := range p.typeNames() {
		t, known := instance.Find(name)
		lacksNVMe := known && p.LocalNVMe && t.NVMeGiB() == 0
		if instance.Arch(name) != p.Arch || lacksNVMe || !p.Limits.allow(t) {
			continue
		}
		machine := Machine{Family: instance.Family(name), Room: p.roomOn(name, cluster)}
		if name != machine.Family {
			machine.Type = name
		}
		all = append(all, machine)
	}
	slices.SortStableFunc(all, func(a, b Machine) int {
		return cmp.Or(b.Room.Cpu().Cmp(*a.Room.Cpu()), b.Room.Memory().Cmp(*a.Room.Memory()))
	})
	p.Machines = slices.DeleteFunc(slices.Clone(all), func(m Machine) bool { return m.checkRoom() != nil })
	if len(p.Machines) == 0 && len(all) > 0 {
		return all[0].checkRoom()
	}
	return nil
}

func (m Machine) checkRoom() error {
	for _, name := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory, corev1.ResourceEphemeralStorage} {
		if left, known := m.Room[name]; known && left.Sign() <= 0 {
			return fmt.Errorf("the kubelet and daemonSetRequests leave %s of %s; choose larger nodes", &left, name)
		}
	}
	return nil
}

// typeNames lists the types that the pool names. A family that is not known stands for its own types.
func (p *NodePool) typeNames() []string {
	if p.InstanceTypes == nil && p.InstanceFamilies == nil {
		return instance.Names()
	}
	names := slices.Clone(p.InstanceTypes)
	for _, family := range p.InstanceFamilies {
		members := knownTypes(family)
		if members == nil {
			members = []string{family}
		}
		names = append(names, members...)
	}
	return names
}

// allow reports whether one node of the type is within the limits. An unknown type counts as the smallest.
func (l PoolLimits) allow(t instance.Type) bool {
	within := func(limit *resource.Quantity, amount int64) bool {
		return limit == nil || limit.CmpInt64(max(amount, 1)) >= 0
	}
	someNodes := l.Nodes == nil || *l.Nodes > 0
	return someNodes && within(l.CPU, t.Cores()) && within(l.Memory, t.MemoryBytes())
}

func (p *NodePool) roomOn(name string, cluster *Cluster) corev1.ResourceList {
	room, isAuto := corev1.ResourceList{}, cluster.Karpenter.Mode == KarpenterAuto
	t, known := instance.Find(name)
	if known {
		// Auto Mode caps a node's pods, as a managed group does.
		room[corev1.ResourceCPU], room[corev1.ResourceMemory] = t.CPU(), t.KarpenterMemory(isAuto)
	}
	diskGiB := p.Disk.Value() >> 30
	// Auto Mode uses the local disks unasked, if they are the larger.
	if p.LocalNVMe || isAuto && diskGiB > 0 && t.NVMeGiB() > diskGiB {
		diskGiB = t.NVMeGiB()
	}
	if diskGiB > 0 {
		room[corev1.ResourceEphemeralStorage] = instance.Disk(diskGiB)
	}
	for name, left := range room {
		left.Sub(cluster.DaemonSetRequests[name])
		room[name] = left
	}
	for name, amount := range p.Allocatable.List() {
		// What is written for a pool's large types cannot be meant for its small ones.
		exceedsCores := name == corev1.ResourceCPU && amount.CmpInt64(t.Cores()) > 0
		exceedsMemory := name == corev1.ResourceMemory && amount.CmpInt64(t.MemoryBytes()) > 0
		if isTooMuch := known && (exceedsCores || exceedsMemory); !amount.IsZero() && !isTooMuch {
			room[name] = amount
		}
	}
	return room
}
