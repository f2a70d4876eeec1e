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
	"github.com/apache/arrow/go/v17/parquet/file"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// longestBound keeps long texts out of the footer, which every reader must fetch.
const longestBound = 512

// statistics describes a column chunk. The bounds are exact and plainly encoded, or nil.
type statistics struct {
	nulls           int64
	least, greatest []byte
}

func writeColumn(w file.ColumnChunkWriter, f *field, t arrow.DataType, v *vector.Vector) (statistics, error) {
	if f.Type.Kind.IsBytes() {
		return writeBytes(w, v, func(row int) parquet.ByteArray { return v.Text(row) }, bytes.Compare)
	}
	values, err := f.toArray(t, v)
	if err != nil {
		return statistics{}, err
	}
	switch a := values.(type) {
	case *array.Boolean:
		dense, stats, err := writeValues(w, v, a.Value)
		if len(dense) > 0 {
			stats.least, stats.greatest = []byte{byte(mem.Bit(!slices.Contains(dense, false)))}, []byte{byte(mem.Bit(slices.Contains(dense, true)))}
		}
		return stats, err
	case *array.Int64:
		return writeNumbers(w, v, a.Value)
	case *array.Float32:
		return writeNumbers(w, v, a.Value)
	case *array.Float64:
		return writeNumbers(w, v, a.Value)
	case *array.Date32:
		return writeNumbers(w, v, func(row int) int32 { return int32(a.Value(row)) })
	case *array.Timestamp:
		return writeNumbers(w, v, func(row int) int64 { return int64(a.Value(row)) })
	case *array.String:
		return writeBytes(w, v, func(row int) parquet.ByteArray { return mem.Bytes(a.Value(row)) }, bytes.Compare)
	}
	width, decimals := t.(arrow.FixedWidthDataType).Bytes(), values.Data().Buffers()[1].Bytes()
	if w.Type() == parquet.Types.Int64 {
		return writeNumbers(w, v, func(row int) int64 { return int64(binary.LittleEndian.Uint64(decimals[row*width:])) })
	}
	return writeBytes(w, v, func(row int) parquet.FixedLenByteArray {
		value := decimals[row*width : (row+1)*width]
		slices.Reverse(value) // Parquet's decimals are big-endian.
		return value
	}, compareSigned)
}

func compareSigned(a, b []byte) int {
	return cmp.Or(cmp.Compare(int8(a[0]), int8(b[0])), bytes.Compare(a, b))
}

// writeValues writes a column chunk, and returns its values other than NULL.
func writeValues[T any](w file.ColumnChunkWriter, v *vector.Vector, value func(row int) T) ([]T, statistics, error) {
	dense, levels := make([]T, 0, v.Len()), make([]int16, v.Len())
	for row := range levels {
		if !v.IsNull(row) {
			dense, levels[row] = append(dense, value(row)), 1
		}
	}
	_, err := w.(interface {
		WriteBatch(values []T, definition, repetition []int16) (int64, error)
	}).WriteBatch(dense, levels, nil)
	return dense, statistics{nulls: int64(len(levels) - len(dense))}, err
}

// writeNumbers gives a chunk with a NaN no bounds, since readers differ on where NaN sorts.
func writeNumbers[T int32 | int64 | float32 | float64](w file.ColumnChunkWriter, v *vector.Vector, value func(int) T) (statistics, error) {
	dense, stats, err := writeValues(w, v, value)
	if len(dense) == 0 || err != nil {
		return stats, err
	}
	least, greatest := slices.Min(dense), slices.Max(dense)
	if math.IsNaN(float64(least)) {
		return stats, nil
	}
	// The format wants a bound of zero to cover both of a float's zeros.
	if least == 0 {
		least = T(math.Copysign(0, -1))
	}
	if greatest == 0 {
		greatest = 0
	}
	if stats.least, err = binary.Append(nil, binary.LittleEndian, least); err == nil {
		stats.greatest, err = binary.Append(nil, binary.LittleEndian, greatest)
	}
	return stats, err
}

func writeBytes[T ~[]byte](w file.ColumnChunkWriter, v *vector.Vector, value func(int) T, compare func(a, b []byte) int) (statistics, error) {
	dense, stats, err := writeValues(w, v, value)
	if len(dense) > 0 {
		order := func(a, b T) int { return compare(a, b) }
		if least, greatest := slices.MinFunc(dense, order), slices.MaxFunc(dense, order); max(len(least), len(greatest)) <= longestBound {
			stats.least, stats.greatest = bytes.Clone(least), bytes.Clone(greatest)
		}
	}
	return stats, err
}
