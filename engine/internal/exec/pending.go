// Package exec runs plans.
package exec

import (
	"context"
	"errors"

	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// ErrStop, returned by emit, ends a query early.
var ErrStop = errors.New("stop")

// Options says how to run a query.
type Options struct {
	Settings config.Settings
	Budget   *mem.Budget
	Timed    bool
}

// Run runs a query.
func Run(context.Context, *plan.Query, Options, func(*vector.Batch) error) error {
	return sqlerr.New(sqlerr.Unimplemented, "the engine cannot run queries yet")
}
