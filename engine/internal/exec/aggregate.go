package exec

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/exec/agg"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/source"
)

func (x *execution) aggregate(n *plan.Aggregate, want []*plan.Column, to consumer) error {
	var columns []*plan.Column
	var keys []plan.Expr
	for _, key := range n.Keys {
		columns, keys = append(columns, key.Column), append(keys, key.Expr)
	}
	var calls []plan.AggregateCall
	for _, call := range n.Calls {
		if slices.Contains(want, call.Column) {
			columns, calls = append(columns, call.Column), append(calls, call)
		}
	}
	a := agg.New(keys, calls, x.Settings, x.Budget)
	defer a.Close()
	err := x.evaluate(n.Input, a.Inputs, newSink(
		func(worker int) push { return a.Worker(worker).Push },
		func(worker, morsel int) error { a.Worker(worker).EndMorsel(morsel); return nil },
	))
	if err != nil {
		return err
	}
	var groups source.Scan
	if err := x.timed(func() (err error) { groups, err = a.Finish(x.ctx); return err }); err != nil {
		return err
	}
	x.noteMemory(a.Memory())
	return x.read(groups, columns, want, to)
}
