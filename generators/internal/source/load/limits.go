package load

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/metrics"
	"sync/atomic"
	"time"

	"cuelang.org/go/cue/ast"

	"github.com/bowsprit-ci/bowsprit/internal/base/diag"
)

// Limits on one folder. docs/commands.md states them.
const (
	maxFolderDepth = 32
	maxFileBytes   = 32 << 20
	maxDepth       = 100
	maxValues      = 2_000_000
	maxTextBytes   = 256 << 20

	// Time and memory are granted once, and again for each whole MiB of CUE in the folder and those above it.
	timeGrant   = 10 * time.Second
	memoryGrant = 1 << 30

	watchInterval = 20 * time.Millisecond
)

// parsedFiles passes the syntax to the watchdog, which needs it to say where a runaway is.
type parsedFiles = atomic.Pointer[[]*ast.File]

// evaluateWithinLimits abandons an evaluation that takes too much time or memory.
func evaluateWithinLimits(source Source, f *folder) (result, error) {
	grants := 1 + f.bytesWithAbove()>>20
	timeLimit, memoryLimit := time.Duration(grants)*timeGrant, uint64(grants)*memoryGrant
	var parsed parsedFiles
	if r, finished := within(timeLimit, memoryLimit, func() result { return evaluate(source, f, &parsed) }); finished {
		return r, nil
	}
	at := diag.Pos{File: f.dir}
	if files := parsed.Load(); files != nil {
		at = (&converter{root: source.Root, dir: f.dir}).likelyRunaway(*files)
	}
	var findings diag.List
	findings.Errorf(at, "%s", tooMuch(fmt.Sprintf("%v or %d GiB to evaluate", timeLimit, memoryLimit>>30)))
	return result{}, findings
}

// within leaves work running if it does not finish.
func within[T any](timeLimit time.Duration, memoryLimit uint64, work func() T) (result T, finished bool) {
	heapLimit := heapBytes() + memoryLimit
	done := make(chan T, 1)
	go func() { done <- work() }()

	ticker := time.NewTicker(watchInterval)
	defer ticker.Stop()
	// Counting ticks leaves out time for which the process was stopped.
	for spent := time.Duration(0); spent < timeLimit && heapFits(heapLimit); spent += watchInterval {
		select {
		case result = <-done:
			return result, true
		case <-ticker.C:
		}
	}
	return result, false
}

func tooMuch(limit string) error {
	return fmt.Errorf("this folder is over the limit of %s; look for a comprehension or reference that multiplies", limit)
}

// heapFits does not count garbage, of which a process with a large heap keeps gigabytes.
func heapFits(limit uint64) bool {
	if heapBytes() < limit {
		return true
	}
	runtime.GC()
	return heapBytes() < limit
}

func heapBytes() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// likelyRunaway guesses where the work multiplies: at the comprehension with the most loops and
// calls in it, or else where conversion stopped.
func (c *converter) likelyRunaway(files []*ast.File) diag.Pos {
	at, most := cmp.Or(c.lastPos, diag.Pos{File: c.dir}), 0
	for _, file := range files {
		ast.Walk(file, func(n ast.Node) bool {
			switch n.(type) {
			case *ast.Comprehension, *ast.CallExpr:
				isTurnedOff := !n.Pos().IsValid() // by keepOwnAbove
				if weight := loopsAndCalls(n); weight > most && !isTurnedOff {
					at, most = c.pos(n.Pos()), weight
				}
				return false
			}
			return true
		}, nil)
	}
	return at
}

func loopsAndCalls(n ast.Node) int {
	count := 0
	ast.Walk(n, nil, func(n ast.Node) {
		switch n.(type) {
		case *ast.ForClause, *ast.CallExpr:
			count++
		}
	})
	return count
}
