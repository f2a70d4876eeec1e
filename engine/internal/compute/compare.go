package compute

import (
	"math"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/simd"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// Outcomes is a set of the ways in which one value can compare with another. It lets one
// loop serve all six operators.
type Outcomes uint8

// The outcomes.
const (
	Below Outcomes = 1 << iota
	Equal
	Above
)

// has returns 1 if the set holds an order of -1, 0 or 1.
func (o Outcomes) has(order int) int { return int(o) >> (uint(order+1) & 3) & 1 }

// Comparer compares two vectors row by row. The zero value is ready for use.
type Comparer struct{ left, right vector.Vector }

// Select picks the rows at which two flat vectors are not NULL, and compare as wanted.
func (c *Comparer) Select(buffer vector.Selection, a, b *vector.Vector, want Outcomes) vector.Selection {
	sel, n := mem.Resize(buffer, a.Len()), 0
	scale := max(a.Scale, b.Scale)
	if x, y := a.AtScale(scale, &c.left), b.AtScale(scale, &c.right); x != nil && y != nil {
		n = simd.SelectOrdered(sel, x.Ints, y.Ints, uint8(want))
	} else if a.Form == vector.Texts && (want == Equal || want == Below|Above) {
		for i, span := range a.Spans {
			sel[n] = uint16(i)
			n += mem.Bit(SameText(a.Bytes, span, b.Bytes, b.Spans[i]) == (want == Equal))
		}
	} else if a.Form == vector.Floats {
		n = compareFloats(sel, a.Floats, b.Floats, want)
	} else {
		for i := range sel {
			sel[n] = uint16(i)
			n += want.has(vector.Compare(a, i, b, i))
		}
	}
	return DropNulls(DropNulls(sel[:n], a), b)
}

func compareFloats(sel vector.Selection, a, b []float64, want Outcomes) (n int) {
	b = b[:len(a)]
	for i, x := range a {
		y := b[i]
		sel[n] = uint16(i)
		n += want.has(mem.Bit(x > y) - mem.Bit(x < y) + mem.Bit(math.IsNaN(x)) - mem.Bit(math.IsNaN(y)))
	}
	return n
}

// FloatKey maps floats to integers in Oracle's order: the zeros are equal, and NaN is highest.
func FloatKey(f float64) int64 {
	const infinity = 0x7ff << 52
	bits := int64(math.Float64bits(f))
	sign := bits >> 63
	magnitude := bits & math.MaxInt64
	if magnitude > infinity {
		return infinity + 1
	}
	return (magnitude ^ sign) - sign
}

// KeyFloat undoes FloatKey.
func KeyFloat(key int64) float64 {
	if key < 0 {
		return -math.Float64frombits(uint64(-key))
	}
	return math.Float64frombits(uint64(key))
}

// FloatKeys fills a buffer with the key of each float.
func FloatKeys(buffer []int64, floats []float64) []int64 {
	keys := mem.Resize(buffer, len(floats))
	for i, f := range floats {
		keys[i] = FloatKey(f)
	}
	return keys
}

// Unsigned maps integers to words in the same order.
func Unsigned(n int64) uint64 { return uint64(n) ^ 1<<63 }

// Signed undoes Unsigned.
func Signed(word uint64) int64 { return int64(word ^ 1<<63) }
