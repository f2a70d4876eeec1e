package segment

import (
	"math"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/simd"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// Builder encodes columns, one after another. It keeps its working memory between them, so it
// pays to reuse one. The zero Builder is ready for Start.
type Builder struct {
	kind    types.Kind
	numbers vector.Vector // The rows so far, of any kind but bytes.
	texts   textBuilder

	lends  bool // The column being finished borrows the builder's memory, and these too.
	packed []byte
	spans  []vector.Span
}

// Start begins a column, and drops any that was not finished. If the number of rows is known,
// expected says it: memory is then taken once, and a dictionary is kept as it comes. Else it is 0.
func (b *Builder) Start(kind types.Kind, expected int) {
	b.kind = kind
	b.numbers.Reset(vector.FormOf(kind))
	b.texts.start(expected)
	switch b.numbers.Form {
	case vector.Ints:
		b.numbers.Ints = slices.Grow(b.numbers.Ints, expected)
	case vector.Floats:
		b.numbers.Floats = slices.Grow(b.numbers.Floats, expected)
	default:
		b.texts.codes = slices.Grow(b.texts.codes, expected)
	}
}

// Append copies in the rows of v, which may be in any form.
func (b *Builder) Append(v *vector.Vector) {
	if b.kind.IsBytes() {
		b.texts.append(v)
	} else {
		b.numbers.Append(v)
	}
}

// Rows returns the number of rows appended since Start.
func (b *Builder) Rows() int { return b.numbers.Len() + len(b.texts.codes) }

// Size returns the bytes of memory that the builder holds.
func (b *Builder) Size() int64 {
	return b.numbers.Size() + b.texts.size() + mem.SizeOf(b.packed) + mem.SizeOf(b.spans)
}

// Used returns about how many of those bytes the rows so far take.
func (b *Builder) Used() int64 { return int64(8*b.Rows() + len(b.texts.entries.Bytes)) }

// Lend is Finish for a column that is used only until the next Start, and so needs no memory of its own.
func (b *Builder) Lend() *Column {
	b.lends = true
	defer func() { b.lends = false }()
	return b.Finish()
}

// Finish returns the column. Start must be called before the next.
func (b *Builder) Finish() *Column {
	c := &Column{kind: b.kind, rows: b.Rows()}
	if b.kind.IsBytes() {
		b.finishTexts(c)
		return c
	}
	v := &b.numbers
	if v.Form == vector.Decimals {
		v = asIntsIfTheyFit(v)
	}
	present := slices.Index(v.Nulls, false)
	switch {
	case c.rows == 0:
		c.values.Form = vector.FormOf(b.kind)
	case v.HasNulls() && present < 0:
		c.encoding, c.values.Form = coded, vector.FormOf(b.kind)
		c.values.AppendNull()
	default:
		c.values = vector.Vector{Form: v.Form, Scale: v.Scale, Nulls: b.takeNulls(v)}
		c.values.Floats, c.values.Decimals = take(b, &v.Floats), take(b, &v.Decimals)
		if v.Form == vector.Ints {
			b.packInts(c, &v.Ints, present)
		}
	}
	return c
}

// packInts stores integers in as few bytes as their range needs. If some are NULL, present is
// a row that is not.
func (b *Builder) packInts(c *Column, staged *[]int64, present int) {
	ints := *staged
	if c.values.HasNulls() {
		filler := ints[present] // What lies under a NULL must not stretch the range.
		for i, null := range c.values.Nulls {
			ints[i] ^= (ints[i] ^ filler) & -int64(mem.Bit(null))
		}
	}
	least, greatest := simd.Extremes(ints)
	c.findBounds.Do(func() { c.bounds = intBounds(c.kind, least, greatest, c.values.Scale, !c.values.HasNulls()) })
	switch span := uint64(greatest - least); {
	case span == 0 && !c.values.HasNulls():
		c.encoding, c.values.Ints = coded, []int64{least}
	case span <= math.MaxUint8:
		simd.NarrowInts(b.pack(c, offset, 1, least), ints, least)
	case span <= math.MaxUint16:
		simd.NarrowInts(mem.Cast[uint16](b.pack(c, offset, 2, least)), ints, least)
	case span <= math.MaxUint32:
		simd.NarrowInts(mem.Cast[uint32](b.pack(c, offset, 4, least)), ints, least)
	default:
		c.values.Ints = take(b, staged)
	}
}

// pack makes room for a number of width bytes a row.
func (b *Builder) pack(c *Column, e encoding, width int, base int64) []byte {
	c.encoding, c.width, c.base, c.packed = e, width, base, room(b, &b.packed, c.rows*width)
	return c.packed
}

// asIntsIfTheyFit undoes a widening that the values turned out not to need, as that of a sum.
func asIntsIfTheyFit(v *vector.Vector) *vector.Vector {
	ints := new(vector.Vector)
	for i := range v.Len() {
		if ints.AppendRow(v, i); ints.Form != vector.Ints {
			return v
		}
	}
	return ints
}

// room returns n elements for the column being finished.
func room[T any](b *Builder, lent *[]T, n int) []T {
	if !b.lends {
		return make([]T, n)
	}
	*lent = mem.Resize(*lent, n)
	return *lent
}

// take returns the contents of a working slice for keeping. One that is nearly full is handed
// over; from another, a copy is made.
func take[T any](b *Builder, working *[]T) []T {
	s := *working
	switch {
	case len(s) == 0:
		return nil
	case b.lends:
		return s
	case cap(s)-len(s) > len(s)/8:
		return slices.Clone(s)
	}
	*working = nil
	return s
}

func (b *Builder) takeNulls(v *vector.Vector) []bool {
	if !slices.Contains(v.Nulls, true) {
		return nil
	}
	return take(b, &v.Nulls)
}
