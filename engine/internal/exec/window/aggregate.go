package window

import (
	"github.com/lakebook/lakebook/engine/internal/exec/agg"
	"github.com/lakebook/lakebook/engine/internal/exec/pile"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/parallel"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

func (w *Window) aggregate(call plan.WindowCall) function {
	formula, ok := agg.FormulaOf(call.AggregateCall)
	switch simple := ok && call.Keep == plan.KeepAll && !agg.IsDistinct(call.AggregateCall); {
	case simple && w.node.SeesWholePartition(call.Frame):
		return spread(w.overPartitions(formula))
	case simple:
		return w.overFrames(formula, w.frame(call.Frame))
	case w.node.SeesWholePartition(call.Frame):
		w.NeedsWholePartitions = true
		return spread(w.ordered(call))
	}
	return func(*slice) (evaluator, error) {
		const orderNotAllowed sqlerr.Code = 30487
		return nil, sqlerr.New(orderNotAllowed, "ORDER BY or a frame is not allowed in the window of this %s", call.Name)
	}
}

// perPartition computes a value for each partition of a slice.
type perPartition func(s *slice) (*vector.Vector, error)

// spread gives each row the value of its partition.
func spread(compute perPartition) function {
	return func(s *slice) (evaluator, error) {
		values, err := compute(s)
		return func(p *piece) (*vector.Vector, error) {
			numberPartitions(p, p.out.MakeCodes(p.size(), values))
			return &p.out, nil
		}, err
	}
}

func numberPartitions[T int64 | uint32](p *piece, numbers []T) {
	for o := range p.eachPartition {
		for i := o.from; i < o.to; i++ {
			numbers[i-p.from] = T(o.number)
		}
	}
}

func (w *Window) ordered(call plan.WindowCall) perPartition {
	var own agg.Inputs
	ordered, inputs := agg.NewOrdered(call.AggregateCall, &own), []int(nil)
	for _, e := range own {
		inputs = append(inputs, w.Inputs.Place(e))
	}
	return func(s *slice) (*vector.Vector, error) {
		var packer pile.Packer
		var blocks []*pile.Block
		in := vector.NewBatch(len(inputs) + 1)
		for from, to := range parallel.Steps(s.ctx, 0, s.rows()) {
			for c, input := range inputs {
				s.stored.Columns[input].Gather(in.Columns[c], s.Places[from:to])
			}
			in.Rows = to - from
			numberPartitions(&piece{slice: s, from: from, to: to}, in.Columns[len(inputs)].MakeInts(in.Rows, 0))
			blocks = append(blocks, packer.Pack(in))
		}
		groups, err := agg.NewGroups(s.ctx, blocks, len(s.partitions)-1, s.settings)
		if err != nil {
			return nil, err
		}
		return ordered.Compute(groups)
	}
}

// formulaOver is a formula that is ready for frames of one slice.
type formulaOver func(f frames, p *piece) (*vector.Vector, error)

func (w *Window) formula(formula agg.Formula, unbounded bool) func(*slice) formulaOver {
	measures := make([]*measure, len(formula.Measures))
	for i, m := range formula.Measures {
		measures[i] = w.measure(m, unbounded)
	}
	return func(s *slice) formulaOver {
		measurers := make([]measurer, len(measures))
		for i, m := range measures {
			measurers[i] = m.in(s)
		}
		return func(f frames, p *piece) (*vector.Vector, error) {
			if s.err != nil {
				return nil, s.err
			}
			p.measured = mem.ZeroExtend(p.measured, len(measurers))
			for i, measure := range measurers {
				measure(f, &p.measured[i])
			}
			return formula.Finish(p.measured, &p.out)
		}
	}
}

func (w *Window) overPartitions(formula agg.Formula) perPartition {
	prepare := w.formula(formula, true)
	return func(s *slice) (*vector.Vector, error) {
		return prepare(s)(frames{s.partitions[:len(s.partitions)-1], s.partitions[1:]}, new(piece))
	}
}

func (w *Window) overFrames(formula agg.Formula, frame framer) function {
	prepare := w.formula(formula, frame.isUnbounded())
	return func(s *slice) (evaluator, error) {
		over, framer := prepare(s), frame.in(s)
		return func(p *piece) (*vector.Vector, error) {
			if err := framer.find(p); err != nil {
				return nil, err
			}
			return over(p.frames, p)
		}, nil
	}
}

// ratio prepares RATIO_TO_REPORT, which is NULL where the sum is 0.
func (w *Window) ratio(call plan.WindowCall) function {
	arg := call.Args[0]
	call.Name, call.Frame = "SUM", plan.Frame{}
	sum, input, divide := w.aggregate(call), w.Inputs.Place(arg), plan.Apply("/", arg, arg).Fn
	return func(s *slice) (evaluator, error) {
		summed, err := sum(s)
		all := s.column(input)
		return func(p *piece) (*vector.Vector, error) {
			coded, err := summed(p)
			if err != nil {
				return nil, err
			}
			var values vector.Vector
			values.View(all, p.from, p.to)
			sums := coded.Flat(&p.fallback)
			for i := range p.size() {
				if sums.Form == vector.Floats && sums.Floats[i] == 0 || sums.Form != vector.Floats && sums.Decimal(i).Sign() == 0 {
					sums.NullFlags()[i] = true
				}
			}
			return &p.out, divide.NewKernel()([]*vector.Vector{&values, sums}, p.size(), &p.out)
		}, err
	}
}
