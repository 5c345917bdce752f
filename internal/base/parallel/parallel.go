// Package parallel spreads independent pieces of work over the processors.
package parallel

import (
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Each worker may hold a whole CUE evaluation, so memory, not cores, bounds their number.
const mostWorkers = 8

// Map applies do to every item and keeps their order. After an error it starts no more.
func Map[In, Out any](items []In, do func(In) (Out, error)) ([]Out, error) {
	results := make([]Out, len(items))
	group, ctx := errgroup.WithContext(context.Background())
	// A goroutine for each item would grow a new stack for each.
	var taken atomic.Int64
	for range min(runtime.GOMAXPROCS(0), mostWorkers, len(items)) {
		group.Go(func() (err error) {
			for err == nil && ctx.Err() == nil {
				i := int(taken.Add(1)) - 1
				if i >= len(items) {
					break
				}
				results[i], err = do(items[i])
			}
			return err
		})
	}
	return results, group.Wait()
}
