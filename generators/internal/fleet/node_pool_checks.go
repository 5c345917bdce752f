package fleet

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/bowsprit-ci/bowsprit/generators/internal/fleet/instance"
	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
	"github.com/bowsprit-ci/bowsprit/internal/base/tree"
)

// largestVolume is the most that a node class's CRD takes.
var largestVolume = resource.MustParse("59000Gi")

func checkNodePool(n *tree.Node) error {
	var pool NodePool
	if err := n.Decode(&pool); err != nil {
		return err
	}
	choices := slices.Concat(pool.InstanceTypes, pool.InstanceFamilies)
	allocatableIsOnVolume := !pool.LocalNVMe && !pool.Disk.IsZero()
	switch {
	case pool.InstanceTypes != nil && pool.InstanceFamilies != nil:
		return errors.New("it has both instanceTypes and instanceFamilies; keep one")
	case len(choices) == 0 && (pool.InstanceTypes != nil || pool.InstanceFamilies != nil):
		return errors.New("its list of instances is empty; name one, or remove the list to allow any")
	case allocatableIsOnVolume && pool.Allocatable.Disk.Cmp(pool.Disk) > 0:
		return fmt.Errorf("allocatable.disk is %s, which is more than the whole disk of %s", &pool.Allocatable.Disk, &pool.Disk)
	}
	for i, name := range choices {
		switch arch := instance.Arch(name); {
		case slices.Contains(choices[:i], name):
			return fmt.Errorf("it lists %s twice", name)
		case pool.Arch != "" && arch != pool.Arch:
			return fmt.Errorf("%s is %s, and arch is %s; remove one of them", name, arch, pool.Arch)
		case arch != instance.Arch(choices[0]):
			return fmt.Errorf("%s is %s and %s is %s; give each architecture its own pool", choices[0], instance.Arch(choices[0]), name, arch)
		}
		if err := pool.checkChoice(name); err != nil {
			return err
		}
	}
	return nil
}

// checkChoice takes one of the pool's types or families.
func (p *NodePool) checkChoice(name string) error {
	members := knownTypes(name)
	needsSize := p.Allocatable.CPU.IsZero() || p.Allocatable.Memory.IsZero()
	switch {
	case len(validation.IsValidLabelValue(name)) > 0:
		return fmt.Errorf("%q cannot be the name of an instance type", name)
	case p.InstanceTypes != nil && !instance.HasUsualSize(name) && members == nil:
		nearest, _ := diag.Nearest(name, instance.Names())
		return fmt.Errorf("%s does not end in one of EC2's sizes; the nearest type is %q", name, nearest)
	case members == nil && needsSize:
		known := instance.Names()
		if p.InstanceFamilies != nil {
			for i := range known {
				known[i] = instance.Family(known[i])
			}
		}
		nearest, _ := diag.Nearest(name, slices.Compact(known))
		return fmt.Errorf("this release does not know the size of %s; the nearest is %q. For a newer one, write allocatable's cpu and memory", name, nearest)
	case members != nil && p.LocalNVMe && !slices.ContainsFunc(members, hasNVMe):
		return fmt.Errorf("%s has no local NVMe; remove it, or localNVMe", name)
	}
	return nil
}

// checkInCluster returns what is wrong with a pool that has its defaults, and the field that is at fault.
func (p *NodePool) checkInCluster(cluster *Cluster, written *tree.Node) (*tree.Node, error) {
	name, isAuto := written.Key, cluster.Karpenter.Mode == KarpenterAuto
	_, isGroup := cluster.NodeGroups[name]
	ofOurClass := cmp.Or(written.Get("ami"), written.Get("userData"))
	lifetime, expires := p.ExpireAfter.Duration()
	abroad := slices.IndexFunc(p.Zones, func(zone string) bool { return !strings.HasPrefix(zone, cluster.Region) })
	switch {
	case len(validation.IsDNS1123Label(name)) > 0:
		return written, errors.New("the name must be at most 63 lower-case letters, digits and hyphens")
	case isGroup:
		return written, errors.New("a node group has this name too; rename one of them")
	case ofOurClass != nil && p.NodeClassRef != nil:
		return ofOurClass, errors.New("with nodeClassRef no node class is rendered; set this in that class")
	case ofOurClass != nil && isAuto:
		return ofOurClass, errors.New("in Auto Mode, EKS chooses and sets up the nodes' system; remove this")
	case p.Disk.Cmp(largestVolume) > 0:
		return written, fmt.Errorf("it needs a disk of %s, and Karpenter takes at most %s", &p.Disk, &largestVolume)
	case expires && lifetime == 0:
		return written.Get("expireAfter"), errors.New(`every node would expire as it is made; for no limit, write "Never"`)
	case abroad >= 0:
		return written.Get("zones"), fmt.Errorf("%s is not in the cluster's region, %s", p.Zones[abroad], cluster.Region)
	case isAuto:
		return p.checkInAutoMode(cluster.Karpenter, written)
	case p.IsBottlerocket():
		if err := toml.Unmarshal([]byte(p.UserData), &struct{}{}); err != nil {
			return written.Get("userData"), fmt.Errorf("no node would start, as Bottlerocket takes only TOML (%w)", err)
		}
	}
	return nil, nil
}

