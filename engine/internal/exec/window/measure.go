package window

import (
	"math"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/exec/agg"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/simd"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// measurer accumulates a measure over each of some frames.
type measurer func(f frames, into *agg.Measured)

// measure is something to accumulate, over some of the inputs.
type measure struct {
	kind   agg.MeasureKind
	inputs []int
	digest int // Negative unless the frame is unbounded.
}

func (w *Window) measure(of agg.Measure, unbounded bool) *measure {
	m := &measure{kind: of.Kind, digest: -1}
	for _, e := range [...]plan.Expr{of.Arg, of.Other} {
		if e != nil {
			m.inputs = append(m.inputs, w.Inputs.Place(e))
		}
	}
	if unbounded {
		m.digest = w.digest(m.ofBlocks)
	}
	return m
}

// in returns the measurer of a slice, or nil if the slice has failed.
func (m *measure) in(s *slice) measurer {
	var args []*vector.Vector
	for _, input := range m.inputs {
		args = append(args, s.column(input))
	}
	if s.err != nil {
		return nil
	}
	if !s.isPadded() || m.digest < 0 {
		return s.measurer(m.kind, args)
	}
	digests := &s.digests[m.digest]
	switch m.kind {
	case agg.Count, agg.Presence: // Digests are counts, and so must be added.
		ones := &vector.Vector{Ints: slices.Repeat([]int64{1}, s.rows())}
		ones.InheritNulls(args...)
		return s.exactSum(s.withDigests(ones, digests))
	case agg.SumOfProducts:
		args[1] = s.withDigests(args[1], &vector.Vector{Form: vector.Floats, Floats: slices.Repeat([]float64{1}, digests.Len())})
	}
	args[0] = s.withDigests(args[0], digests)
	return s.measurer(m.kind, args)
}

// ofBlocks digests a block as its measure, followed by what rounding left out of that.
func (m *measure) ofBlocks(s *slice, starts []uint32) (*vector.Vector, error) {
	if m.kind == agg.Sum {
		if v := s.column(m.inputs[0]); s.err == nil && v.Form != vector.Floats {
			return exactSumsOfBlocks(v, starts), nil
		}
	}
	measure, measured := m.in(s), new(agg.Measured)
	if measure == nil {
		return nil, s.err
	}
	var f frames
	for i, end := range starts[1:] {
		f.starts, f.ends = append(f.starts, starts[i], end), append(f.ends, end, end)
	}
	measure(f, measured)
	for i := 0; i < len(measured.Low); i += paddingPerBlock {
		if low := measured.Low[i]; !math.IsNaN(low) { // As it is beside an infinity.
			measured.Values.Floats[i+1] = low
		}
	}
	return &measured.Values, nil
}

func exactSumsOfBlocks(v *vector.Vector, starts []uint32) *vector.Vector {
	sums := new(vector.Vector)
	for i, end := range starts[1:] {
		var total types.Total
		for row := int(starts[i]); row < int(end); row++ {
			if !v.IsNull(row) {
				total.Add(v.Decimal(row))
			}
		}
		sum := total.Round()
		total.Add(sum.Neg())
		sums.AppendDecimal(sum)
		sums.AppendDecimal(total.Round())
	}
	return sums
}

func (s *slice) measurer(kind agg.MeasureKind, args []*vector.Vector) measurer {
	switch {
	case kind == agg.Count || kind == agg.Presence:
		return s.counter(args)
	case kind == agg.Min || kind == agg.Max:
		return s.extreme(args[0], 1-2*mem.Bit(kind == agg.Min))
	case args[0].Form == vector.Floats:
		return s.floatSum(args)
	}
	return s.exactSum(args[0])
}

func (s *slice) counter(args []*vector.Vector) measurer {
	if len(args) == 0 || !slices.Contains(args[0].Nulls, true) {
		return func(f frames, into *agg.Measured) {
			counts := into.Values.MakeInts(len(f.starts), 0)
			for i, start := range f.starts {
				counts[i] = int64(f.ends[i] - start)
			}
		}
	}
	before := s.newTotals()
	for i, null := range args[0].Nulls {
		before[i+1] = before[i] + int64(mem.Bit(!null))
	}
	return differences(before, 0)
}

// differences measures by the running totals at each frame's ends.
func differences(before []int64, scale int) measurer {
	return func(f frames, into *agg.Measured) {
		out := into.Values.MakeInts(len(f.starts), scale)
		for i, start := range f.starts {
			out[i] = before[f.ends[i]] - before[start]
		}
	}
}

func (s *slice) exactSum(v *vector.Vector) measurer {
	if v.Form == vector.Ints {
		limit := math.MaxInt64 / int64(len(v.Ints))
		if least, greatest := simd.Extremes(v.Ints); -limit <= least && greatest <= limit {
			before, total := s.newTotals(), int64(0)
			for i, n := range v.Ints {
				total += n & (int64(mem.Bit(v.HasNulls() && v.Nulls[i])) - 1)
				before[i+1] = total
			}
			return differences(before, v.Scale)
		}
	}
	sums := newSlider(s, v, types.Total{}, func(i int) types.Total { return types.TotalOf(v.Decimal(i)) }, types.Total.Plus)
	return func(f frames, into *agg.Measured) {
		into.Values.Reset(vector.Ints)
		sums.slide(f, func(_ int, sum types.Total) { into.Values.AppendDecimal(sum.Round()) })
	}
}

func (s *slice) floatSum(args []*vector.Vector) measurer {
	v := args[0]
	item := func(i int) agg.Double { return agg.Double{High: v.Floats[i]} }
	if len(args) == 2 {
		item = func(i int) agg.Double { return agg.Product(v.Floats[i], args[1].Floats[i]) }
	}
	sums := newSlider(s, v, agg.Double{}, item, agg.Double.Plus)
	return func(f frames, into *agg.Measured) {
		high, low := into.Values.MakeFloats(len(f.starts)), mem.Resize(into.Low, len(f.starts))
		into.Low = low
		sums.slide(f, func(i int, sum agg.Double) { high[i], low[i] = sum.High, sum.Low })
	}
}

func (s *slice) extreme(v *vector.Vector, sign int) measurer {
	better := func(a, b uint32) uint32 {
		if a == none || b != none && vector.Compare(v, int(b), v, int(a)) == sign {
			return b
		}
		return a
	}
	best := newSlider(s, v, none, func(i int) uint32 { return uint32(i) }, better)
	return func(f frames, into *agg.Measured) {
		picks, empty := make([]uint32, len(f.starts)), make([]bool, len(f.starts))
		best.slide(f, func(i int, position uint32) { picks[i], empty[i] = position%none, position == none })
		vector.Gather(&into.Values, v, picks)
		into.Values.Nulls = empty
	}
}
