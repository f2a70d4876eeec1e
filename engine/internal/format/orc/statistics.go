package orc

import (
	"math"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/types"
)

// writer tells which statistics can be trusted.
type writer struct {
	java    bool
	version int64
}

// The writer versions that mended statistics.
const (
	mendedStrings  = 1
	mendedDecimals = 7 // In Java; no other writer had the fault.
)

func (s *shared) readStatistics(described [][]byte, rows int64, w writer) []format.Statistics {
	all := make([]format.Statistics, len(s.file.root.children))
	for i, column := range s.file.root.children {
		if column.id >= len(described) || column.isNested() {
			continue
		}
		m, st := s.parse(described[column.id]), &all[i]
		if _, counted := m.field(1); counted {
			st.Nulls, st.NoNulls, st.AllNull = rows-m.count(1), m.count(1) == rows, m.count(1) == 0 && m.count(10) == 1
		}
		st.Min, st.Max = s.bound(column, m, 1, w), s.bound(column, m, 2, w)
		st.Attained = column.typ.Kind == types.Number && column.kind != decimalType && !st.Min.IsNull() && !st.Max.IsNull()
		if column.typ.Kind.IsBytes() && st.Min.IsNull() {
			st.NoNulls = false // There may be empty text.
		}
	}
	return all
}

// bound returns a column's least (1) or greatest (2) value, or NULL if that is not known.
func (s *shared) bound(column *field, m message, which protowire.Number, w writer) types.Value {
	of := func(number, which protowire.Number) (messageField, bool) {
		return s.parse(m.bytes(number)).field(which)
	}
	whole := func(n int64) types.Value { return types.NewExact(column.typ.Kind, types.NewDecimal(n, 0)) }
	switch column.kind {
	case byteType, shortType, intType, longType:
		if f, ok := of(2, which); ok {
			return types.NewInt(protowire.DecodeZigZag(f.integer))
		}
	case floatType, doubleType:
		if f, ok := of(3, which); ok && !math.IsNaN(math.Float64frombits(f.integer)) {
			return types.Value{Kind: column.typ.Kind, Float: math.Float64frombits(f.integer)}
		}
	case stringType, varcharType:
		if f, _ := of(4, which); w.version >= mendedStrings {
			return types.NewText(string(f.bytes))
		}
	case decimalType:
		f, _ := of(6, which)
		if d, ok := types.ScanDecimal(f.bytes); ok && (!w.java || w.version >= mendedDecimals) {
			return types.NewExact(types.Number, d)
		}
	case dateType:
		if f, ok := of(7, which); ok && (!s.file.julian || protowire.DecodeZigZag(f.integer) >= firstGregorianDay) {
			return whole(int64(int32(protowire.DecodeZigZag(f.integer))) * types.SecondsPerDay)
		}
	case timestampType, instantType: // Writers differ on the time zone, so allow a day either way.
		f, ok := of(9, which+2)
		if seconds := protowire.DecodeZigZag(f.integer) / 1000; ok && seconds/types.SecondsPerDay > firstGregorianDay {
			return whole(seconds + types.SecondsPerDay*(2*int64(which)-3))
		}
	}
	return types.Value{}
}
