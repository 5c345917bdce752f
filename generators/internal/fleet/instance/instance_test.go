package instance

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/resource"
)

func TestEveryLineIsReadAndItsNameTellsItsArchitecture(t *testing.T) {
	const comments = 2
	if got, want := len(Names()), strings.Count(table, "\n")-comments; got != want {
		t.Errorf("%d of %d types were read", got, want)
	}
	for name, known := range types() {
		if got := Arch(name); got != known.arch {
			t.Errorf("%s is taken for %s, and is %s", name, got, known.arch)
		}
	}
}

func TestWhatIsLeftForPods(t *testing.T) {
	for _, tc := range []struct {
		name        string
		managed     bool
		cpu, memory string
	}{
		{"m5.large", true, "1930m", "6903Mi"},
		{"m5.xlarge", true, "3920m", "14162Mi"},
		{"m7g.medium", true, "940m", "3345Mi"},
		{"r5ad.4xlarge", false, "15890m", "118312Mi"},
		{"r5ad.4xlarge", true, "15890m", "119676Mi"},
		{"m5.24xlarge", true, "95690m", "360619Mi"},
	} {
		known, _ := Find(tc.name)
		if cpu, memory := known.CPU(), known.Memory(tc.managed); cpu.String() != tc.cpu || memory.String() != tc.memory {
			t.Errorf("%s, managed %t: got %s and %s, want %s and %s", tc.name, tc.managed, &cpu, &memory, tc.cpu, tc.memory)
		}
	}
}

func TestVolumeForIsTheSmallestThatIsEnough(t *testing.T) {
	for mebibytes := int64(1); mebibytes < 2_000_000; mebibytes += 997 {
		disk := *resource.NewQuantity(mebibytes*mebibyte, resource.BinarySI)
		size := VolumeFor(disk)
		if enough, smaller := Disk(size), Disk(size-1); enough.Cmp(disk) < 0 || smaller.Cmp(disk) >= 0 {
			t.Fatalf("for %s it chose %d GiB, which leaves %s; one less leaves %s", &disk, size, &enough, &smaller)
		}
	}
	if got := Disk(20); got.String() != "17Gi" {
		t.Errorf("20 GiB leave %s", &got)
	}
}
