package exec

import (
	"github.com/lakebook/lakebook/engine/internal/exec/agg"
	"github.com/lakebook/lakebook/engine/internal/exec/sort"
	"github.com/lakebook/lakebook/engine/internal/exec/window"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/parallel"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// maxTop is the most rows for which keeping only the best beats sorting them all.
const maxTop = 1 << 17

// ordering is sort keys, placed among the columns of the rows to be sorted.
type ordering struct {
	keys   []plan.SortKey
	places []int
}

func newOrdering(keys []plan.SortKey, inputs *agg.Inputs) ordering {
	o := ordering{keys: keys}
	for _, key := range keys {
		o.places = append(o.places, inputs.Place(key.Expr))
	}
	return o
}

func (o ordering) of(rows *vector.Batch) []sort.Key {
	keys := make([]sort.Key, len(o.keys))
	for i, key := range o.keys {
		keys[i] = sort.Key{Values: rows.Columns[o.places[i]], Descending: key.Descending, NullsFirst: key.NullsFirst}
	}
	return keys
}

func (x *execution) sort(n *plan.Sort, want []*plan.Column, to consumer) error {
	inputs := agg.Inputs(plan.AsExprs(want))
	by := newOrdering(n.Keys, &inputs)
	const roomyRow = 1 << 10
	if n.Top > 0 && n.Top <= min(maxTop, x.Budget.Limit()/roomyRow/int64(8*x.workers)) && len(n.Keys) > 0 && !x.Settings.NoFastPaths {
		return x.top(n, inputs, by, want, to)
	}
	return x.sortRows(x.evaluating(n.Input, inputs), inputs, &sorting{
		by: by, divideBy: by,
		use: func(rows *vector.Batch, order []uint32) error {
			return x.read(source.ScanRows(rows, order, x.Settings.BatchSize()), want, want, to)
		},
		useTies: func(rows *store) error { return x.replay(rows, want, want, to) },
	})
}

func (x *execution) window(n *plan.Window, want []*plan.Column, to consumer) error {
	w := window.New(n, want, x.Settings)
	by, partitions := newOrdering(w.Order, &w.Inputs), len(n.Partition)
	contenders := func(to consumer) error {
		return x.evaluate(n.Input, w.Inputs, to.behind(func(_ int, next push) push { return w.Prefilter(next) }))
	}
	return x.sortRows(contenders, w.Inputs, &sorting{
		by: by, divideBy: ordering{by.keys[:partitions], by.places[:partitions]},
		use: func(rows *vector.Batch, order []uint32) error {
			return x.read(w.Scan(x.ctx, rows, order), want, want, to)
		},
	})
}

// sorting is an order, and what to do with rows that have been put in it.
type sorting struct {
	by       ordering
	divideBy ordering                            // Rows that tie on these must be used together.
	use      func(*vector.Batch, []uint32) error // Called for each range, in order.
	useTies  func(*store) error                  // If set, takes rows that need no sorting, from disk.
}

func (x *execution) sortRows(from feed, exprs []plan.Expr, s *sorting) error {
	stored, err := x.collectFrom(from, exprs)
	defer stored.close()
	if err != nil {
		return err
	}
	return x.sortStore(stored, s, maxDepth*mem.Bit(len(s.divideBy.keys) == 0))
}

func (x *execution) sortStore(stored *store, s *sorting, depth int) error {
	defer stored.release()
	if stored.rows == 0 {
		return nil
	}
	rows, err := x.load(stored, sort.BytesPerRow, depth)
	if shouldDivide(err, depth) {
		return x.sortInParts(stored, s, depth)
	}
	if err != nil {
		return err
	}
	var order []uint32
	if err := x.timed(func() (err error) {
		order, err = new(sort.Sorter).Order(x.ctx, s.by.of(rows), rows.Rows, parallel.WorkersFor(rows.Rows, x.workers))
		return err
	}); err != nil {
		return err
	}
	return s.use(rows, order)
}

func (x *execution) sortInParts(stored *store, s *sorting, depth int) error {
	newRouter, n, err := x.byRange(stored, s.divideBy, x.partsFor(stored, sort.BytesPerRow))
	if err != nil {
		return err
	}
	parts, file, err := x.partition(x.replaying(stored), stored.exprs, n, newRouter)
	defer file.Close()
	stored.release()
	for i := 0; i < n && err == nil; i++ {
		switch ties := i%2 == 1; {
		case !ties:
			err = x.sortStore(parts[i], s, depth+1)
		case s.useTies != nil:
			err = s.useTies(parts[i])
		default:
			err = x.sortStore(parts[i], s, maxDepth)
		}
	}
	return err
}
