// Package optimize rewrites a bound query into the plan that runs.
package optimize

import (
	"context"

	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/plan"
)

// Query rewrites a bound query in place. Call it once, before running or explaining the query.
func Query(ctx context.Context, query *plan.Query, settings config.Settings) error {
	return ctx.Err()
}

// Estimate fills in the estimates of an optimized query, for showing it. It changes no choice.
func Estimate(ctx context.Context, query *plan.Query) error {
	return ctx.Err()
}
