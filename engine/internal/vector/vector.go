// Package vector holds the column batches that flow between operators.
//
// A batch is lent: it, its vectors and their dictionaries are read-only, and valid until the
// call that received them returns, or until the next call to whatever returned them. An
// operator that keeps rows copies them with Append. Producers reuse their vectors, so that
// nothing is allocated in the steady state.
//
// Batches are dense. A filter yields a Selection, which is used at once to read or gather
// just those rows; so no kernel needs a second loop, or meets a row that was filtered out.
package vector

import (
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/simd"
	"github.com/lakebook/lakebook/engine/types"
)

// Form says which of a vector's slices holds its values. A column of an exact type may be
// Ints in one batch, Ints at another scale in the next, and Decimals in a third.
type Form uint8

// The forms.
const (
	Ints     Form = iota // Exact: Ints[i] / 10^Scale.
	Decimals             // Exact, when some value fits no int64.
	Floats
	Texts // Bytes[Spans[i]]. A value that would be empty is NULL.
	Coded // Row Codes[i] of Dict.
)

// FormOf returns the flat form in which values of a kind start out.
func FormOf(kind types.Kind) Form {
	switch {
	case kind.IsFloat():
		return Floats
	case kind.IsBytes():
		return Texts
	}
	return Ints
}

// Span is a range of a vector's Bytes: 36 bits of offset above 28 of length.
type Span uint64

// MaxTextBytes is the length of the longest value.
const MaxTextBytes = 1<<28 - 1

// NewSpan returns the span of length bytes at offset.
func NewSpan(offset, length int) Span { return Span(offset)<<28 | Span(length) }

// Offset returns where the span starts.
func (s Span) Offset() int { return int(s >> 28) }

// Len returns the span's length.
func (s Span) Len() int { return int(s & MaxTextBytes) }

// Of returns the span's part of bytes.
func (s Span) Of(bytes []byte) []byte { return bytes[s.Offset() : s.Offset()+s.Len()] }

// Prefetch starts loading texts that are scattered over bytes, and about to be read.
func Prefetch(bytes []byte, spans []Span) { simd.Prefetch(bytes, mem.Cast[uint64](spans), 28) }

// Vector is a run of one column's values. The zero Vector is empty, and ready for use.
//
// Reset and the Make methods reuse the vector's slices, so one that was given another's
// memory by assigning to its fields must never be passed to them. View and MakeSpans borrow
// safely.
type Vector struct {
	Form  Form
	Scale int // Of Ints: 0 to MaxScale.

	Ints     []int64
	Decimals []types.Decimal
	Floats   []float64
	Spans    []Span
	Bytes    []byte

	// Nulls is empty, or has a flag for each row of a flat vector. The value under a flag is
	// unspecified, but safe to read.
	Nulls []bool

	// Dict is flat; NULL is an entry in it, and a coded vector has no Nulls of its own.
	// Entries may repeat, or go unused. Consumers remember their work by this pointer, so new
	// contents need a new pointer, even where they reuse the old buffers.
	Dict  *Vector
	Codes []uint32

	isView        bool // Every slice is borrowed.
	borrowedBytes bool // Bytes is borrowed, and ownBytes waits.
	ownBytes      []byte
}

// Len returns the number of rows.
func (v *Vector) Len() int {
	switch v.Form {
	case Ints:
		return len(v.Ints)
	case Decimals:
		return len(v.Decimals)
	case Floats:
		return len(v.Floats)
	case Texts:
		return len(v.Spans)
	}
	return len(v.Codes)
}

// HasNulls reports whether a flat vector has flags, and so may hold NULL.
func (v *Vector) HasNulls() bool { return len(v.Nulls) > 0 }

// Locate returns the flat vector and the position that hold row i.
func (v *Vector) Locate(i int) (*Vector, int) {
	if v.Form == Coded {
		return v.Dict, int(v.Codes[i])
	}
	return v, i
}

// IsNull reports whether row i is NULL.
func (v *Vector) IsNull(i int) bool {
	v, i = v.Locate(i)
	return v.HasNulls() && v.Nulls[i]
}

// Text returns row i of a Texts vector.
func (v *Vector) Text(i int) []byte { return v.Spans[i].Of(v.Bytes) }

// Decimal returns row i of a flat, exact vector.
func (v *Vector) Decimal(i int) types.Decimal {
	if v.Form == Ints {
		return types.NewDecimal(v.Ints[i], v.Scale)
	}
	return v.Decimals[i]
}

// Value copies out row i of a column of the given kind. It is not for loops over rows.
func (v *Vector) Value(i int, kind types.Kind) types.Value {
	switch v, i = v.Locate(i); {
	case v.IsNull(i):
		return types.Value{}
	case v.Form == Floats:
		return types.Value{Kind: kind, Float: v.Floats[i]}
	case v.Form == Texts:
		return types.Value{Kind: kind, Text: string(v.Text(i))}
	}
	return types.NewExact(kind, v.Decimal(i))
}

// Size returns the bytes that v owns.
func (v *Vector) Size() int64 {
	if v.isView {
		return 0
	}
	size := mem.SizeOf(v.Ints) + mem.SizeOf(v.Decimals) + mem.SizeOf(v.Floats) + mem.SizeOf(v.Spans) +
		mem.SizeOf(v.Nulls) + mem.SizeOf(v.Codes)
	if v.borrowedBytes {
		return size + mem.SizeOf(v.ownBytes)
	}
	return size + mem.SizeOf(v.Bytes)
}
