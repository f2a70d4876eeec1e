package exec

import (
	"github.com/lakebook/lakebook/engine/internal/exec/agg"
	"github.com/lakebook/lakebook/engine/internal/exec/pile"
	"github.com/lakebook/lakebook/engine/internal/exec/sort"
	"github.com/lakebook/lakebook/engine/internal/plan"
)

// maxTop is the most rows for which keeping only the best beats sorting them all.
const maxTop = 1 << 17

func (x *execution) sort(n *plan.Sort, want []*plan.Column, to consumer) error {
	inputs := agg.Inputs(plan.AsExprs(want))
	by := inputs.SortKeys(n.Keys)
	const roomyRow = 1 << 10
	if n.Top > 0 && n.Top <= min(maxTop, x.Budget.Limit()/roomyRow/int64(8*x.workers)) && len(n.Keys) > 0 && !x.Settings.NoFastPaths {
		return x.top(n, inputs, by, want, to)
	}
	return x.sortRows(x.evaluating(n.Input, inputs), inputs, x.sortingFor(by, want, to))
}

// sortingFor pushes rows in an order. Their first columns are those given.
func (x *execution) sortingFor(by []sort.Key, columns []*plan.Column, to consumer) *sorting {
	return &sorting{
		by: by, divideBy: by, bytesPerRow: sort.BytesPerRow,
		use: func(rows *pile.Pile, order sort.Order) error {
			return x.read(sort.Scan(rows, order.Places, x.Settings.BatchSize()), columns, columns, to)
		},
		useTies: func(rows *store) error { return x.replay(rows, columns, columns, to) },
	}
}

// sorting is an order, and what to do with rows that have been put in it.
type sorting struct {
	by          []sort.Key
	bytesPerRow int64
	divideBy    []sort.Key                         // What to divide by, if the rows do not fit.
	use         func(*pile.Pile, sort.Order) error // Called for each range, in order.
	useTies     func(*store) error                 // Takes rows that tie on divideBy, and may not fit.
}

func (x *execution) sortRows(from feed, exprs []plan.Expr, s *sorting) error {
	stored, err := x.collectFrom(from, exprs)
	defer stored.close()
	if err != nil {
		return err
	}
	return x.sortStore(stored, s, 0)
}

func (x *execution) sortStore(stored *store, s *sorting, depth int) error {
	defer stored.release()
	if stored.rows == 0 {
		return nil
	}
	blocks, err := x.load(stored, stored.bytes+s.bytesPerRow*int64(stored.rows), depth)
	if shouldDivide(err, depth) {
		return x.sortInParts(stored, s, depth)
	}
	if err != nil {
		return err
	}
	var rows *pile.Pile
	var order sort.Order
	if err := x.timed(func() (err error) {
		if rows, err = pile.New(x.ctx, blocks, x.workers); err == nil {
			order, err = sort.Pile(x.ctx, rows, s.by, x.workers)
		}
		return err
	}); err != nil {
		return err
	}
	return s.use(rows, order)
}

func (x *execution) sortInParts(stored *store, s *sorting, depth int) error {
	if len(s.divideBy) == 0 {
		return s.useTies(stored)
	}
	newRouter, n, err := x.byRange(stored, s.divideBy, x.partsFor(stored, s.bytesPerRow))
	if err != nil {
		return err
	}
	parts, file, err := x.partition(x.replaying(stored), stored.exprs, n, newRouter)
	defer file.Close()
	stored.release()
	for i := 0; i < n && err == nil; i++ {
		if ties := i%2 == 1; ties {
			err = s.useTies(parts[i])
		} else {
			err = x.sortStore(parts[i], s, depth+1)
		}
	}
	return err
}
