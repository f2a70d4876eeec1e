package engine

import (
	"fmt"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/catalog"
	"github.com/lakebook/lakebook/engine/internal/store"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

const (
	retypedNotEmpty  sqlerr.Code = 1439
	narrowedNotEmpty sqlerr.Code = 1440
	valueTooBig      sqlerr.Code = 1441
	cannotBeNull     sqlerr.Code = 1451
	nullsFound       sqlerr.Code = 2296
)

// modifyColumns changes what is said about columns. It never changes a stored value.
func (st *statement) modifyColumns(t *catalog.Table, schema *store.Schema, modify *syntax.ModifyColumns) error {
	for _, d := range modify.Columns {
		at, err := position(schema, d.Name)
		if err == nil {
			err = st.modifyColumn(t, schema, at, d)
		}
		if err != nil {
			return sqlerr.Place(err, d.Name.Span())
		}
	}
	return st.addConstraints(t, schema, modify.Constraints)
}

func (st *statement) modifyColumn(t *catalog.Table, schema *store.Schema, at int, d syntax.ColumnDef) error {
	column := &schema.Columns[at]
	if d.Identity != nil || column.Sequence != "" && (d.Default != nil || d.Nullable || d.Type.Kind != types.Null && d.Type.Kind != types.Number) {
		return sqlerr.New(sqlerr.Unimplemented, "unimplemented feature: changing the identity of column %s", column.Name)
	}
	if d.Type.Kind != types.Null {
		if err := st.retype(t, schema, column, d.Type); err != nil {
			return err
		}
	}
	if d.Default != nil {
		if _, _, err := st.defaultValue(d, column.Type); err != nil {
			return err
		}
		column.Default, column.OnNull = d.DefaultText, d.OnNull
	}
	if column.NotNull = d.NotNull || column.NotNull && !d.Nullable; d.Nullable && schema.Required(at) {
		return sqlerr.New(cannotBeNull, "column %s is in the primary key, so it cannot allow NULL", column.Name)
	}
	if !d.NotNull {
		return nil
	}
	return st.refuseRows(t, syntax.QuoteName(column.Name)+" IS NULL",
		sqlerr.New(nullsFound, "column %s cannot be made NOT NULL: null values found", column.Name).WithHint("UPDATE those rows first."))
}

// retype gives a column a type in which its values, if it has any, stay as they are.
func (st *statement) retype(t *catalog.Table, schema *store.Schema, column *store.Column, to types.Type) error {
	from, name := column.Type, syntax.QuoteName(column.Name)
	column.Type = to
	if holdsAll(to, from) {
		return nil
	}
	if from.Kind == to.Kind && to.Kind == types.Varchar {
		return st.refuseRows(t, fmt.Sprintf("LENGTH(%s) > %d", name, to.Length),
			sqlerr.New(valueTooBig, "cannot decrease the length of column %s, because some value is too big", column.Name))
	}
	const wayOut = "Make the table again, with CREATE OR REPLACE TABLE ... AS SELECT and a CAST."
	column.Fill = types.Value{}
	switch {
	case from.Kind == to.Kind:
		return st.refuseRows(t, name+" IS NOT NULL",
			sqlerr.New(narrowedNotEmpty, "column %s must be empty to change from %s to %s", column.Name, from, to).WithHint(wayOut))
	case st.Catalog.Rows(t).Rows() > 0:
		return sqlerr.New(retypedNotEmpty, "the table must be empty to change column %s from %s to %s", column.Name, from, to).WithHint(wayOut)
	case slices.ContainsFunc(schema.Indexes, func(index store.Index) bool { return slices.Contains(index.Columns, column.ID) }),
		slices.ContainsFunc(schema.ForeignKeys, func(key store.ForeignKey) bool { return slices.Contains(key.Columns, column.ID) }),
		slices.ContainsFunc(schema.Checks, func(check store.Check) bool { return slices.Contains(check.IDs(), column.ID) }):
		return sqlerr.New(retypedNotEmpty, "column %s has an index or a constraint, so it must stay a %s", column.Name, from.Kind).WithHint("Drop that first.")
	}
	st.Catalog.Tx.Truncate(t.RowsID) // Segments of deleted rows are of the old kind.
	return st.moveStatistics(t, column.Name, "")
}

// holdsAll reports whether every value of one type is, as it is stored, a value of another.
func holdsAll(wide, narrow types.Type) bool {
	switch {
	case wide.Kind != narrow.Kind || wide.Kind == types.Char:
		return wide == narrow
	case wide.Kind == types.Number:
		return wide.Precision == 0 || narrow.Precision > 0 && wide.Scale >= narrow.Scale && wide.Precision-wide.Scale >= narrow.Precision-narrow.Scale
	case wide.Kind.IsBytes():
		return wide.Length == 0 || narrow.Length > 0 && wide.Length >= narrow.Length
	}
	return wide.Scale >= narrow.Scale
}

// refuseRows returns refusal if a row of the table meets the condition.
func (st *statement) refuseRows(t *catalog.Table, condition string, refusal error) error {
	_, run, err := st.Query("SELECT 1 FROM " + syntax.QuoteName(t.Name) + " WHERE " + condition + " FETCH FIRST 1 ROW ONLY")
	if err != nil {
		return err
	}
	return run(func(*vector.Batch) error { return refusal })
}
