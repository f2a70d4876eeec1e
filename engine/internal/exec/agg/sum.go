package agg

import (
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/simd"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// floatSum adds floats, or products of two.
type floatSum struct {
	arg, factor *argument
	sums        []Double
}

func (s *floatSum) grow(groups int) { s.sums = mem.ZeroExtend(s.sums, groups) }
func (s *floatSum) size() int64     { return mem.SizeOf(s.sums) }

func (s *floatSum) update(ids []uint32, rows int) {
	values, sums := s.arg.summands().Floats, s.sums
	if s.factor != nil {
		factors := s.factor.summands().Floats
		for i, id := range orFirstGroup(ids, rows) {
			sums[id] = sums[id].Plus(Product(values[i], factors[i]))
		}
		return
	}
	done := simd.SumFloatBlocks(len(sums), ids, values, func(group int, lanes simd.FloatLanes) {
		for lane, high := range lanes.High {
			sums[group] = sums[group].Plus(Double{high, lanes.Low[lane]})
		}
	})
	values = values[done:]
	for i, id := range orFirstGroup(ids, rows)[done:][:len(values)] {
		sum := &sums[id]
		*sum = sum.Add(values[i])
	}
}

func (s *floatSum) merge(ids []uint32, other state, first int) {
	more := other.(*floatSum).sums[first:]
	for i, id := range ids {
		s.sums[id] = s.sums[id].Plus(more[i])
	}
}

func (s *floatSum) read(ids []uint32, into *Measured) {
	high := into.Values.MakeFloats(len(ids))
	into.Low = mem.Resize(into.Low, len(ids))
	for i, id := range ids {
		high[i], into.Low[i] = s.sums[id].High, s.sums[id].Low
	}
}

// exactSum adds in int64, and carries what overflows into decimals.
type exactSum struct {
	arg     *argument
	scale   int
	sums    []int64
	carries []types.Total // Nil until there is one.
	scratch vector.Vector
}

func (s *exactSum) size() int64 { return mem.SizeOf(s.sums) + mem.SizeOf(s.carries) }

func (s *exactSum) grow(groups int) {
	if s.sums = mem.ZeroExtend(s.sums, groups); s.carries != nil {
		s.carries = mem.ZeroExtend(s.carries, groups)
	}
}

// wide returns the carries, which it makes if there are none.
func (s *exactSum) wide() []types.Total {
	s.carries = mem.ZeroExtend(s.carries, len(s.sums))
	return s.carries
}

func (s *exactSum) carry(id uint32, d types.Decimal) { s.wide()[id].Add(d) }

func (s *exactSum) update(ids []uint32, _ int) { s.add(ids, s.arg.summands()) }

func (s *exactSum) add(ids []uint32, v *vector.Vector) {
	if v.Scale > s.scale {
		s.raiseScale(v.Scale)
	}
	aligned := v.AtScale(s.scale, &s.scratch)
	if aligned == nil {
		carries := s.wide()
		for i, id := range orFirstGroup(ids, v.Len()) {
			carries[id].Add(v.Decimal(i))
		}
		return
	}
	done := simd.SumIntBlocks(s.sums, ids, aligned.Ints)
	for ids, values := orFirstGroup(ids, v.Len())[done:], aligned.Ints[done:]; len(values) > 0; {
		added := addUntilOverflow(s.sums, ids, values)
		if ids, values = ids[added:], values[added:]; len(values) > 0 {
			s.carry(ids[0], types.NewDecimal(s.sums[ids[0]], s.scale))
			s.sums[ids[0]] = 0
		}
	}
}

func addUntilOverflow(sums []int64, ids []uint32, values []int64) int {
	for i, id := range ids[:len(values)] {
		sum, value := sums[id], values[i]
		next := sum + value
		if (sum^next)&(value^next) < 0 {
			return i
		}
		sums[id] = next
	}
	return len(values)
}

func (s *exactSum) raiseScale(scale int) {
	if !vector.Rescale(s.sums, s.sums, scale-s.scale) {
		for id, sum := range s.sums {
			s.carry(uint32(id), types.NewDecimal(sum, s.scale))
		}
		clear(s.sums)
	}
	s.scale = scale
}

func (s *exactSum) merge(ids []uint32, other state, first int) {
	o := other.(*exactSum)
	s.add(ids, &vector.Vector{Ints: o.sums[first:][:len(ids)], Scale: o.scale})
	if o.carries != nil {
		carries := s.wide()
		for i, id := range ids {
			carries[id] = carries[id].Plus(o.carries[first+i])
		}
	}
}

func (s *exactSum) read(ids []uint32, into *Measured) {
	if s.carries == nil {
		vector.Pick(into.Values.MakeInts(len(ids), s.scale), s.sums, ids)
		return
	}
	into.Values.Reset(vector.Ints)
	for _, id := range ids {
		into.Values.AppendDecimal(s.carries[id].Plus(types.TotalOf(types.NewDecimal(s.sums[id], s.scale))).Round())
	}
}
