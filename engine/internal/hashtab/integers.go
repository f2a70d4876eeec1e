package hashtab

import (
	"math"

	"github.com/lakebook/lakebook/engine/internal/compute"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/simd"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// An array may span this many values, or this many for each key, if that is more.
const (
	denseSpan       = 1 << 20
	denseSpanPerKey = 12
)

// denseArray maps integers from base on to their number plus one.
type denseArray struct {
	base int64
	ids  []uint32
}

// assignIntegers fills t.ids and t.fresh without hashing, if the key allows that.
func (t *Table) assignIntegers(key *vector.Vector) bool {
	known := t.Keys.Columns[0]
	if key.Form != vector.Ints || compute.AnyNull(key) || t.Len() > 0 && key.Scale != known.Scale {
		return false
	}
	t.fresh = mem.Resize(t.fresh, len(key.Ints))
	if t.mode == ascending {
		if t.assignAscending(key.Ints, known.Ints) {
			return true
		}
		t.mode = dense
	}
	least, greatest := simd.Extremes(key.Ints)
	if !t.array.cover(least, greatest, known.Ints) {
		return false
	}
	next, fresh := uint32(t.Len()), t.fresh[:0]
	ids, array, base := t.ids[:len(key.Ints)], t.array.ids, t.array.base
	for i, n := range key.Ints {
		id := array[n-base]
		if id == 0 {
			next++
			id, array[n-base] = next, next
			fresh = append(fresh, uint16(i))
		}
		ids[i] = id - 1
	}
	t.fresh = fresh
	return true
}

func (t *Table) assignAscending(values, known []int64) bool {
	last := values[0] - 1
	if len(known) > 0 {
		last = known[len(known)-1]
	}
	ids, fresh, added, descents := t.ids[:len(values)], t.fresh, 0, 0
	for i, n := range values {
		fresh[added] = uint16(i)
		added += mem.Bit(n != last)
		descents |= mem.Bit(n < last)
		ids[i], last = uint32(len(known)+added-1), n
	}
	t.fresh = fresh[:added]
	return descents == 0
}

// cover makes the array reach from least to greatest and hold the known keys, if that is affordable.
func (a *denseArray) cover(least, greatest int64, known []int64) bool {
	if a.ids != nil && least >= a.base && uint64(greatest-a.base) < uint64(len(a.ids)) {
		return true
	}
	if len(known) > 0 {
		low, high := simd.Extremes(known)
		least, greatest = min(least, low), max(greatest, high)
	}
	span := uint64(greatest - least)
	if span >= uint64(max(denseSpan, denseSpanPerKey*len(known))) || least < math.MinInt64/2 || greatest > math.MaxInt64/2 {
		return false
	}
	margin := int64(span/2 + 16) // So that a range that keeps growing is rebuilt only a few times.
	a.base = least - margin
	if least >= 0 {
		a.base = max(a.base, 0)
	}
	a.ids = make([]uint32, greatest+margin-a.base)
	for id, n := range known {
		a.ids[n-a.base] = uint32(id + 1)
	}
	return true
}
