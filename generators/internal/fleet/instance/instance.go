// Package instance knows EC2's instance types, and how much of each an EKS node leaves for pods.
package instance

import (
	_ "embed"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/api/resource"
)

const (
	mebibyte = 1 << 20
	gibibyte = 1 << 30
)

// Type is an instance type.
type Type struct {
	arch             string
	cores, memoryMiB int64
	// addressablePods is how many pods its network interfaces have addresses for.
	addressablePods int64
	nvmeGB          int64
}

//go:embed types.txt
var table string

var types = sync.OnceValue(func() map[string]Type {
	byName := map[string]Type{}
	for line := range strings.Lines(table) {
		var name string
		var t Type
		if _, err := fmt.Sscan(line, &name, &t.arch, &t.cores, &t.memoryMiB, &t.addressablePods, &t.nvmeGB); err == nil {
			byName[name] = t
		}
	}
	return byName
})

// Find returns false for a type that is misspelt, or newer than this release.
func Find(name string) (Type, bool) {
	t, known := types()[name]
	return t, known
}

// Names lists the known types.
func Names() []string { return slices.Sorted(maps.Keys(types())) }

// Family returns "m7i" of "m7i.large".
func Family(name string) string {
	family, _, _ := strings.Cut(name, ".")
	return family
}

var usualSize = regexp.MustCompile(`\.(?:nano|micro|small|medium|large|\d*xlarge|metal(?:-\d+xl)?)$`)

// HasUsualSize tells a type that may be new from one that is misspelt.
func HasUsualSize(name string) bool { return usualSize.MatchString(name) }

// Graviton families have a g after their generation, as m7g and c6gn do.
var graviton = regexp.MustCompile(`^(?:a1|[a-z]+\d+g[a-z]*)(?:\.|$)`)

// Arch returns "amd64" or "arm64". It goes by the name of a type or family, so that it also serves those that are not known.
func Arch(name string) string {
	if graviton.MatchString(name) {
		return "arm64"
	}
	return "amd64"
}

var gpuFamily = regexp.MustCompile(`^(g|gr|p)\d`)

// HasNvidiaGPU goes by the name too.
func HasNvidiaGPU(name string) bool {
	return gpuFamily.MatchString(name) && !strings.HasPrefix(name, "g4ad")
}

// Cores is the whole machine's count.
func (t Type) Cores() int64 { return t.cores }

// MemoryBytes is the whole machine's memory.
func (t Type) MemoryBytes() int64 { return t.memoryMiB * mebibyte }

// NVMeGiB is the size of its local NVMe disks together, or 0.
func (t Type) NVMeGiB() int64 { return t.nvmeGB * 1_000_000_000 / gibibyte }

// CPU is what the kubelet leaves. EKS has it keep 6% of the first core, 1% of the second, 0.5% of
// each of the next two, and 0.25% of the rest.
func (t Type) CPU() resource.Quantity {
	kept := 60 + 10*min(t.cores-1, 1) + 5*min(max(t.cores-2, 0), 2) + 5*max(t.cores-4, 0)/2
	return *resource.NewMilliQuantity(1000*t.cores-kept, resource.DecimalSI)
}

// Memory is what the machine and the kubelet leave. The machine's share varies, and is taken to be
// 7.5%, as Karpenter takes it. The kubelet's grows with the most pods, which a managed group caps.
func (t Type) Memory(managed bool) resource.Quantity {
	pods := t.addressablePods
	switch {
	case managed && t.cores < 30:
		pods = min(pods, 110)
	case managed:
		pods = min(pods, 250)
	}
	const evictionMargin = 100
	left := t.memoryMiB*925/1000 - (255 + 11*pods) - evictionMargin
	return *resource.NewQuantity(left*mebibyte, resource.BinarySI)
}

// KarpenterMemory is Memory as Karpenter reckons it, and it adds no node for a pod that asks for more.
// It takes Graviton machines to keep another 64 MiB.
func (t Type) KarpenterMemory(managed bool) resource.Quantity {
	if t.arch == "arm64" {
		t.memoryMiB -= 64
	}
	return t.Memory(managed)
}

// Disk is what the kubelet leaves of a volume. It keeps 1 GiB, and evicts pods when a tenth is free.
func Disk(volumeGiB int64) resource.Quantity {
	return *resource.NewQuantity((volumeGiB*1024*9/10-1024)*mebibyte, resource.BinarySI)
}

// VolumeFor returns the GiB of the smallest volume whose Disk is enough.
func VolumeFor(disk resource.Quantity) int64 {
	const usablePerGiB = gibibyte * 9 / 10
	size := (disk.Value() + gibibyte) / usablePerGiB
	if left := Disk(size); left.Cmp(disk) < 0 {
		size++
	}
	return size
}
