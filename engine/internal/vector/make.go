package vector

import (
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/types"
)

// New returns an empty vector for values of a kind.
func New(kind types.Kind) *Vector { return &Vector{Form: FormOf(kind)} }

// FromValues returns a flat vector of the values.
func FromValues(kind types.Kind, values ...types.Value) *Vector {
	v := New(kind)
	for _, value := range values {
		v.AppendValue(value)
	}
	return v
}

// Reset empties v for appending in the given form, and keeps its buffers.
func (v *Vector) Reset(form Form) {
	if v.isView {
		*v = Vector{}
	}
	if v.borrowedBytes {
		v.Bytes, v.borrowedBytes = v.ownBytes, false
	}
	v.Form, v.Scale, v.Dict = form, 0, nil
	v.Ints, v.Decimals, v.Floats, v.Spans = v.Ints[:0], v.Decimals[:0], v.Floats[:0], v.Spans[:0]
	v.Bytes, v.Nulls, v.Codes = v.Bytes[:0], v.Nulls[:0], v.Codes[:0]
}

// MakeInts resets v to n integers at a scale, for the caller to fill.
func (v *Vector) MakeInts(n, scale int) []int64 {
	v.Reset(Ints)
	v.Scale, v.Ints = scale, mem.Resize(v.Ints, n)
	return v.Ints
}

// MakeDecimals resets v to n decimals, for the caller to fill.
func (v *Vector) MakeDecimals(n int) []types.Decimal {
	v.Reset(Decimals)
	v.Decimals = mem.Resize(v.Decimals, n)
	return v.Decimals
}

// MakeFloats resets v to n floats, for the caller to fill.
func (v *Vector) MakeFloats(n int) []float64 {
	v.Reset(Floats)
	v.Floats = mem.Resize(v.Floats, n)
	return v.Floats
}

// MakeSpans resets v to n spans, for the caller to fill. They point into borrowed or, if
// that is nil, into what the caller appends to v.Bytes.
func (v *Vector) MakeSpans(n int, borrowed []byte) []Span {
	v.Reset(Texts)
	if borrowed != nil {
		v.ownBytes, v.Bytes, v.borrowedBytes = v.Bytes, borrowed[:len(borrowed):len(borrowed)], true
	}
	v.Spans = mem.Resize(v.Spans, n)
	return v.Spans
}

// MakeCodes resets v to n codes into dict, for the caller to fill.
func (v *Vector) MakeCodes(n int, dict *Vector) []uint32 {
	v.Reset(Coded)
	v.Dict, v.Codes = dict, mem.Resize(v.Codes, n)
	return v.Codes
}

// MakeConstant resets v to n rows of the one entry in dict.
func (v *Vector) MakeConstant(n int, dict *Vector) { clear(v.MakeCodes(n, dict)) }

// NullFlags returns a flag for each row of a flat vector, adding false ones if it has none.
func (v *Vector) NullFlags() []bool {
	v.Nulls = mem.ZeroExtend(v.Nulls, v.Len())
	return v.Nulls
}

// InheritNulls makes a row NULL wherever it is in one of the flat inputs.
func (v *Vector) InheritNulls(inputs ...*Vector) {
	for _, input := range inputs {
		switch {
		case !input.HasNulls():
		case !v.HasNulls():
			v.Nulls = append(v.Nulls, input.Nulls...)
		default:
			flags := v.Nulls[:len(input.Nulls)]
			for i, null := range input.Nulls {
				flags[i] = mem.Bit(flags[i])|mem.Bit(null) != 0
			}
		}
	}
}

// MarkEmptyNull flags the empty spans of a Texts vector as NULL.
func (v *Vector) MarkEmptyNull() {
	for i, span := range v.Spans {
		if span.Len() == 0 {
			v.NullFlags()[i] = true
		}
	}
}

// View makes v rows [from, to) of src, without copying. It drops v's own buffers.
func (v *Vector) View(src *Vector, from, to int) {
	view := Vector{Form: src.Form, Scale: src.Scale, isView: true}
	switch src.Form {
	case Ints:
		view.Ints = src.Ints[from:to:to]
	case Decimals:
		view.Decimals = src.Decimals[from:to:to]
	case Floats:
		view.Floats = src.Floats[from:to:to]
	case Texts:
		view.Spans, view.Bytes = src.Spans[from:to:to], src.Bytes
	case Coded:
		view.Codes, view.Dict = src.Codes[from:to:to], src.Dict
	}
	if src.HasNulls() {
		view.Nulls = src.Nulls[from:to:to]
	}
	*v = view
}

// ViewCodes makes v the given codes into dict, without copying them.
func (v *Vector) ViewCodes(codes []uint32, dict *Vector) {
	*v = Vector{Form: Coded, Dict: dict, Codes: codes, isView: true}
}

// Reserve gives an empty, flat vector room for some rows, and for the bytes of their texts.
func (v *Vector) Reserve(rows, bytes int) {
	switch v.Form {
	case Texts:
		v.Spans, v.Bytes = mem.Make[Span](0, rows), mem.Make[byte](0, bytes+textSlack)
	case Floats:
		v.Floats = mem.Make[float64](0, rows)
	case Ints:
		v.Ints = mem.Make[int64](0, rows)
	}
}
