package exec

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/eval"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// The operators here work on each batch as it passes, and keep nothing.

// evaluate pushes a column for each expression over a node's rows.
func (x *execution) evaluate(node plan.Node, exprs []plan.Expr, to consumer) error {
	columns := plan.AddColumns(nil, exprs...)
	if slices.Equal(plan.AsExprs(columns), exprs) {
		return x.produce(node, columns, to)
	}
	return x.produce(node, columns, to.behind(func(_ int, next push) push { return x.computing(exprs, columns, next) }))
}

func (x *execution) computing(exprs []plan.Expr, columns []*plan.Column, next push) push {
	program := eval.Compile(exprs, columns, x.Settings)
	return func(b *vector.Batch) error {
		out, err := program.Run(b)
		if err != nil {
			return err
		}
		return next(out)
	}
}

// computingEach pushes a batch for each list of expressions.
func (x *execution) computingEach(lists [][]plan.Expr, columns []*plan.Column, next push) push {
	program := eval.Compile(slices.Concat(lists...), columns, x.Settings)
	var part vector.Batch
	return func(b *vector.Batch) error {
		out, err := program.Run(b)
		for i := 0; i < len(lists) && err == nil; i++ {
			part = vector.Batch{Columns: out.Columns[i*len(lists[i]):][:len(lists[i])], Rows: b.Rows}
			err = next(&part)
		}
		return err
	}
}

// substitute returns the wanted columns, with the defined ones replaced by their definitions.
func substitute(want, defined []*plan.Column, definitions []plan.Expr) []plan.Expr {
	exprs := plan.AsExprs(want)
	for i, column := range want {
		if at := slices.Index(defined, column); at >= 0 {
			exprs[i] = definitions[at]
		}
	}
	return exprs
}

func (x *execution) project(n *plan.Project, want []*plan.Column, to consumer) error {
	definitions := make([]plan.Expr, len(n.Assignments))
	for i, a := range n.Assignments {
		definitions[i] = a.Expr
	}
	return x.evaluate(n.Input, substitute(want, n.Output(), definitions), to)
}

func (x *execution) filter(n *plan.Filter, want []*plan.Column, to consumer) error {
	columns := plan.AddColumns(slices.Clip(want), n.Conjuncts...)
	return x.produce(n.Input, columns, to.behind(func(_ int, next push) push {
		return x.newSifter(columns, want, n.Conjuncts).over(next)
	}))
}

func (x *execution) values(n *plan.Values, want []*plan.Column, to consumer) error {
	return oneMorsel(to, func(next push) error {
		rows := vector.NewBatch(len(want))
		collect := func(row *vector.Batch) error { rows.Append(row); return nil }
		for tuples := range slices.Chunk(n.Tuples, x.Settings.BatchSize()) {
			rows.Reset()
			for _, tuple := range tuples {
				if err := x.computing(substitute(want, n.Columns, tuple), nil, collect)(&vector.Batch{Rows: 1}); err != nil {
					return err
				}
			}
			if err := next(rows); err != nil {
				return err
			}
		}
		return nil
	})
}

func (x *execution) unionAll(n *plan.UnionAll, want []*plan.Column, to consumer) error {
	for _, branch := range n.Branches {
		if err := x.evaluate(branch.Plan, substitute(want, n.Columns, plan.AsExprs(branch.Columns)), to); err != nil {
			return err
		}
	}
	return nil
}

// expand gives all the rows for one tuple, and then those for the next. Alternating by
// batch makes the order depend on where batches end, so unless that is allowed the input is stored.
func (x *execution) expand(n *plan.Expand, want []*plan.Column, to consumer) error {
	var columns []*plan.Column
	outputs := make([][]plan.Expr, len(n.Tuples))
	for i, tuple := range n.Tuples {
		outputs[i] = substitute(want, n.Columns, tuple)
		columns = plan.AddColumns(columns, outputs[i]...)
	}
	if n.Interleaved {
		return x.produce(n.Input, columns, to.behind(func(_ int, next push) push { return x.computingEach(outputs, columns, next) }))
	}
	rows, err := x.collect(n.Input, plan.AsExprs(columns))
	defer rows.close()
	for _, exprs := range outputs {
		if err != nil {
			break
		}
		err = x.replay(rows, columns, columns, to.behind(func(_ int, next push) push { return x.computing(exprs, columns, next) }))
	}
	return err
}
