package vector

import (
	"bytes"
	"cmp"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/types"
)

// Compare orders row i of a and row j of b, which hold the same type in any form. NULL
// equals itself, and is above everything else.
func Compare(a *Vector, i int, b *Vector, j int) int {
	a, i = a.Locate(i)
	b, j = b.Locate(j)
	aNull, bNull := a.HasNulls() && a.Nulls[i], b.HasNulls() && b.Nulls[j]
	switch {
	case aNull || bNull:
		return mem.Bit(aNull) - mem.Bit(bNull)
	case a.Form == Texts:
		return bytes.Compare(a.Text(i), b.Text(j))
	case a.Form == Floats:
		return types.CompareFloats(a.Floats[i], b.Floats[j])
	case a.Form == Ints && b.Form == Ints && a.Scale == b.Scale:
		return cmp.Compare(a.Ints[i], b.Ints[j])
	}
	return a.Decimal(i).Cmp(b.Decimal(j))
}
