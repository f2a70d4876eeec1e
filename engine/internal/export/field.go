package export

import (
	"bytes"
	"math"
	"slices"
	"strconv"

	"github.com/apache/arrow/go/v17/arrow"

	"github.com/lakebook/lakebook/engine/internal/arrowconv"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

const microScale = 6

// field is a column of the files, with what its values have shown of the type that it needs.
type field struct {
	source.Column
	least, greatest, finest types.Decimal // Finest has the most decimals.
	hasTime                 bool          // Some DATE is not at midnight.
}

// dependsOnValues reports whether the declared type is too loose to choose a file's type by.
func (f field) dependsOnValues() bool {
	t := f.Type
	return t.Kind == types.Date || arrowconv.DependsOnValues(t) || t.Kind == types.Timestamp && t.Scale > microScale
}

// observe takes note of a flat vector.
func (f *field) observe(v *vector.Vector) {
	if !f.dependsOnValues() {
		return
	}
	if v.Form == vector.Decimals {
		for row, d := range v.Decimals {
			if !v.IsNull(row) {
				f.note(d)
			}
		}
		return
	}
	least, greatest := int64(math.MaxInt64), int64(math.MinInt64)
	unit := f.unit(v.Scale)
	for row, n := range v.Ints {
		if v.IsNull(row) {
			continue
		}
		if least, greatest = min(least, n), max(greatest, n); unit > 1 && n%unit != 0 {
			f.note(v.Decimal(row))
			unit = f.unit(v.Scale)
		}
	}
	if least <= greatest {
		f.note(types.NewDecimal(least, v.Scale))
		f.note(types.NewDecimal(greatest, v.Scale))
	}
}

// unit returns what every integer at a scale is a multiple of, if it is no finer than those seen.
func (f *field) unit(scale int) int64 {
	if f.Type.Kind == types.Date && !f.hasTime {
		return types.SecondsPerDay * vector.Pow10(min(scale, types.NanoScale))
	}
	return vector.Pow10(max(scale-f.finest.Scale(), 0))
}

func (f *field) note(d types.Decimal) {
	if d.Cmp(f.least) < 0 {
		f.least = d
	} else if d.Cmp(f.greatest) > 0 {
		f.greatest = d
	}
	if d.Scale() > f.finest.Scale() {
		f.finest = d
	}
	if f.Type.Kind == types.Date {
		f.hasTime = f.hasTime || types.MomentOf(d).Seconds%types.SecondsPerDay != 0
	}
}

// arrowType returns the type that holds every value exactly, in Arrow and in Parquet.
func (f *field) arrowType() (arrow.DataType, error) {
	const int64Precision = 19 // What a Parquet INT64 is read as.
	switch t := f.Type; {
	case t.Kind == types.Date && f.hasTime:
		return &arrow.TimestampType{Unit: arrow.Millisecond}, nil
	case t.Kind == types.Date:
		return arrow.FixedWidthTypes.Date32, nil
	case t.Kind == types.Timestamp && f.finest.Scale() <= microScale: // Nanoseconds reach only to the year 2262.
		return &arrow.TimestampType{Unit: arrow.Microsecond}, nil
	case t.Kind == types.Null || t.Kind.IsInterval():
		return arrow.BinaryTypes.String, nil
	case t.Kind == types.Number && t.Precision == int64Precision && t.Scale == 0:
		return arrow.PrimitiveTypes.Int64, nil
	}
	extremes := &vector.Vector{Form: vector.Decimals, Decimals: []types.Decimal{f.least, f.greatest, f.finest}}
	chosen := arrowconv.TypeOf(f.Type, extremes)
	if f.Type.Kind == types.Number && chosen.ID() == arrow.FLOAT64 {
		return nil, sqlerr.New(sqlerr.NumericOverflow, "no decimal type holds all the values of column %s", f.Name).
			WithHint("ROUND it, or CAST it to BINARY_DOUBLE.")
	}
	return chosen, nil
}

func arrowSchema(fields []field) (*arrow.Schema, error) {
	converted := make([]arrow.Field, len(fields))
	for i := range fields {
		t, err := fields[i].arrowType()
		if err != nil {
			return nil, err
		}
		converted[i] = arrow.Field{Name: fields[i].Name, Type: t, Nullable: true}
	}
	return arrow.NewSchema(converted, nil), nil
}

// toArray converts a flat vector.
func (f *field) toArray(t arrow.DataType, v *vector.Vector) (arrow.Array, error) {
	if f.Type.Kind.IsInterval() {
		texts := vector.New(types.Varchar)
		for row := range v.Len() {
			start := len(texts.Bytes)
			if !v.IsNull(row) {
				texts.Bytes = appendValue(texts.Bytes, f.Type.Kind, v, row)
			}
			texts.EndText(start)
		}
		v = texts
	}
	converted, err := new(arrowconv.Converter).Array(t, v)
	if err != nil {
		return nil, sqlerr.New(sqlerr.NumericOverflow, "a value of column %s does not fit %s, which is what %s is exported as", f.Name, t, f.Type).
			WithHint("CAST the column to a type that holds it, such as NUMBER or TIMESTAMP(6).")
	}
	return converted, nil
}

// appendValue appends the text of a flat vector's row, which is not NULL.
func appendValue(dst []byte, kind types.Kind, v *vector.Vector, row int) []byte {
	switch {
	case kind == types.Raw:
		return types.AppendHex(dst, v.Text(row))
	case v.Form == vector.Texts:
		return append(dst, v.Text(row)...)
	case v.Form == vector.Floats:
		return types.AppendFloat(dst, kind, v.Floats[row])
	case kind == types.Boolean:
		return strconv.AppendBool(dst, v.Decimal(row).Sign() != 0)
	case kind == types.TimestampTZ: // Other programs want no blank before the offset.
		dst = types.AppendExact(dst, kind, v.Decimal(row))
		blank := bytes.LastIndexByte(dst, ' ')
		return slices.Delete(dst, blank, blank+1)
	case v.Form == vector.Ints:
		return types.AppendScaled(dst, kind, v.Ints[row], v.Scale)
	}
	return types.AppendExact(dst, kind, v.Decimals[row])
}
