package agg

import (
	"github.com/lakebook/lakebook/engine/internal/compute"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/simd"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// numberExtreme is MIN or MAX of exact values, or of floats by their integer keys.
type numberExtreme struct {
	arg              *argument
	greatest, floats bool
	best             vector.Vector // NULL until a group has a value.

	keys, present, aligned vector.Vector
	rows                   vector.Selection
	ids                    []uint32
}

func (e *numberExtreme) size() int64 { return e.best.Size() }

func (e *numberExtreme) grow(groups int) {
	known := e.best.Len()
	if e.best.Form == vector.Ints {
		e.best.Ints = mem.ZeroExtend(e.best.Ints, groups)
	} else {
		e.best.Decimals = mem.ZeroExtend(e.best.Decimals, groups)
	}
	for flags := e.best.NullFlags(); known < groups; known++ {
		flags[known] = true
	}
}

func (e *numberExtreme) update(ids []uint32, _ int) {
	v := e.arg.flat()
	if e.floats {
		e.keys.Ints, e.keys.Nulls = compute.FloatKeys(e.keys.Ints, v.Floats), v.Nulls
		v = &e.keys
	}
	e.offer(ids, v)
}

func (e *numberExtreme) offer(ids []uint32, v *vector.Vector) {
	if compute.AnyNull(v) {
		if e.rows = compute.SelectNulls(e.rows, v, false); len(e.rows) == 0 {
			return
		}
		if ids != nil {
			e.ids = mem.Resize(e.ids, len(e.rows))
			vector.Pick(e.ids, ids, e.rows)
			ids = e.ids
		}
		vector.Gather(&e.present, v, e.rows)
		v = &e.present
	}
	if e.best.RaiseScale(v.Scale); e.best.Form == vector.Ints {
		if aligned := v.AtScale(e.best.Scale, &e.aligned); aligned != nil {
			e.offerInts(ids, aligned.Ints)
			return
		}
	}
	e.best.Widen()
	for i, id := range orFirstGroup(ids, v.Len()) {
		if d := v.Decimal(i); e.best.Nulls[id] || d.Cmp(e.best.Decimals[id]) > 0 == e.greatest {
			e.best.Decimals[id], e.best.Nulls[id] = d, false
		}
	}
}

func (e *numberExtreme) offerInts(ids []uint32, values []int64) {
	if ids == nil {
		least, greatest := simd.Extremes(values)
		ids, values = firstGroup[:2], []int64{least, greatest}
	}
	// Complementing both sides reverses their order, so one loop finds either extreme.
	best, unseen, flip := e.best.Ints, e.best.Nulls[:len(e.best.Ints)], -int64(mem.Bit(!e.greatest))
	for i, id := range ids[:len(values)] {
		if values[i]^flip > best[id]^flip || unseen[id] {
			best[id], unseen[id] = values[i], false
		}
	}
}

func (e *numberExtreme) merge(ids []uint32, other state, first int) {
	var theirs vector.Vector
	theirs.View(&other.(*numberExtreme).best, first, first+len(ids))
	e.offer(ids, &theirs)
}

func (e *numberExtreme) read(ids []uint32, into *Measured) {
	if !e.floats {
		vector.Gather(&into.Values, &e.best, ids)
		return
	}
	floats := into.Values.MakeFloats(len(ids))
	for i, id := range ids {
		floats[i] = compute.KeyFloat(e.best.Ints[id])
	}
	vector.Pick(into.Values.NullFlags(), e.best.Nulls, ids)
}
