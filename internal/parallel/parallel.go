// Package parallel spreads independent steps over the cores.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// For runs the steps 0 to n-1 in no set order, and stops early if ctx ends.
// Each goroutine calls newWorker once, so a worker may keep scratch memory.
func For(ctx context.Context, n int, newWorker func() func(step int)) error {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			work := newWorker()
			for ctx.Err() == nil {
				step := int(next.Add(1)) - 1
				if step >= n {
					return
				}
				work(step)
			}
		})
	}
	workers.Wait()
	return ctx.Err()
}
