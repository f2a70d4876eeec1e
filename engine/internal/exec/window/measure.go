package window

import (
	"math"

	"github.com/lakebook/lakebook/engine/internal/exec/agg"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/simd"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// measure accumulates a measure over each frame.
func (f frames) measure(kind agg.MeasureKind, args []*vector.Vector, into *agg.Measured) {
	switch {
	case kind == agg.Count || kind == agg.Presence:
		f.count(args, &into.Values)
	case kind == agg.Min || kind == agg.Max:
		f.extreme(args[0], 1-2*mem.Bit(kind == agg.Min), &into.Values)
	case args[0].Form == vector.Floats:
		f.sumFloats(args, into)
	default:
		f.sumExact(args[0], &into.Values)
	}
}

func (f frames) count(args []*vector.Vector, out *vector.Vector) {
	counts := out.MakeInts(len(f.starts), 0)
	if len(args) == 0 || !args[0].HasNulls() {
		for i, start := range f.starts {
			counts[i] = int64(f.ends[i] - start)
		}
		return
	}
	before := make([]int64, len(args[0].Nulls)+1)
	for i, null := range args[0].Nulls {
		before[i+1] = before[i] + int64(mem.Bit(!null))
	}
	f.differences(before, counts)
}

func (f frames) differences(before, out []int64) {
	for i, start := range f.starts {
		out[i] = before[f.ends[i]] - before[start]
	}
}

func (f frames) sumExact(v *vector.Vector, out *vector.Vector) {
	if v.Form == vector.Ints {
		limit := math.MaxInt64 / int64(len(v.Ints))
		if least, greatest := simd.Extremes(v.Ints); -limit <= least && greatest <= limit {
			before := make([]int64, len(v.Ints)+1)
			for i, n := range v.Ints {
				if before[i+1] = before[i]; !v.HasNulls() || !v.Nulls[i] {
					before[i+1] += n
				}
			}
			f.differences(before, out.MakeInts(len(f.starts), v.Scale))
			return
		}
	}
	out.Reset(vector.Ints)
	slide(f, v, types.Total{}, func(i int) types.Total { return types.TotalOf(v.Decimal(i)) }, types.Total.Plus,
		func(sum types.Total) { out.AppendDecimal(sum.Round()) })
}

func (f frames) sumFloats(args []*vector.Vector, into *agg.Measured) {
	v, high := args[0], into.Values.MakeFloats(len(f.starts))[:0]
	into.Low = make([]float64, 0, len(f.starts))
	item := func(i int) agg.Double { return agg.Double{High: v.Floats[i]} }
	if len(args) == 2 {
		item = func(i int) agg.Double { return agg.Product(v.Floats[i], args[1].Floats[i]) }
	}
	slide(f, v, agg.Double{}, item, agg.Double.Plus,
		func(sum agg.Double) { high, into.Low = append(high, sum.High), append(into.Low, sum.Low) })
}

func (f frames) extreme(v *vector.Vector, sign int, out *vector.Vector) {
	const none = math.MaxUint32
	better := func(a, b uint32) uint32 {
		if a == none || b != none && vector.Compare(v, int(b), v, int(a)) == sign {
			return b
		}
		return a
	}
	picks, empty := make([]uint32, 0, len(f.starts)), make([]bool, 0, len(f.starts))
	slide(f, v, none, func(i int) uint32 { return uint32(i) }, better, func(best uint32) {
		picks, empty = append(picks, best%none), append(empty, best == none)
	})
	vector.Gather(out, v, picks)
	out.Nulls = empty
}

// slide combines the items of each frame that are not NULL. It keeps the frame as two parts:
// an older one, with the combination of every suffix, and a newer one that only grows. So
// each item is combined about twice, and nothing is ever subtracted.
func slide[T any](f frames, v *vector.Vector, zero T, item func(int) T, combine func(a, b T) T, emit func(T)) {
	var suffixes []T // Of the older part, shortest first.
	newer, first, middle, last := zero, 0, 0, 0
	for i := range f.starts {
		if f.of.interruptedAt(i) {
			return
		}
		start, end := int(f.starts[i]), int(f.ends[i])
		if start < first || end < last || start >= last {
			newer, middle, last = zero, start, start
		}
		if first = start; start > middle {
			suffixes, newer, middle, last = suffixes[:0], zero, end, end
			for at, suffix := end-1, zero; at >= start; at-- {
				if f.of.interruptedAt(at) {
					return
				}
				if !v.IsNull(at) {
					suffix = combine(item(at), suffix)
				}
				suffixes = append(suffixes, suffix)
			}
		}
		for ; last < end && !f.of.interruptedAt(last); last++ {
			if !v.IsNull(last) {
				newer = combine(newer, item(last))
			}
		}
		if start < middle {
			emit(combine(suffixes[middle-1-start], newer))
		} else {
			emit(newer)
		}
	}
}
