// Package compute holds the loops that pick rows out of a batch.
//
// Each takes a buffer for its answer, and returns the positions that pass. The loops always
// store a position and advance by the outcome, since a branch on the data would mispredict.
package compute

import (
	"bytes"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/simd"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// SelectBetween picks the values in [low, high], which must not be empty.
func SelectBetween(buffer vector.Selection, values []int64, low, high int64) vector.Selection {
	sel := mem.Resize(buffer, len(values))
	return sel[:simd.SelectBetween(sel, values, low, high)]
}

// SelectCodes picks the rows whose dictionary entry passes.
func SelectCodes(buffer vector.Selection, codes []uint32, passes []bool) vector.Selection {
	sel := mem.Resize(buffer, len(codes))
	return sel[:simd.SelectCodes(sel, codes, passes)]
}

// SelectFlags picks the rows whose flag is want.
func SelectFlags(buffer vector.Selection, flags []bool, want bool) vector.Selection {
	sel := mem.Resize(buffer, len(flags))
	return sel[:simd.SelectFlags(sel, flags, want)]
}

// SelectNulls picks the rows of a flat vector that are NULL or, if want is false, that are not.
func SelectNulls(buffer vector.Selection, v *vector.Vector, want bool) vector.Selection {
	switch {
	case AnyNull(v):
		return SelectFlags(buffer, v.Nulls, want)
	case want:
		return buffer[:0]
	}
	return append(buffer[:0], vector.All(v.Len())...)
}

// AnyNull reports whether a flat vector really holds a NULL.
func AnyNull(v *vector.Vector) bool { return bytes.IndexByte(mem.FlagBytes(v.Nulls), 1) >= 0 }

// DropNulls removes from sel, in place, the rows at which the flat v is NULL.
func DropNulls(sel vector.Selection, v *vector.Vector) vector.Selection {
	if !AnyNull(v) {
		return sel
	}
	n, nulls := 0, v.Nulls
	for _, row := range sel {
		sel[n] = row
		n += mem.Bit(!nulls[row])
	}
	return sel[:n]
}

// Flag resizes flags to rows, and sets just those in sel.
func Flag(flags []bool, rows int, sel vector.Selection) []bool {
	flags = mem.ZeroExtend(flags[:0], rows)
	for _, row := range sel {
		flags[row] = true
	}
	return flags
}
