package agg

import (
	"context"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/exec/sort"
	"github.com/lakebook/lakebook/engine/internal/parallel"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// Ordered computes an aggregate from all the rows at once, by sorting them within their
// groups. It serves the functions that have no formula, KEEP, and DISTINCT in a window.
type Ordered struct {
	Inputs Inputs // The columns that Compute takes.

	call     plan.AggregateCall
	order    []plan.SortKey
	formula  Formula
	layout   layout
	measures []int
}

// NewOrdered prepares a call.
func NewOrdered(call plan.AggregateCall) *Ordered {
	o := &Ordered{call: call, order: call.OrderBy}
	var hasFormula bool
	if o.formula, hasFormula = FormulaOf(call); hasFormula {
		o.measures = o.layout.add(o.formula, &o.Inputs)
	}
	if len(o.order) == 0 && call.Name != "LISTAGG" || hasFormula && IsDistinct(call) {
		o.order = append(slices.Clip(o.order), plan.SortKey{Expr: call.Args[0]})
	}
	for _, key := range o.order {
		o.Inputs.Place(key.Expr)
	}
	if len(call.Args) > 0 && !isPercentile(call.Name) {
		o.Inputs.Place(call.Args[0])
	}
	return o
}

// sorted is rows in order of group, and then of the call's order.
type sorted struct {
	ctx    context.Context
	in     *vector.Batch
	keys   []sort.Key // Within a group.
	rows   []uint32
	starts []int // Of each group in rows, and the end.

	turns   int
	stopped bool
}

func (s *sorted) group(g int) []uint32 { return s.rows[s.starts[g]:s.starts[g+1]] }

// interrupted lets a loop ask for every row, and looks once in a step. The caller's work is then lost.
func (s *sorted) interrupted() bool {
	s.turns++
	s.stopped = s.stopped || s.turns%parallel.StepRows == 0 && s.ctx.Err() != nil
	return s.stopped
}

// Compute returns a value for each group, given each row's inputs and group number.
func (o *Ordered) Compute(ctx context.Context, in *vector.Batch, numbers []int64, groups int, settings config.Settings) (*vector.Vector, error) {
	picksOne := o.call.Name == "MEDIAN" || isPercentile(o.call.Name)
	p, err := o.percentile()
	if err != nil {
		return nil, err
	}
	if picksOne && !settings.NoFastPaths {
		if values := o.column(in, o.order[0].Expr); values.Form == vector.Ints || values.Form == vector.Floats {
			return p.bySelection(ctx, values, o.order[0].Descending, numbers, groups, settings.WorkerCount())
		}
	}
	keys := []sort.Key{{Values: &vector.Vector{Ints: numbers}}}
	for _, key := range o.order {
		keys = append(keys, sort.Key{Values: o.column(in, key.Expr), Descending: key.Descending, NullsFirst: key.NullsFirst})
	}
	rows, err := new(sort.Sorter).Order(ctx, keys, in.Rows, settings.WorkerCount())
	if err != nil {
		return nil, err
	}
	s := &sorted{ctx: ctx, in: in, keys: keys[1:], rows: rows, starts: make([]int, groups+1)}
	for _, number := range numbers {
		s.starts[number+1]++
	}
	for g := range groups {
		s.starts[g+1] += s.starts[g]
	}
	switch name := o.call.Name; {
	case name == "LISTAGG":
		return o.list(s, groups)
	case name == "STATS_MODE":
		return o.mode(s, groups), ctx.Err()
	case picksOne:
		return p.ofSorted(s, groups), ctx.Err()
	}
	return o.applyFormula(s, groups, settings)
}

func (o *Ordered) column(in *vector.Batch, e plan.Expr) *vector.Vector {
	return in.Columns[o.Inputs.Place(e)]
}

// kept returns the rows of a group that KEEP lets the function see.
func (o *Ordered) kept(s *sorted, g int) []uint32 {
	rows := s.group(g)
	if o.call.Keep == plan.KeepAll || len(rows) == 0 {
		return rows
	}
	keys := s.keys[:len(o.call.OrderBy)]
	if o.call.Keep == plan.KeepFirst {
		return rows[:leadingTies(keys, rows)]
	}
	first := len(rows) - 1
	for first > 0 && sort.Tie(keys, int(rows[first-1]), int(rows[first])) {
		first--
	}
	return rows[first:]
}

// leadingTies counts the rows that equal the first.
func leadingTies(keys []sort.Key, rows []uint32) int {
	n := 1
	for n < len(rows) && sort.Tie(keys, int(rows[0]), int(rows[n])) {
		n++
	}
	return n
}

func (o *Ordered) applyFormula(s *sorted, groups int, settings config.Settings) (*vector.Vector, error) {
	var rows, ids []uint32
	all := make([]uint32, groups)
	for g := range all {
		all[g] = uint32(g)
		for left := o.kept(s, g); len(left) > 0 && !s.interrupted(); {
			rows, ids = append(rows, left[0]), append(ids, uint32(g))
			if IsDistinct(o.call) {
				left = left[leadingTies(s.keys, left):]
			} else {
				left = left[1:]
			}
		}
	}
	t, part := o.layout.newTally(settings), vector.NewBatch(len(o.Inputs))
	t.grow(groups)
	for from := 0; from < len(rows); from += config.MaxBatchRows {
		if err := s.ctx.Err(); err != nil {
			return nil, err
		}
		to := min(len(rows), from+config.MaxBatchRows)
		vector.GatherBatch(part, s.in, rows[from:to])
		t.update(ids[from:to], part)
	}
	if s.stopped {
		return nil, s.ctx.Err()
	}
	return new(finisher).finish(o.formula, t, o.measures, all)
}

// finisher applies formulas for one worker.
type finisher struct {
	measured []Measured
	out      vector.Vector
}

func (f *finisher) finish(formula Formula, t *tally, measures []int, ids []uint32) (*vector.Vector, error) {
	if f.measured == nil {
		f.measured = make([]Measured, len(measures))
	}
	for i, place := range measures {
		t.states[place].read(ids, &f.measured[i])
	}
	return formula.Finish(f.measured, &f.out)
}
