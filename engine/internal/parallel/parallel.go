// Package parallel runs independent tasks on a few goroutines.
//
// None outlives the call that started it, and a panic in one comes back as an error.
package parallel

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/lakebook/lakebook/engine/sqlerr"
)

// For runs tasks 0 to n-1, starting them in order, on at most the given number of workers.
// The caller is worker 0. It returns, once all have stopped, the first error or panic.
func For(ctx context.Context, workers, n int, task func(worker, i int) error) error {
	var next atomic.Int64
	var failure atomic.Pointer[error]
	drain := func(worker int) (err error) {
		defer sqlerr.Recover(&err)
		for i := int(next.Add(1) - 1); i < n && err == nil && failure.Load() == nil; i = int(next.Add(1) - 1) {
			if err = ctx.Err(); err == nil {
				err = task(worker, i)
			}
		}
		return err
	}
	work := func(worker int) {
		if err := drain(worker); err != nil {
			failure.CompareAndSwap(nil, &err)
		}
	}
	var others sync.WaitGroup
	for worker := 1; worker < min(workers, n); worker++ {
		others.Go(func() { work(worker) })
	}
	work(0)
	others.Wait()
	if err := failure.Load(); err != nil {
		return *err
	}
	return nil
}

// WorkersFor returns how many of some workers are worth waking for light work on so many rows.
func WorkersFor(rows, workers int) int { return min(workers, 1+rows>>13) }
