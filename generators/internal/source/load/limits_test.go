package load

import (
	"runtime"
	"runtime/debug"
	"testing"
)

func TestOnlyMemoryInUseCountsAgainstTheLimit(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	limit := heapBytes() + 16<<20
	inUse := make([]byte, 64<<20)
	if heapFits(limit) {
		t.Error("64 MiB in use fit in 16")
	}
	runtime.KeepAlive(inUse)
	if !heapFits(limit) {
		t.Error("garbage was counted")
	}
}

func TestFolderIsGrantedTheSizeOfThoseAbove(t *testing.T) {
	small := &folder{bytes: 100, parent: &folder{bytes: 5 << 20, parent: &folder{bytes: 1}}}
	if got, want := small.bytesWithAbove(), 5<<20+101; got != want {
		t.Errorf("got %d, want %d", got, want)
	}
}