func (p *NodePool) checkInAutoMode(k *Karpenter, written *tree.Node) (*tree.Node, error) {
	gracePeriod := p.gracePeriod(k)
	life, ends := p.ExpireAfter.Duration()
	grace, _ := gracePeriod.Duration()
	switch {
	case written.Key == "system" || written.Key == "general-purpose":
		return written, errors.New("a pool that is built into Auto Mode has this name; choose another")
	case written.Key == "default" && p.NodeClassRef == nil:
		return written, errors.New(`the node class that is built into Auto Mode has this name; choose another, or use that class with nodeClassRef: name: "default"`)
	case !ends || life > autoModeLongestLife-grace:
		return cmp.Or(written.Get("expireAfter"), written.Get("terminationGracePeriod")),
			fmt.Errorf("expireAfter is %s and terminationGracePeriod is %s, and Auto Mode allows %.0fh in all; shorten one", p.ExpireAfter, gracePeriod, autoModeLongestLife.Hours())
	}
	return nil, nil
}

func checkCapacities(n *tree.Node) error {
	var kinds []string
	if err := n.Decode(&kinds); err != nil {
		return err
	}
	if len(kinds) == 0 || len(slices.Compact(slices.Sorted(slices.Values(kinds)))) < len(kinds) {
		return errors.New(`list "on-demand", "spot" or both, once each`)
	}
	return nil
}

func checkPeriod(text string) error {
	if _, valid := Period(text).Duration(); !valid && Period(text) != Never {
		return fmt.Errorf("%q is too long", text)
	}
	return nil
}

func checkVolumeSize(n *tree.Node) error {
	switch size, _ := resource.ParseQuantity(strings.TrimSpace(n.Text)); {
	case size.Cmp(largestVolume) > 0:
		return fmt.Errorf("the largest volume is %s", &largestVolume)
	case size.CmpInt64(1_000_000) < 0:
		return fmt.Errorf(`that is %d bytes; give it a unit, as in "100Gi"`, size.Value())
	}
	return nil
}

func checkPoolTaints(n *tree.Node) error {
	var taints []Taint
	if err := n.Decode(&taints); err != nil {
		return err
	}
	for i, taint := range taints {
		if slices.ContainsFunc(taints[:i], func(t Taint) bool { return t.Key == taint.Key && t.Effect == taint.Effect }) {
			return fmt.Errorf("two taints have the key %q and the effect %s; keep one", taint.Key, taint.Effect)
		}
	}
	return nil
}

func checkPoolLabels(n *tree.Node) error {
	const mostLabels = 100
	setByNodes := []string{corev1.LabelHostname, corev1.LabelArchStable, corev1.LabelOSStable, corev1.LabelInstanceTypeStable}
	keys := withoutNulls(n).Keys()
	if len(keys) > mostLabels {
		return fmt.Errorf("there are %d labels, and Karpenter takes at most %d", len(keys), mostLabels)
	}
	for _, key := range keys {
		if isKarpenterLabel(key) || slices.Contains(setByNodes, key) {
			return fmt.Errorf(`%q is Karpenter's to set; use a key such as "example.com/pool"`, key)
		}
	}
	return checkLabelKeys(n)
}

// isKarpenterLabel goes by the end of the domain, as the CRDs do.
func isKarpenterLabel(key string) bool {
	domain, _, _ := strings.Cut(key, "/")
	return strings.HasSuffix(domain, "karpenter.sh") || strings.HasSuffix(domain, "karpenter.k8s.aws")
}
