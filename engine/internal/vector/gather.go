package vector

import "github.com/lakebook/lakebook/engine/internal/mem"

// Position is a row's place in a batch (16 bits) or in a larger vector (32).
type Position interface{ uint16 | uint32 }

// Gather resets dst to the given rows of src, in the same form. It borrows src's bytes
// and dictionary.
func Gather[P Position](dst, src *Vector, rows []P) {
	n := len(rows)
	switch src.Form {
	case Ints:
		Pick(dst.MakeInts(n, src.Scale), src.Ints, rows)
	case Decimals:
		Pick(dst.MakeDecimals(n), src.Decimals, rows)
	case Floats:
		Pick(dst.MakeFloats(n), src.Floats, rows)
	case Texts:
		Pick(dst.MakeSpans(n, src.Bytes), src.Spans, rows)
	case Coded:
		Pick(dst.MakeCodes(n, src.Dict), src.Codes, rows)
	}
	if src.HasNulls() {
		dst.Nulls = mem.Resize(dst.Nulls, n)
		Pick(dst.Nulls, src.Nulls, rows)
	}
}

// Pick sets dst[i] to src[rows[i]].
func Pick[T any, P Position](dst, src []T, rows []P) {
	dst = dst[:len(rows)]
	for i, row := range rows {
		dst[i] = src[row]
	}
}

// Flat returns v if it is flat, and otherwise its values looked up into scratch.
func (v *Vector) Flat(scratch *Vector) *Vector {
	if v.Form != Coded {
		return v
	}
	Gather(scratch, v.Dict, v.Codes)
	return scratch
}
