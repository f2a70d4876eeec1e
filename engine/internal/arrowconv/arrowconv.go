// Package arrowconv turns vectors into Arrow arrays.
//
// A NUMBER with no declared precision may have any scale, and an Arrow column has one, so its
// Arrow type is chosen from the values that it must hold.
package arrowconv

import (
	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/decimal128"
	"github.com/apache/arrow/go/v17/arrow/decimal256"

	"github.com/lakebook/lakebook/engine/internal/simd"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// The digits that Arrow's numbers hold.
const int64Digits, decimal128Digits, decimal256Digits = 18, 38, 76

// DependsOnValues reports whether TypeOf needs to see a column's values.
func DependsOnValues(t types.Type) bool { return t.Kind == types.Number && t.Precision == 0 }

// TypeOf returns the Arrow type for a column that has the given values.
func TypeOf(t types.Type, values ...*vector.Vector) arrow.DataType {
	unit := arrow.Microsecond
	if t.Scale > 6 {
		unit = arrow.Nanosecond
	}
	switch t.Kind {
	case types.Boolean:
		return arrow.FixedWidthTypes.Boolean
	case types.Number:
		return numberType(t, values)
	case types.BinaryFloat:
		return arrow.PrimitiveTypes.Float32
	case types.BinaryDouble:
		return arrow.PrimitiveTypes.Float64
	case types.Varchar, types.Char:
		return arrow.BinaryTypes.String
	case types.Raw:
		return arrow.BinaryTypes.Binary
	case types.Date:
		return &arrow.TimestampType{Unit: arrow.Second}
	case types.Timestamp:
		return &arrow.TimestampType{Unit: unit}
	case types.TimestampTZ:
		return &arrow.TimestampType{Unit: unit, TimeZone: "UTC"}
	case types.IntervalYM:
		return arrow.FixedWidthTypes.MonthInterval
	case types.IntervalDS:
		return arrow.FixedWidthTypes.MonthDayNanoInterval
	}
	return arrow.Null
}

func numberType(t types.Type, values []*vector.Vector) arrow.DataType {
	whole, scale, allInts := max(t.Precision-t.Scale, 0), max(t.Scale, 0), t.Precision-t.Scale <= int64Digits
	for i := 0; t.Precision == 0 && i < len(values); i++ {
		v := values[i].Flat(new(vector.Vector))
		if v.Form == vector.Ints && v.Scale == 0 && !v.HasNulls() && v.Len() > 0 { // The extremes say it all.
			least, greatest := simd.Extremes(v.Ints)
			v = &vector.Vector{Ints: []int64{least, greatest}}
		}
		for row := range v.Len() {
			if !v.IsNull(row) {
				d := v.Decimal(row)
				_, isInt := d.Int64(0)
				whole, scale, allInts = max(whole, d.Magnitude()), max(scale, d.Scale()), allInts && isInt
			}
		}
	}
	switch {
	case allInts && scale == 0:
		return arrow.PrimitiveTypes.Int64
	case t.Precision > 0 && whole+scale <= decimal128Digits:
		return &arrow.Decimal128Type{Precision: int32(whole + scale), Scale: int32(scale)}
	case whole+scale <= decimal128Digits:
		return &arrow.Decimal128Type{Precision: decimal128Digits, Scale: int32(scale)}
	case whole+scale <= decimal256Digits:
		return &arrow.Decimal256Type{Precision: decimal256Digits, Scale: int32(scale)}
	}
	return arrow.PrimitiveTypes.Float64
}

// Unscaled returns the integers with which an int64, timestamp or short decimal type holds a flat
// vector's rows, if raising its scale is all that takes. They are v's own, or lie in scratch.
func Unscaled(t arrow.DataType, v, scratch *vector.Vector) ([]int64, bool) {
	scale := -1
	switch t := t.(type) {
	case *arrow.Int64Type:
		scale = 0
	case *arrow.TimestampType:
		scale = 3 * int(t.Unit) // Seconds, milliseconds and so on.
	case *arrow.Decimal128Type:
		scale = int(t.Scale)
	}
	if v.Scale > scale || scale > vector.MaxScale {
		return nil, false
	}
	if v = v.AtScale(scale, scratch); v == nil {
		return nil, false
	}
	return v.Ints, true
}

// appendTo adds a flat vector's rows one by one.
func appendTo(builder array.Builder, v *vector.Vector) error {
	add := adderFor(builder, v)
	builder.Reserve(v.Len())
	for row := range v.Len() {
		if v.IsNull(row) {
			builder.AppendNull()
		} else if !add(row) {
			return sqlerr.New(sqlerr.NumericOverflow, "a value is outside the range of Arrow's type %s", builder.Type()).
				WithHint("CAST the column to a type with fewer decimals.")
		}
	}
	return nil
}

// adderFor returns a function that adds a row of the flat v, and reports whether it fits.
func adderFor(builder array.Builder, v *vector.Vector) func(row int) bool {
	scaled := func(scale int, add func(int64)) func(int) bool {
		return func(row int) bool {
			n, fits := v.Decimal(row).Int64(scale)
			add(n)
			return fits
		}
	}
	switch b := builder.(type) {
	case *array.BooleanBuilder:
		return scaled(0, func(n int64) { b.Append(n != 0) })
	case *array.Int64Builder:
		return scaled(0, b.Append)
	case *array.Date32Builder:
		return scaled(0, func(n int64) { b.Append(arrow.Date32(types.DayOfSecond(n))) })
	case *array.MonthIntervalBuilder:
		return scaled(0, func(n int64) { b.Append(arrow.MonthInterval(n)) })
	case *array.Decimal128Builder:
		scale := int(b.Type().(*arrow.Decimal128Type).Scale)
		return func(row int) bool {
			hi, lo, fits := v.Decimal(row).Int128(scale)
			b.Append(decimal128.New(hi, lo))
			return fits
		}
	case *array.Decimal256Builder:
		scale := int(b.Type().(*arrow.Decimal256Type).Scale)
		return func(row int) bool { b.Append(wideDecimal(v.Decimal(row), scale)); return true }
	case *array.TimestampBuilder:
		perSecond := int64(arrow.Second.Multiplier() / b.Type().(*arrow.TimestampType).Unit.Multiplier())
		return func(row int) bool {
			m := types.MomentOf(v.Decimal(row))
			ticks := m.Seconds*perSecond + int64(m.Nanos)/(1e9/perSecond)
			b.Append(arrow.Timestamp(ticks))
			return max(m.Seconds, -m.Seconds) < (1<<63-1)/perSecond
		}
	case *array.MonthDayNanoIntervalBuilder:
		return func(row int) bool {
			const day = types.SecondsPerDay
			seconds := v.Decimal(row)
			days, fits := seconds.Quo(types.NewDecimal(day, 0)).Trunc(0).Int64(0)
			nanos, _ := seconds.Sub(types.NewDecimal(days*day, 0)).Round(9).Int64(9)
			b.Append(arrow.MonthDayNanoInterval{Days: int32(days), Nanoseconds: nanos})
			return fits
		}
	case *array.Float32Builder:
		return func(row int) bool { b.Append(float32(v.Floats[row])); return true }
	case *array.Float64Builder:
		if v.Form != vector.Floats {
			return func(row int) bool { b.Append(v.Decimal(row).Float64()); return true }
		}
		return func(row int) bool { b.Append(v.Floats[row]); return true }
	case *array.StringBuilder:
		return func(row int) bool { b.BinaryBuilder.Append(v.Text(row)); return true }
	case *array.BinaryBuilder:
		return func(row int) bool { b.Append(v.Text(row)); return true }
	}
	return func(int) bool { return false }
}

func wideDecimal(d types.Decimal, scale int) decimal256.Num {
	hi, lo, exponent, negative := d.Normalize().Parts()
	n := decimal256.New(0, 0, hi, lo).IncreaseScaleBy(int32(exponent + scale))
	if negative {
		return n.Negate()
	}
	return n
}
