package parquet

import "github.com/lakebook/lakebook/engine/internal/source"

// FormatName implements format.Portable.
func (f *file) FormatName() string { return "parquet" }

// Layout implements format.Portable.
func (f *file) Layout(column int) source.Layout {
	field := f.schema.fields[column]
	if !field.isFlat() {
		return source.Special
	}
	switch field.meaning {
	case signed:
		return source.Integer
	case unannotated, date, timestamp:
		return source.Plain
	case text:
		if field.physical == byteArrayType {
			return source.Plain
		}
	case decimal:
		if t := field.sqlType(); t.Precision >= max(t.Scale, 1) {
			return source.Plain
		}
	}
	return source.Special
}
