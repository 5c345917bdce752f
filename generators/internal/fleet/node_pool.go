package fleet

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/instance"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// NodePool is a Karpenter NodePool, and its node class.
type NodePool struct {
	InstanceTypes    []string          `json:"instanceTypes"`
	InstanceFamilies []string          `json:"instanceFamilies"`
	Arch             string            `json:"arch"`
	Capacity         []string          `json:"capacity"`
	Weight           int32             `json:"weight,omitempty"`
	Limits           PoolLimits        `json:"limits,omitzero"`
	Labels           map[string]string `json:"labels"`
	Taints           []Taint           `json:"taints"`
	StartupTaints    []Taint           `json:"startupTaints"`
	Zones            []string          `json:"zones"`
	LocalNVMe        bool              `json:"localNVMe"`
	// Disk is whole GiB. It is zero if the node class is not ours, and nothing says what it gives.
	Disk resource.Quantity `json:"disk,omitzero"`
	// Allocatable is as it was written. Machines has the rest.
	Allocatable Allocatable `json:"allocatable,omitzero"`
	AMI         string      `json:"ami"`
	UserData    string      `json:"userData"`
	// NodeClassRef is nil if we render the node class.
	NodeClassRef           *NodeClassRef `json:"nodeClassRef"`
	ExpireAfter            Period        `json:"expireAfter"`
	TerminationGracePeriod Period        `json:"terminationGracePeriod"`
	ConsolidateAfter       Period        `json:"consolidateAfter"`

	// Machines are the kinds of node that it can make within its limits, the roomiest first.
	Machines []Machine `json:"-"`
}

// PoolLimits are what a pool's nodes may add up to. Nil is no limit.
type PoolLimits struct {
	CPU    *resource.Quantity `json:"cpu,omitempty"`
	Memory *resource.Quantity `json:"memory,omitempty"`
	Nodes  *int32             `json:"nodes,omitempty"`
}

// NodeClassRef names a node class.
type NodeClassRef struct {
	Group string `json:"group"`
	Kind  string `json:"kind"`
	Name  string `json:"name"`
}

// Period is a length of time as Karpenter's CRDs take it.
type Period string

// Never is the Period that does not end.
const Never Period = "Never"

// Duration returns false for Never, and for a period that is not set.
func (p Period) Duration() (time.Duration, bool) {
	length, err := time.ParseDuration(string(p))
	return length, err == nil
}

// longestJob is how long a job can run on one of the pool's nodes. It is zero if Karpenter waits for any.
func (p *NodePool) longestJob(k *Karpenter) time.Duration {
	life, expires := p.ExpireAfter.Duration()
	grace, isBounded := p.gracePeriod(k).Duration()
	if !expires || !isBounded {
		return 0
	}
	return life + grace
}

func (p *NodePool) gracePeriod(k *Karpenter) Period {
	if k.Mode == KarpenterAuto {
		return cmp.Or(p.TerminationGracePeriod, autoModeGracePeriod)
	}
	return p.TerminationGracePeriod
}

// IsBottlerocket reports whether our node class gives its nodes that system.
func (p *NodePool) IsBottlerocket() bool { return strings.HasPrefix(p.AMI, "bottlerocket@") }

// NodeClass refers to the node class of the usual kind that has this name.
func (k *Karpenter) NodeClass(name string) NodeClassRef {
	if k.Mode == KarpenterAuto {
		return NodeClassRef{k.ProviderGroup(), "NodeClass", name}
	}
	return NodeClassRef{k.ProviderGroup(), "EC2NodeClass", name}
}

// What EKS Auto Mode gives a pool, and allows it.
const (
	autoModeDiskGiB     = 80
	autoModeGracePeriod = Period("24h")
	autoModeLongestLife = 21 * 24 * time.Hour
)

// resolvePools sets the defaults that depend on other fields, and sizes each pool. It returns false after an error.
func resolvePools(cluster *Cluster, n *tree.Node, report diag.Reporter) bool {
	sound := true
	for _, written := range n.Get("nodePools").Each() {
		pool := cluster.NodePools[written.Key]
		pool.setDefaults(cluster.Karpenter)
		at, err := pool.checkInCluster(cluster, written)
		if err == nil {
			at, err = written, pool.findMachines(cluster)
		}
		if err != nil {
			field := tree.Path{tree.Key("nodePools"), tree.Key(written.Key)}
			if at != written {
				field = append(field, tree.Key(at.Key))
			}
			report.Errorf(at.Pos, field.String(), "%v", err)
			sound = false
		}
		cluster.NodePools[written.Key] = pool
	}
	return sound
}

func (c *Cluster) rendersNodeClass() bool {
	return c.Autoscaled() && slices.ContainsFunc(slices.Collect(maps.Values(c.NodePools)), func(pool NodePool) bool { return pool.NodeClassRef == nil })
}

func (p *NodePool) setDefaults(k *Karpenter) {
	if p.Arch == "" {
		p.Arch = instance.Arch(cmp.Or(slices.Concat(p.InstanceTypes, p.InstanceFamilies)...))
	}
	diskGiB, lifetime := int64(defaultDiskGiB), Period("720h")
	if k.Mode == KarpenterAuto {
		diskGiB, lifetime = autoModeDiskGiB, "336h"
	}
	p.ExpireAfter = cmp.Or(p.ExpireAfter, lifetime)
	wanted := p.Allocatable.Disk
	if p.LocalNVMe {
		wanted = resource.Quantity{} // It is not on the volume.
	}
	if ref := p.NodeClassRef; ref != nil {
		usual := k.NodeClass(ref.Name)
		ref.Group, ref.Kind = cmp.Or(ref.Group, usual.Group), cmp.Or(ref.Kind, usual.Kind)
		diskGiB, wanted = 0, resource.Quantity{}
	} else if k.Mode != KarpenterAuto {
		p.AMI = cmp.Or(p.AMI, "al2023@latest")
	}
	if size := volumeGiB(p.Disk, wanted, diskGiB); size > 0 {
		p.Disk = *resource.NewQuantity(size<<30, resource.BinarySI)
	}
}
