package exec

import (
	"github.com/lakebook/lakebook/engine/internal/exec/agg"
	"github.com/lakebook/lakebook/engine/internal/exec/sort"
	"github.com/lakebook/lakebook/engine/internal/exec/window"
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
	if n.Top > 0 && n.Top <= maxTop && len(n.Keys) > 0 && !x.Settings.NoFastPaths {
		return x.top(n, inputs, by, want, to)
	}
	return x.sorted(n.Input, inputs, by, func(rows *vector.Batch, order []uint32) error {
		return x.read(source.ScanRows(rows, order, x.Settings.BatchSize()), want, want, to)
	})
}

// sorted stores expressions over a node's rows, and lends them to use with their order.
func (x *execution) sorted(node plan.Node, exprs []plan.Expr, by ordering, use func(*vector.Batch, []uint32) error) error {
	stored, rows, err := x.collectWhole(node, exprs)
	defer stored.close()
	if err != nil {
		return err
	}
	if err := stored.reserve(int64(rows.Rows) * sort.BytesPerRow); err != nil {
		return err
	}
	x.noteMemory(stored.account.Held())
	var order []uint32
	if err := x.timed(func() (err error) {
		order, err = new(sort.Sorter).Order(x.ctx, by.of(rows), rows.Rows, x.workersFor(rows.Rows))
		return err
	}); err != nil {
		return err
	}
	return use(rows, order)
}

func (x *execution) window(n *plan.Window, want []*plan.Column, to consumer) error {
	w := window.New(n, want, x.Settings)
	return x.sorted(n.Input, w.Inputs, newOrdering(w.Order, &w.Inputs), func(rows *vector.Batch, order []uint32) error {
		return x.read(w.Scan(x.ctx, rows, order), want, want, to)
	})
}
