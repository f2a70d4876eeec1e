package segment

import (
	"bytes"
	"math"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/simd"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// Bounds returns the column's exact bounds. Those of integers come with building it; the
// others take a pass over the values, when first asked for.
func (c *Column) Bounds() source.Bounds {
	c.findBounds.Do(func() {
		values, _ := c.Tally(new(Buffer))
		c.bounds = boundsOf(values, c.kind)
	})
	return c.bounds
}

// Tally returns the column's values, and how many rows have each; or nil for the counts, if the
// values are just its rows. A value may be listed more than once. The values may lie in buffer.
func (c *Column) Tally(buffer *Buffer) (values *vector.Vector, counts []int) {
	switch tally := new(vector.Tally); {
	case c.encoding != coded:
		return c.Read(buffer, 0, c.rows, nil), nil
	case c.width == 0:
		values, _ = vector.CountCodes(tally, &c.values, []uint8{0})
		return values, []int{c.rows}
	case c.width == 1:
		return vector.CountCodes(tally, &c.values, c.packed)
	case c.width == 2:
		return vector.CountCodes(tally, &c.values, mem.Cast[uint16](c.packed))
	default:
		return vector.CountCodes(tally, &c.values, mem.Cast[uint32](c.packed))
	}
}

func boundsOf(v *vector.Vector, kind types.Kind) source.Bounds {
	b := source.Bounds{NoNulls: !slices.Contains(v.Nulls, true), NoNaN: true, Attained: true}
	if v.Form == vector.Ints && b.NoNulls && v.Len() > 0 {
		least, greatest := simd.Extremes(v.Ints)
		return intBounds(kind, least, greatest, v.Scale, true)
	}
	less := func(i, j int) bool { return vector.Compare(v, i, v, j) < 0 }
	switch v.Form {
	case vector.Floats:
		less = func(i, j int) bool { return v.Floats[i] < v.Floats[j] }
	case vector.Texts:
		less = func(i, j int) bool { return bytes.Compare(v.Text(i), v.Text(j)) < 0 }
	}
	least, greatest := -1, -1
	for i := range v.Len() {
		switch {
		case !b.NoNulls && v.Nulls[i]:
		case v.Form == vector.Floats && math.IsNaN(v.Floats[i]):
			b.NoNaN = false
		case least < 0:
			least, greatest = i, i
		case less(i, least):
			least = i
		case less(greatest, i):
			greatest = i
		}
	}
	if least < 0 {
		return source.Bounds{NoNulls: b.NoNulls, AllNull: b.NoNaN && !b.NoNulls}
	}
	b.Min, b.Max = v.Value(least, kind), v.Value(greatest, kind)
	return b
}

func intBounds(kind types.Kind, least, greatest int64, scale int, noNulls bool) source.Bounds {
	return source.Bounds{
		Min:      types.NewExact(kind, types.NewDecimal(least, scale)),
		Max:      types.NewExact(kind, types.NewDecimal(greatest, scale)),
		Attained: true, NoNaN: true, NoNulls: noNulls,
	}
}
