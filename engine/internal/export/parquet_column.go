package export

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/parquet"
	"github.com/apache/arrow/go/v17/parquet/metadata"

	"github.com/lakebook/lakebook/engine/internal/arrowconv"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/simd"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// longestBound keeps long texts out of the footer, which every reader must fetch.
const longestBound = 512

// parquetColumn is one column of a row group after another, as Parquet's physical types hold it.
type parquetColumn struct {
	physical parquet.Type
	rows     int
	nulls    []bool // Empty if there are none.
	// values leaves out the NULLs. It is Texts for the arrays of bytes, and otherwise Ints, in which
	// a float is its bits, so that a dictionary keeps the two zeros apart.
	values     *vector.Vector
	dictionary *vector.Vector // Nil if the values are written plainly.
	coder      coder

	present        []uint32
	scratch, dense vector.Vector
}

// load takes a flat vector, and borrows from it.
func (c *parquetColumn) load(f *field, t arrow.DataType, v *vector.Vector) (err error) {
	c.physical, _, _ = parquetType(t)
	c.rows, c.nulls = v.Len(), nil
	if slices.Contains(v.Nulls, true) {
		c.nulls = v.Nulls
	}
	if c.values, err = c.convert(f, t, v); err != nil {
		return err
	}
	if c.nulls != nil {
		c.present = mem.Resize(c.present, c.rows)
		n := 0
		for row, null := range c.nulls {
			c.present[n] = uint32(row)
			n += mem.Bit(!null)
		}
		vector.Gather(&c.dense, c.values, c.present[:n])
		c.values = &c.dense
	}
	if c.dictionary = nil; c.physical != parquet.Types.Boolean {
		c.dictionary = c.coder.code(c.values)
	}
	return nil
}

// convert returns a physical value for each row. What it has for a NULL is unspecified.
func (c *parquetColumn) convert(f *field, t arrow.DataType, v *vector.Vector) (*vector.Vector, error) {
	switch {
	case f.Type.Kind.IsBytes():
		return v, nil
	case c.physical == parquet.Types.Double:
		return &vector.Vector{Ints: mem.Cast[int64](v.Floats)}, nil
	case c.physical == parquet.Types.Int64:
		if ints, ok := arrowconv.Unscaled(t, v, &c.scratch); ok {
			return &vector.Vector{Ints: ints}, nil
		}
	}
	converted, err := f.toArray(t, v)
	if err != nil {
		return nil, err
	}
	out := &c.scratch
	out.Reset(vector.Ints)
	if c.physical == parquet.Types.ByteArray || c.physical == parquet.Types.FixedLenByteArray {
		out.Form = vector.Texts
	}
	for row := range converted.Len() {
		switch a := converted.(type) {
		case *array.Boolean:
			out.AppendInt(int64(mem.Bit(a.Value(row))), 0)
		case *array.String:
			out.AppendText(mem.Bytes(a.Value(row)))
		default:
			width := t.(arrow.FixedWidthDataType).Bytes()
			c.appendFixed(out, a.Data().Buffers()[1].Bytes()[row*width:][:width])
		}
	}
	out.Nulls = out.Nulls[:0]
	return out, nil
}

// appendFixed takes one of Arrow's little-endian numbers.
func (c *parquetColumn) appendFixed(out *vector.Vector, value []byte) {
	switch c.physical {
	case parquet.Types.FixedLenByteArray:
		slices.Reverse(value)
		out.AppendText(value)
	case parquet.Types.Int64:
		out.AppendInt(int64(binary.LittleEndian.Uint64(value)), 0)
	default:
		out.AppendInt(int64(int32(binary.LittleEndian.Uint32(value))), 0)
	}
}

// statistics has exact bounds, or none.
func (c *parquetColumn) statistics() metadata.EncodedStatistics {
	stats := metadata.EncodedStatistics{HasNullCount: true, NullCount: int64(c.rows - c.values.Len())}
	v := cmp.Or(c.dictionary, c.values)
	switch {
	case v.Len() == 0:
	case v.Form == vector.Texts:
		stats.Min, stats.Max = c.boundsOfBytes(v)
	case c.physical == parquet.Types.Double:
		stats.Min, stats.Max = boundsOfFloats(mem.Cast[float64](v.Ints))
	case c.physical == parquet.Types.Float:
		stats.Min, stats.Max = boundsOfFloats(mem.Cast[float32](c.appendPlain(nil, v, 0, v.Len())))
	default:
		least, greatest := simd.Extremes(v.Ints)
		bounds := &vector.Vector{Ints: []int64{least, greatest}}
		stats.Min, stats.Max = c.appendPlain(nil, bounds, 0, 1), c.appendPlain(nil, bounds, 1, 2)
	}
	stats.HasMin, stats.HasMax = stats.Min != nil, stats.Max != nil
	return stats
}

func (c *parquetColumn) boundsOfBytes(v *vector.Vector) (least, greatest []byte) {
	var sign byte
	if c.physical == parquet.Types.FixedLenByteArray {
		sign = 0x80
	}
	precedes := func(a, b []byte) bool { // No value is empty.
		return a[0]^sign < b[0]^sign || a[0] == b[0] && bytes.Compare(a, b) < 0
	}
	least, greatest = v.Text(0), v.Text(0)
	for _, span := range v.Spans {
		if value := span.Of(v.Bytes); precedes(value, least) {
			least = value
		} else if precedes(greatest, value) {
			greatest = value
		}
	}
	if max(len(least), len(greatest)) > longestBound {
		return nil, nil
	}
	return bytes.Clone(least), bytes.Clone(greatest)
}

// boundsOfFloats gives none where there is a NaN, since readers differ on where that sorts.
func boundsOfFloats[T float32 | float64](values []T) (_, _ []byte) {
	least, greatest := slices.Min(values), slices.Max(values)
	if math.IsNaN(float64(least)) {
		return nil, nil
	}
	// The format wants a bound of zero to cover both zeros.
	if least == 0 {
		least = T(math.Copysign(0, -1))
	}
	if greatest == 0 {
		greatest = 0
	}
	return mem.Cast[byte]([]T{least}), mem.Cast[byte]([]T{greatest})
}

// appendPlain appends values [from, to) of the column or of its dictionary, in the PLAIN encoding.
func (c *parquetColumn) appendPlain(dst []byte, v *vector.Vector, from, to int) []byte {
	switch c.physical {
	case parquet.Types.Int64, parquet.Types.Double:
		return append(dst, mem.Cast[byte](v.Ints[from:to])...)
	case parquet.Types.Int32, parquet.Types.Float:
		for _, n := range v.Ints[from:to] {
			dst = binary.LittleEndian.AppendUint32(dst, uint32(n))
		}
	case parquet.Types.Boolean:
		return appendPacked(dst, v.Ints[from:to], 1)
	default:
		for _, span := range v.Spans[from:to] {
			if c.physical == parquet.Types.ByteArray {
				dst = binary.LittleEndian.AppendUint32(dst, uint32(span.Len()))
			}
			dst = append(dst, span.Of(v.Bytes)...)
		}
	}
	return dst
}
