package lake

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/lakebook/lakebook/engine/sqlerr"
)

// inParallel runs n tasks that mostly wait for requests, and returns the first error.
func inParallel(ctx context.Context, n int, task func(ctx context.Context, i int) error) (err error) {
	if n == 1 {
		defer sqlerr.Recover(&err)
		return task(ctx, 0)
	}
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(requestsInFlight)
	for i := 0; i < n && groupCtx.Err() == nil; i++ {
		group.Go(func() (err error) {
			defer sqlerr.Recover(&err)
			return task(groupCtx, i)
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}
