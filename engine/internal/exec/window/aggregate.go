package window

import (
	"github.com/lakebook/lakebook/engine/internal/exec/agg"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

func (w *Window) aggregate(call plan.WindowCall) function {
	formula, ok := agg.FormulaOf(call.AggregateCall)
	switch simple := ok && call.Keep == plan.KeepAll && !agg.IsDistinct(call.AggregateCall); {
	case simple && w.node.SeesWholePartition(call.Frame):
		return spread(w.overFrames(formula, partitionFrames))
	case simple:
		return w.overFrames(formula, w.framer(call.Frame))
	case w.node.SeesWholePartition(call.Frame):
		return spread(w.ordered(call))
	}
	return func(*slice, *vector.Vector) (*vector.Vector, error) {
		const orderNotAllowed sqlerr.Code = 30487
		return nil, sqlerr.New(orderNotAllowed, "ORDER BY or a frame is not allowed in the window of this %s", call.Name)
	}
}

func partitionFrames(s *slice) (frames, error) {
	f := frames{of: s}
	for from, to := range s.eachPartition {
		f.starts, f.ends = append(f.starts, uint32(from)), append(f.ends, uint32(to))
	}
	return f, nil
}

// spread gives each row the value that a function computed for its partition.
func spread(perPartition function) function {
	return func(s *slice, out *vector.Vector) (*vector.Vector, error) {
		values, err := perPartition(s, new(vector.Vector))
		if err != nil {
			return nil, err
		}
		dict := new(vector.Vector)
		dict.View(values, 0, values.Len())
		numberPartitions(s, out.MakeCodes(len(s.rows), dict))
		return out, nil
	}
}

func numberPartitions[T int64 | uint32](s *slice, numbers []T) {
	var number T
	for from, to := range s.eachPartition {
		for i := from; i < to; i++ {
			numbers[i] = number
		}
		number++
	}
}

func (w *Window) ordered(call plan.WindowCall) function {
	ordered := agg.NewOrdered(call.AggregateCall)
	var inputs []int
	for _, e := range ordered.Inputs {
		inputs = append(inputs, w.Inputs.Place(e))
	}
	return func(s *slice, _ *vector.Vector) (*vector.Vector, error) {
		in, numbers := &vector.Batch{Rows: len(s.rows)}, make([]int64, len(s.rows))
		for _, input := range inputs {
			in.Columns = append(in.Columns, s.column(input))
		}
		numberPartitions(s, numbers)
		return ordered.Compute(s.ctx, in, numbers, len(s.partitions)-1, s.settings)
	}
}

func (w *Window) overFrames(formula agg.Formula, framer func(*slice) (frames, error)) function {
	inputs := make([][]int, len(formula.Measures))
	for i, m := range formula.Measures {
		for _, e := range [...]plan.Expr{m.Arg, m.Other} {
			if e != nil {
				inputs[i] = append(inputs[i], w.Inputs.Place(e))
			}
		}
	}
	return func(s *slice, out *vector.Vector) (*vector.Vector, error) {
		f, err := framer(s)
		if err != nil {
			return nil, err
		}
		measured := make([]agg.Measured, len(inputs))
		for i, m := range formula.Measures {
			var args []*vector.Vector
			for _, input := range inputs[i] {
				args = append(args, s.column(input))
			}
			if f.measure(m.Kind, args, &measured[i]); s.ctx.Err() != nil {
				return nil, s.ctx.Err()
			}
		}
		return s.inSteps(len(f.starts), out, func(from, to int, out *vector.Vector) (*vector.Vector, error) {
			if to-from == len(f.starts) {
				return formula.Finish(measured, out)
			}
			part := make([]agg.Measured, len(measured))
			for i, whole := range measured {
				var view vector.Vector
				view.View(&whole.Values, from, to)
				if part[i].Values.Append(&view); whole.Low != nil { // A copy, since Finish may change it.
					part[i].Low = whole.Low[from:to]
				}
			}
			return formula.Finish(part, out)
		})
	}
}

// ratio prepares RATIO_TO_REPORT, which is NULL where the sum is 0.
func (w *Window) ratio(call plan.WindowCall) function {
	arg := call.Args[0]
	call.Name, call.Frame = "SUM", plan.Frame{}
	sum, input, divide := w.aggregate(call), w.Inputs.Place(arg), agg.Operator("/", arg.Type(), arg.Type())
	return func(s *slice, out *vector.Vector) (*vector.Vector, error) {
		coded, err := sum(s, new(vector.Vector))
		if err != nil {
			return nil, err
		}
		kernel := divide.NewKernel()
		return s.inSteps(len(s.rows), out, func(from, to int, out *vector.Vector) (*vector.Vector, error) {
			var values, codes vector.Vector
			values.View(s.column(input), from, to)
			codes.View(coded, from, to)
			sums := codes.Flat(new(vector.Vector))
			for i := range to - from {
				if sums.Form == vector.Floats && sums.Floats[i] == 0 || sums.Form != vector.Floats && sums.Decimal(i).Sign() == 0 {
					sums.NullFlags()[i] = true
				}
			}
			return out, kernel([]*vector.Vector{&values, sums}, to-from, out)
		})
	}
}
