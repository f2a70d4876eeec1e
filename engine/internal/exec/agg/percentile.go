package agg

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/compute"
	"github.com/lakebook/lakebook/engine/internal/eval"
	"github.com/lakebook/lakebook/engine/internal/exec/pile"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/parallel"
	"github.com/lakebook/lakebook/engine/internal/simd"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// percentile is MEDIAN, PERCENTILE_CONT or PERCENTILE_DISC over some groups. For each it finds a
// pair of neighbouring values, and then goes some way from the first to the second.
type percentile struct {
	*Groups
	column               int
	fraction             types.Decimal
	discrete, descending bool
	starts               []int // Of each group's values.
}

func (o *Ordered) percentile(g *Groups) (out *vector.Vector, err error) {
	fraction, kind := types.NewExact(types.Number, types.NewDecimal(5, 1)), o.call.Column.Typ.Kind
	if o.call.Name != "MEDIAN" {
		if fraction, err = eval.Constant(o.call.Args[0]); err != nil {
			return nil, err
		}
	}
	p := percentile{g, o.arg, fraction.Exact, o.call.Name == "PERCENTILE_DISC", o.keys[0].Descending, nil}
	if p.starts, err = g.starts(o.arg); err != nil {
		return nil, err
	}
	find := p.bySorting
	if form := g.rows.Columns[o.arg].Form; (form == vector.Ints || form == vector.Floats) && !g.settings.NoFastPaths {
		find = p.bySelection
	}
	pairs, err := find()
	if err != nil {
		return nil, err
	}
	out = vector.New(kind)
	for from, to := range parallel.Steps(g.ctx, 0, g.count) {
		for number := from; number < to; number++ {
			if p.size(number) == 0 || fraction.IsNull() {
				out.AppendNull()
				continue
			}
			_, _, weight := p.locate(number)
			interpolate(out, kind, pairs, 2*number, weight)
		}
	}
	return out, g.ctx.Err()
}

func (p *percentile) size(number int) int { return p.starts[number+1] - p.starts[number] }

// locate returns the places of a group's pair among its ascending values, and how far to go.
func (p *percentile) locate(number int) (first, second int, weight types.Decimal) {
	n := p.size(number)
	exact := p.fraction.Mul(types.NewDecimal(int64(n-mem.Bit(!p.discrete)), 0))
	whole, _ := exact.Trunc(0).Int64(0)
	if first, weight = int(whole), exact.Sub(exact.Trunc(0)); p.discrete {
		first, weight = max(0, first+weight.Sign()-1), types.Decimal{}
	}
	if second = first + weight.Sign(); p.descending {
		first, second = n-1-first, n-1-second
	}
	return first, second, weight
}

func interpolate(out *vector.Vector, kind types.Kind, pairs *vector.Vector, first int, weight types.Decimal) {
	if vector.Compare(pairs, first, pairs, first+1) == 0 {
		out.AppendRow(pairs, first)
		return
	}
	if pairs.Form == vector.Floats {
		w := weight.Float64()
		out.AppendFloat(float64((1-w)*pairs.Floats[first]) + float64(w*pairs.Floats[first+1]))
		return
	}
	low := pairs.Decimal(first)
	between := low.Add(pairs.Decimal(first + 1).Sub(low).Mul(weight))
	switch kind {
	case types.Date:
		between = between.Round(0)
	case types.Timestamp, types.IntervalDS:
		between = between.Round(9)
	}
	out.AppendDecimal(between)
}

func (p *percentile) bySorting() (*vector.Vector, error) {
	valuesOf, err := p.sortValues(p.column, p.starts)
	if err != nil {
		return nil, err
	}
	places := slices.Repeat([]pile.Place{noPlace}, 2*p.count)
	for from, to := range parallel.Steps(p.ctx, 0, p.count) {
		for number := from; number < to; number++ {
			if rows := valuesOf(number).Places; len(rows) > 0 {
				first, second, _ := p.locate(number)
				places[2*number], places[2*number+1] = p.rows.Bare(rows[first]), p.rows.Bare(rows[second])
			}
		}
	}
	return p.gather(p.column, places)
}

// bySelection finds the pairs of integers or floats without sorting them.
func (p *percentile) bySelection() (*vector.Vector, error) {
	words, err := p.list(p.column, p.starts)
	if err != nil {
		return nil, err
	}
	const groupsPerTask = 256
	keys, workers := make([]int64, 2*p.count), parallel.WorkersFor(len(words), p.settings.WorkerCount())
	step := 1 + (groupsPerTask-1)*mem.Bit(p.count > groupsPerTask*workers)
	err = parallel.For(p.ctx, workers, (p.count+step-1)/step, func(_, task int) error {
		for number := task * step; number < min(p.count, (task+1)*step); number++ {
			group := words[p.starts[number]:p.starts[number+1]]
			if len(group) == 0 {
				continue
			}
			first, second, _ := p.locate(number)
			simd.SelectNth(group, min(first, second))
			lower, upper := group[min(first, second)], slices.Min(group[max(first, second):])
			if first > second {
				lower, upper = upper, lower
			}
			keys[2*number], keys[2*number+1] = compute.Signed(lower), compute.Signed(upper)
		}
		return nil
	})
	column := p.rows.Columns[p.column]
	if column.Form == vector.Ints {
		return &vector.Vector{Ints: keys, Scale: column.Scale}, err
	}
	pairs := vector.New(types.BinaryDouble)
	for _, key := range keys {
		pairs.AppendFloat(compute.KeyFloat(key))
	}
	return pairs, err
}
