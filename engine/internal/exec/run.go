// Package exec runs plans.
//
// Each operator wraps the consumer of its rows in one of its own, and asks its input to
// produce for that. The chain that reaches a scan is a pipeline: one worker a core claims
// morsels there, and pushes each batch through to the sink at the far end. Operators that
// need all their input first, such as a sort or a join's build side, are such sinks, and
// are then scanned in turn.
//
// Morsels are numbered, and sinks put their work together in that order. So the rows, and
// their order, do not depend on the number of workers or on how they were scheduled.
package exec

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// ErrStop, returned by the receiver of a query's rows, ends the query. Run returns it.
var ErrStop = errors.New("no more rows are wanted")

// Options are the means that a query may use.
type Options struct {
	Settings config.Settings
	Budget   *mem.Budget
	Timed    bool // Measure the time spent in each node.
	// RowsWanted, if above 0, says that the receiver will probably stop after so many rows.
	RowsWanted int64
}

// Run executes an optimized query, and lends emit its rows in order, one batch at a time.
func Run(ctx context.Context, query *plan.Query, options Options, emit func(*vector.Batch) error) (err error) {
	defer sqlerr.Recover(&err)
	if query.Degree > 0 {
		options.Settings.Workers = query.Degree
	}
	options.Budget = options.Budget.Part(options.Budget.Limit())
	x := &execution{
		Options: options, ctx: ctx, workers: options.Settings.WorkerCount(), current: &plan.Figures{},
		joinFilters: map[*plan.JoinFilter]*joinFilter{}, cutoffs: map[*plan.Scan]*cutoff{}, demands: map[*plan.Scan][]demand{},
		shared: map[*plan.Shared]*store{}, workTables: map[*plan.Recursive]workTable{},
		tooLarge: map[*plan.Aggregate]bool{}, limited: map[*plan.Aggregate]bool{},
	}
	defer func() {
		for _, rows := range x.shared {
			rows.close()
		}
	}()
	return x.inOrder(query.Root, plan.AsExprs(query.Columns), options.RowsWanted, emit)
}

// execution is one run of a query. Only the goroutine that called Run changes it.
type execution struct {
	Options
	ctx     context.Context
	workers int
	current *plan.Figures // Of the node whose operator is running.

	joinFilters map[*plan.JoinFilter]*joinFilter
	demands     map[*plan.Scan][]demand
	cutoffs     map[*plan.Scan]*cutoff
	shared      map[*plan.Shared]*store
	workTables  map[*plan.Recursive]workTable
	tooLarge    map[*plan.Aggregate]bool // Known not to fit in memory.
	limited     map[*plan.Aggregate]bool // Only a few of their rows are taken.
}

// produce pushes a node's rows to a consumer, in batches of just the wanted columns.
func (x *execution) produce(node plan.Node, want []*plan.Column, to consumer) error {
	if err := x.ctx.Err(); err != nil { // To set up an operator of thousands of expressions is slow.
		return err
	}
	to, flush := x.meter(node.Stats(), to)
	defer flush()
	switch n := node.(type) {
	case *plan.Scan:
		return x.scan(n, want, to)
	case *plan.Values:
		return x.values(n, want, to)
	case *plan.Filter:
		return x.filter(n, want, to)
	case *plan.Project:
		return x.project(n, want, to)
	case *plan.Expand:
		return x.expand(n, want, to)
	case *plan.Unnest:
		return x.unnest(n, want, to)
	case *plan.Limit:
		return x.limit(n, want, to)
	case *plan.RowNumber:
		return x.rowNumber(n, want, to)
	case *plan.UnionAll:
		return x.unionAll(n, want, to)
	case *plan.SharedScan:
		return x.sharedScan(n, want, to)
	case *plan.Recursive:
		return x.recursive(n, want, to)
	case *plan.WorkTable:
		return x.workTables[n.Of](n.Columns, want, to)
	case *plan.Join:
		return x.join(n, want, to)
	case *plan.Aggregate:
		return x.aggregate(n, want, to)
	case *plan.Sort:
		return x.sort(n, want, to)
	case *plan.Window:
		return x.window(n, want, to)
	}
	return fmt.Errorf("cannot execute %T", node)
}

// meter counts the rows that a node passes up, and makes it the current node until flush.
// Time spent downstream of it moves from its account to its parent's.
func (x *execution) meter(node *plan.Figures, to consumer) (_ consumer, flush func()) {
	type tally struct {
		rows  int64
		spent time.Duration
		_     [48]byte // Keeps workers' counters on separate cache lines.
	}
	parent, tallies := x.current, make([]tally, x.workers)
	x.current = node
	node.Starts.Add(1)
	metered := to.behind(func(worker int, next push) push {
		t := &tallies[worker]
		return func(b *vector.Batch) error {
			if t.rows += int64(b.Rows); !x.Timed {
				return next(b)
			}
			start := time.Now()
			defer func() { t.spent += time.Since(start) }()
			return next(b)
		}
	})
	return metered, func() {
		for _, t := range tallies {
			node.Rows.Add(t.rows)
			node.Nanoseconds.Add(-int64(t.spent))
			parent.Nanoseconds.Add(int64(t.spent))
		}
		x.current = parent
	}
}

// timed does work that belongs to the current node, outside any pipeline.
func (x *execution) timed(work func() error) error {
	if !x.Timed {
		return work()
	}
	start := time.Now()
	defer func() { x.current.Nanoseconds.Add(int64(time.Since(start))) }()
	return work()
}

// noteMemory records that the current node holds so many bytes.
func (x *execution) noteMemory(bytes int64) {
	x.current.Memory.Store(max(bytes, x.current.Memory.Load()))
}
