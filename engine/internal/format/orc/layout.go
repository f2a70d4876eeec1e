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
		if !f.julian {
			return source.Plain
		}
	case decimalType:
		if field.typ.Precision >= max(field.typ.Scale, 1) {
			return source.Plain
		}
	}
	return source.Special
}
