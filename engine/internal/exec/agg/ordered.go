package agg

import (
	"cmp"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/exec/pile"
	"github.com/lakebook/lakebook/engine/internal/exec/sort"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// Ordered computes an aggregate from all the rows at once, by sorting them within their
// groups. It serves the functions that have no formula, KEEP, and DISTINCT in a window.
type Ordered struct {
	call       plan.AggregateCall
	keys       []sort.Key
	arg        int // Among the inputs.
	hasFormula bool
	formula    Formula
	layout     layout
	measures   []int
}

// NewOrdered prepares a call, and adds what it needs of each row to some inputs.
func NewOrdered(call plan.AggregateCall, inputs *Inputs) *Ordered {
	o, order := &Ordered{call: call}, call.OrderBy
	if o.formula, o.hasFormula = FormulaOf(call); o.hasFormula {
		o.measures = o.layout.add(o.formula, inputs)
	}
	if len(order) == 0 && call.Name != "LISTAGG" || o.hasFormula && IsDistinct(call) {
		order = append(slices.Clip(order), plan.SortKey{Expr: call.Args[0]})
	}
	if o.keys = inputs.SortKeys(order); call.Name == "LISTAGG" {
		o.arg = inputs.Place(call.Args[0])
	} else if len(o.keys) > 0 {
		o.arg = o.keys[0].Column
	}
	return o
}

// Compute returns a value for each group.
func (o *Ordered) Compute(g *Groups) (*vector.Vector, error) {
	switch {
	case o.hasFormula:
		return o.applyFormula(g)
	case g.rows == nil:
		return vector.FromValues(o.call.Column.Typ.Kind, make([]types.Value, g.count)...), nil
	case o.call.Name == "LISTAGG":
		return o.list(g)
	case o.call.Name == "STATS_MODE":
		return o.mode(g)
	}
	return o.percentile(g)
}

// kept returns the rows of a group that KEEP lets the function see.
func (o *Ordered) kept(rows sort.Order) sort.Order {
	from, to, keys := 0, len(rows.Places), uint16(1+len(o.call.OrderBy))
	switch {
	case to == 0:
	case o.call.Keep == plan.KeepFirst:
		for to = 1; to < len(rows.Places) && rows.Shared[to] >= keys; to++ {
		}
	case o.call.Keep == plan.KeepLast:
		for from = to - 1; from > 0 && rows.Shared[from] >= keys; from-- {
		}
	}
	return rows.Part(from, to)
}

func (o *Ordered) applyFormula(g *Groups) (*vector.Vector, error) {
	t, all := o.layout.newTally(g.settings), make([]uint32, g.count)
	for number := range all {
		all[number] = uint32(number)
	}
	if t.grow(g.count); g.rows != nil {
		if err := o.measure(g, t); err != nil {
			return nil, err
		}
	}
	return new(finisher).finish(o.formula, t, o.measures, all)
}

func (o *Ordered) measure(g *Groups, t *tally) error {
	s, err := g.sort(o.keys)
	var places []pile.Place
	var ids []uint32
	in, isDistinct := vector.NewBatch(len(g.rows.Columns)), IsDistinct(o.call)
	flush := func() error {
		for _, arg := range t.inUse {
			g.rows.Columns[arg.place].Gather(in.Columns[arg.place], places)
		}
		if in.Rows = len(places); in.Rows > 0 {
			t.update(ids, in)
		}
		places, ids = places[:0], ids[:0]
		return g.ctx.Err()
	}
	for number := 0; number < g.count && err == nil; number++ {
		rows := o.kept(s.group(number))
		for i := 0; i < len(rows.Places) && err == nil; i++ {
			if isDistinct && i > 0 && int(rows.Shared[i]) > len(o.keys) {
				continue
			}
			if places, ids = append(places, rows.Places[i]), append(ids, uint32(number)); len(places) == config.MaxBatchRows {
				err = flush()
			}
		}
	}
	return cmp.Or(err, flush())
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
