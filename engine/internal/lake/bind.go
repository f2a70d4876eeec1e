package lake

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/function"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// binding is how a table's columns are found in the files that have one schema.
type binding struct {
	schema    *format.Schema
	positions []int // In the schema, for each of the table's columns; -1 if it is not there.
}

// bind matches a schema to the table. A table's files are mostly alike, so the last is remembered.
func (t *Table) bind(schema *format.Schema) *binding {
	last := t.binding.Load()
	if last != nil && (last.schema == schema || slices.Equal(last.schema.Columns, schema.Columns)) {
		return last
	}
	b := &binding{schema: schema}
	if t.snapshot != nil {
		b.positions = t.snapshot.match(schema.Columns)
	} else {
		b.positions = match(t.def.Columns, schema.Columns)
	}
	t.binding.Store(b)
	return b
}

// boundFile is an open file, seen through its table's columns.
type boundFile struct {
	table *Table
	file  *File
	format.File
	binding *binding
}

// find returns a column's position in the file's schema, or -1 and its one value.
func (f *boundFile) find(column int) (position int, constant types.Value) {
	if value, ok := f.table.constant(f.file, column); ok {
		return -1, value
	}
	if position = f.binding.positions[column]; position < 0 && f.table.snapshot != nil {
		constant = f.table.snapshot.initial[column]
	}
	return position, constant
}

// storedAmong returns the positions in the file of those columns that have to be read from it.
func (f *boundFile) storedAmong(columns []int) (positions []int) {
	for _, column := range columns {
		if position, _ := f.find(column); position >= 0 {
			positions = append(positions, position)
		}
	}
	return positions
}

// kinds returns a stored column's kind in the file, and as much of its type in the table as
// affects its values. No declared size cuts one, but CHAR pads.
func (f *boundFile) kinds(column int) (from types.Kind, to types.Type) {
	if to = f.table.def.Columns[column].Type; to.Kind != types.Char {
		to = types.Of(to.Kind)
	}
	return f.binding.schema.Columns[f.binding.positions[column]].Type.Kind, to
}

func (f *boundFile) isUnconverted(column int) bool {
	kernel, err := conversion(f.kinds(column))
	return kernel == nil && err == nil
}

func (f *boundFile) bounds(split, column int) source.Bounds {
	return f.statistics(split, column).Bounds
}

// statistics returns what still holds of a column's statistics once it is converted.
func (f *boundFile) statistics(split, column int) format.Statistics {
	position, constant := f.find(column)
	if position < 0 {
		return format.Statistics{Bounds: constantBounds(constant), Distinct: 1}
	}
	stats := f.Statistics(split, position)
	from, to := f.kinds(column)
	switch kernel, err := conversion(from, to); {
	case kernel == nil && err == nil:
		stats.Min, stats.Max = asKind(stats.Min, to.Kind), asKind(stats.Max, to.Kind)
	case err == nil && f.demands(column).unaltered == "" && from.IsNumeric() && to.Kind.IsNumeric():
		stats.Bounds = convertBounds(stats.Bounds, kernel, from, to.Kind)
	case err == nil && !f.table.def.Inferred && from == types.Timestamp && to.Kind == types.Date:
		stats.Bounds = convertBounds(stats.Bounds, kernel, from, to.Kind)
		stats.NoNulls = false // A value with a fraction may be read as NULL.
	default:
		stats.Bounds = source.Bounds{AllNull: stats.AllNull}
	}
	return stats
}

func asKind(value types.Value, kind types.Kind) types.Value {
	if !value.IsNull() {
		value.Kind = kind
	}
	return value
}

// convertBounds takes bounds through a conversion that keeps the order of values.
func convertBounds(b source.Bounds, kernel function.Kernel, from, to types.Kind) source.Bounds {
	var out vector.Vector
	mayFail := from.IsFloat() && !to.IsFloat() // NaN has no place between the bounds.
	if kernel([]*vector.Vector{vector.FromValues(from, b.Min, b.Max)}, 2, &out) != nil {
		return source.Bounds{AllNull: b.AllNull}
	}
	return source.Bounds{
		Min: out.Value(0, to), Max: out.Value(1, to),
		NoNaN: b.NoNaN || !from.IsFloat(), NoNulls: b.NoNulls && (b.NoNaN || !mayFail), AllNull: b.AllNull,
	}
}
