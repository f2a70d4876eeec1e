package hashtab

import (
	"math"
	"math/bits"

	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/simd"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

const (
	packedBits = 96

	mostInterned    = 1 << 16
	internedEntries = 1 << 12 // A dictionary that is no larger suggests a column with few values.
)

// packing is a place for each column, in up to 96 bits. Keys are equal just when those are.
type packing []packedField

type packedField struct {
	form     vector.Form // Coded for a column that is held as its number in a table of its own.
	at, bits uint
	base     int64 // Of Ints: it lies below all the values, and stands for NULL.
	scale    int
	interned *Table
}

// newPacking returns a packing that holds all the keys in some batches, or nil if there is none.
// The columns that old has interned, or that are first met with a small dictionary, are interned.
// A field of integers, or one that is interned, gets up to headroom more bits to grow into.
func newPacking(old packing, headroom uint, batches ...*vector.Batch) packing {
	p, used, ranges := make(packing, len(batches[0].Columns)), uint(0), uint(0)
	for c := range p {
		f, first := &p[c], batches[0].Columns[c]
		switch {
		case old == nil && len(p) > 1 && first.Form == vector.Coded && first.Dict.Form != vector.Ints && first.Dict.Len() <= internedEntries:
			f.intern(New(1, config.Settings{}), first, batches[0].Rows)
		case old != nil && old[c].interned != nil && old[c].interned.Len() < mostInterned:
			f.intern(old[c].interned, first, batches[0].Rows)
		case !f.fit(c, batches):
			return nil
		}
		used, ranges = used+f.bits, ranges+uint(mem.Bit(f.form == vector.Ints || f.form == vector.Coded))
	}
	if used > packedBits {
		return nil
	}
	room := uint(packedBits)
	if used <= 64 { // One word is quicker.
		room = 64
	}
	spare, at := min(headroom, (room-used)/max(1, ranges)), uint(0)
	for c := range p {
		f := &p[c]
		if extra := min(spare, 64-min(64, f.bits)); f.form == vector.Ints {
			f.base -= 1<<(f.bits+extra-1) - 1<<(f.bits-1) // It may wrap, which does no harm.
			f.bits += extra
		} else if f.form == vector.Coded {
			f.bits += extra
		}
		f.at, at = at, at+f.bits
	}
	return p
}

// bits returns how many the keys take.
func (p packing) bits() uint { return p[len(p)-1].at + p[len(p)-1].bits }

// intern sizes the field for the numbers that a table has given, and gives to some more values.
func (f *packedField) intern(table *Table, more *vector.Vector, rows int) {
	table.Assign([]*vector.Vector{more}, rows)
	*f = packedField{form: vector.Coded, bits: uint(bits.Len(uint(table.Len()))), interned: table}
}

// fit sizes the field for one column of some batches.
func (f *packedField) fit(column int, batches []*vector.Batch) bool {
	var values []*vector.Vector
	for _, b := range batches {
		if b.Rows > 0 {
			v := b.Columns[column].Flat(new(vector.Vector))
			values, f.form, f.scale = append(values, v), max(f.form, v.Form), max(f.scale, v.Scale)
		}
	}
	least, greatest := int64(math.MaxInt64), int64(math.MinInt64)
	for _, v := range values {
		switch f.form {
		case vector.Floats:
			f.bits = 64
		case vector.Texts:
			for row, span := range v.Spans {
				if v.IsNull(row) {
					continue
				}
				if f.bits = max(f.bits, 8*uint(span.Len())); f.bits > packedBits {
					return false
				}
			}
		default:
			if v = v.AtScale(f.scale, new(vector.Vector)); v == nil {
				return false
			}
			low, high := simd.Extremes(v.Ints)
			least, greatest = min(least, low), max(greatest, high)
			f.base, f.bits = least-1, uint(bits.Len64(uint64(greatest-least+1)))
		}
	}
	return f.form != vector.Ints || f.bits > 0 // The range of every integer leaves no word for NULL.
}
