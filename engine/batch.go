package engine

import (
	"github.com/lakebook/lakebook/engine/internal/arrowconv"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// Batch is some rows of a result. It is lent: valid until the RowFunc that got it returns.
type Batch struct {
	columns   []Column
	rows      *vector.Batch
	converter arrowconv.Converter
}

// CopyTo makes dst a copy that outlasts the RowFunc, reusing its memory. Dst is a zero Batch, or an
// earlier copy.
func (b *Batch) CopyTo(dst *Batch) {
	if dst.columns = b.columns; dst.rows == nil || len(dst.rows.Columns) != len(b.columns) {
		dst.rows = vector.NewBatch(len(b.columns))
	}
	dst.rows.Reset()
	dst.rows.Append(b.rows)
}

// Columns describes the result's columns. The slice may be kept, but not changed.
func (b *Batch) Columns() []Column { return b.columns }

// Len returns the number of rows.
func (b *Batch) Len() int { return b.rows.Rows }

// IsNull reports whether a cell is NULL.
func (b *Batch) IsNull(row, column int) bool { return b.rows.Columns[column].IsNull(row) }

// Value returns a copy of a cell.
func (b *Batch) Value(row, column int) types.Value {
	return b.rows.Columns[column].Value(row, b.columns[column].Type.Kind)
}

// AppendText appends a cell as it is displayed, without allocating: numbers with every digit,
// dates as ISO, RAW as hex, and NULL as nothing.
func (b *Batch) AppendText(dst []byte, row, column int) []byte {
	kind := b.columns[column].Type.Kind
	switch v, i := b.rows.Columns[column].Locate(row); {
	case v.IsNull(i):
		return dst
	case kind == types.Raw:
		return types.AppendHex(dst, v.Text(i))
	case v.Form == vector.Texts:
		return append(dst, v.Text(i)...)
	case v.Form == vector.Floats:
		return types.AppendFloat(dst, kind, v.Floats[i])
	case v.Form == vector.Ints:
		return types.AppendScaled(dst, kind, v.Ints[i], v.Scale)
	default:
		return types.AppendExact(dst, kind, v.Decimals[i])
	}
}

// Float returns the nearest float to a cell that is a number, or a date or timestamp as
// seconds since 1970. It is 0 for NULL and for text.
func (b *Batch) Float(row, column int) float64 {
	switch v, i := b.rows.Columns[column].Locate(row); {
	case v.IsNull(i) || v.Form == vector.Texts:
		return 0
	case v.Form == vector.Floats:
		return v.Floats[i]
	default:
		return v.Decimal(i).Float64()
	}
}
