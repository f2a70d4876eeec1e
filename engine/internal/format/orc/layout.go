package orc

import "github.com/lakebook/lakebook/engine/internal/source"

// FormatName implements format.Portable.
func (f *file) FormatName() string { return "orc" }

// Layout implements format.Portable.
func (f *file) Layout(column int) source.Layout {
	switch field := f.root.children[column]; field.kind {
	case byteType:
		return source.Byte
	case shortType, intType, longType:
		return source.Integer
	case booleanType, floatType, doubleType, stringType, varcharType:
		return source.Plain
	case dateType, timestampType:
		if !f.julian && (field.kind == dateType || f.isAfter1970(column)) {
			return source.Plain
		}
	case decimalType:
		if field.typ.Precision >= max(field.typ.Scale, 1) {
			return source.Plain
		}
	}
	return source.Special
}

// isAfter1970 matters because writers and readers disagree about fractions of earlier seconds.
func (f *file) isAfter1970(column int) bool {
	for split := range f.splits {
		if b := f.Statistics(split, column); !b.AllNull && (b.Min.IsNull() || b.Min.Exact.Sign() < 0) {
			return false
		}
	}
	return true
}
