package engine

import (
	"maps"
	"slices"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/bind"
	"github.com/lakebook/lakebook/engine/internal/catalog"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/store"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// maxColumns is the most columns in an internal table.
const maxColumns = 4096

const (
	columnExists   sqlerr.Code = 1430
	mustBeEmpty    sqlerr.Code = 1758
	tooManyColumns sqlerr.Code = 1792
	lastColumn     sqlerr.Code = 12983
	inCompositeKey sqlerr.Code = 12991
)

func (st *statement) alterTable(s *syntax.AlterTable) error {
	t, err := st.table(s.Name)
	if err != nil {
		return err
	}
	switch change := s.Change.(type) {
	case *syntax.RenameTable:
		if err := st.Catalog.CheckFree(change.To.Name); err != nil {
			return sqlerr.Place(err, change.To.Span())
		}
		return st.Catalog.Rename(t, change.To.Name)
	case *syntax.Parallel:
		if t.View == nil {
			altered := *t
			altered.Degree = change.Degree
			return st.Catalog.Put(&altered)
		}
	}
	if t, err = st.alterable(s.Name); err != nil {
		return err
	}
	schema := st.Catalog.Rows(t).Schema.Clone()
	switch change := s.Change.(type) {
	case *syntax.AddToTable:
		err = st.addToTable(t, schema, change)
	case *syntax.ModifyColumns:
		err = st.modifyColumns(t, schema, change)
	case *syntax.DropColumns:
		err = st.dropColumns(t, schema, change.Columns)
	case *syntax.RenameColumn:
		err = st.renameColumn(t, schema, change)
	case *syntax.DropKey:
		if !dropCheck(schema, change.Name.Name) && !dropForeignKey(schema, change.Name.Name) {
			err = sqlerr.Place(dropKey(schema, change.Name.Name), s.Span())
		}
	}
	if err != nil {
		return err
	}
	st.Catalog.Tx.Alter(t.RowsID, schema)
	return sqlerr.Place(st.checkKeysRemain(t), s.Name.Span())
}

// alterable returns a table whose columns and keys can change: one with no files.
func (st *statement) alterable(name syntax.ObjectName) (*catalog.Table, error) {
	t, err := st.internalTable(name)
	if err == nil && t.Files != nil {
		err = notOnExternalTables(name)
	}
	return t, err
}

func columnNames(schema *store.Schema) []string {
	names := make([]string, len(schema.Columns))
	for i, c := range schema.Columns {
		names[i] = c.Name
	}
	return names
}

// position returns where a table's column is.
func position(schema *store.Schema, name syntax.Ident) (int, error) {
	names := columnNames(schema)
	if at := slices.Index(names, name.Name); at >= 0 {
		return at, nil
	}
	return 0, noSuchColumn(schema.Name, name, names)
}

func checkColumnName(schema *store.Schema, name syntax.Ident, ifTaken sqlerr.Code) error {
	switch {
	case name.Name == source.RowID:
		return sqlerr.At(name.Span(), sqlerr.InvalidIdentifier, "a column cannot be named %s", name.Name).WithHint("Give it another name.")
	case slices.ContainsFunc(schema.Columns, func(c store.Column) bool { return c.Name == name.Name }):
		return sqlerr.At(name.Span(), ifTaken, "duplicate column name %s", name.Name).WithHint("Give one of them another name.")
	}
	return nil
}

// addColumns adds columns to a schema. Each is filled, in the rows that are there, with its default.
// It returns the positions of those for which that has still to be done, since it varies from row to row.
func (st *statement) addColumns(schema *store.Schema, definitions []syntax.ColumnDef, ifTaken sqlerr.Code) (unfilled []int, err error) {
	if len(schema.Columns)+len(definitions) > maxColumns {
		return nil, sqlerr.New(tooManyColumns, "a table can have at most %d columns", maxColumns)
	}
	isNewTable := len(schema.Columns) == 0
	for _, d := range definitions {
		if err := checkColumnName(schema, d.Name, ifTaken); err != nil {
			return nil, err
		}
		initial, varies, err := st.defaultValue(d, d.Type)
		column := store.Column{Name: d.Name.Name, Type: d.Type, NotNull: d.NotNull, Default: d.DefaultText, OnNull: d.OnNull}
		if d.Identity != nil && err == nil {
			varies, err = true, sqlerr.Place(st.makeIdentity(schema, &column, d.Identity), d.Name.Span())
		}
		switch {
		case err != nil:
			return nil, err
		case varies:
			unfilled = append(unfilled, len(schema.Columns))
		case !isNewTable && !initial.IsNull():
			column.Fill, column.Fill.Kind = initial, d.Type.Kind
		}
		schema.AddColumn(column)
	}
	return unfilled, nil
}

// defaultValue evaluates a definition's DEFAULT, if it has one that is the same for every row.
func (st *statement) defaultValue(d syntax.ColumnDef, t types.Type) (value types.Value, varies bool, err error) {
	if d.Default == nil {
		return value, false, nil
	}
	if err := refuseBinds(d.DefaultText, d.Default.Span()); err != nil {
		return value, false, err
	}
	return bind.DefaultValue(st.ctx, st.bindEnv(), d.Default, t)
}

func (st *statement) addToTable(t *catalog.Table, schema *store.Schema, add *syntax.AddToTable) error {
	before, hasRows := len(schema.Columns), st.Catalog.Rows(t).Rows() > 0
	unfilled, err := st.addColumns(schema, add.Columns, columnExists)
	if err != nil {
		return err
	}
	var assignments []string
	for i, column := range schema.Columns[before:] {
		at := add.Columns[i].Name.Span()
		switch varies := slices.Contains(unfilled, before+i); {
		case !hasRows:
		case column.Sequence != "": // Its sequence cannot be drawn from until this statement commits.
			return sqlerr.At(at, mustBeEmpty, "table must be empty to add identity column %s", column.Name).
				WithHint("Create a sequence, and add the column with DEFAULT sequence.NEXTVAL.")
		case varies:
			assignments = append(assignments, syntax.QuoteName(column.Name)+" = DEFAULT")
		case column.NotNull && column.Fill.IsNull():
			return sqlerr.At(at, mustBeEmpty, "table must be empty to add mandatory (NOT NULL) column %s", column.Name).WithHint("Give it a DEFAULT.")
		}
	}
	if assignments != nil {
		st.Catalog.Tx.Alter(t.RowsID, schema.Clone())
		if _, err := st.applyText("UPDATE " + syntax.QuoteName(t.Name) + " SET " + strings.Join(assignments, ", ")); err != nil {
			return err
		}
	}
	return st.addConstraints(t, schema, add.Constraints)
}

// addConstraints adds constraints to a table that may have rows, which must keep to them.
func (st *statement) addConstraints(t *catalog.Table, schema *store.Schema, add syntax.Constraints) error {
	for _, key := range add.Keys {
		index, err := st.addKey(schema, key)
		if err != nil {
			return err
		}
		if err := st.validate(t, schema, index); err != nil {
			return sqlerr.Place(err, key.Span())
		}
	}
	if err := st.addForeignKeys(t, schema, add.ForeignKeys); err != nil {
		return err
	}
	if err := st.addChecks(schema, add.Checks); err != nil || len(add.Checks) == 0 {
		return err
	}
	st.Catalog.Tx.Alter(t.RowsID, schema.Clone())
	return st.validateChecks(t, add.Checks[0].Condition.Span())
}

func (st *statement) dropColumns(t *catalog.Table, schema *store.Schema, names []syntax.Ident) error {
	ids, err := columnIDs(schema, names)
	if err != nil {
		return err
	}
	if len(ids) == len(schema.Columns) {
		return sqlerr.At(names[0].Span(), lastColumn, "cannot drop all columns in a table").WithHint("Use DROP TABLE.")
	}
	isDropped := func(id int) bool { return slices.Contains(ids, id) }
	isAffected := func(index store.Index) bool { return slices.ContainsFunc(index.Columns, isDropped) }
	var constraints []store.Index
	for _, check := range schema.Checks {
		constraints = append(constraints, store.Index{Constraint: check.Name, Columns: check.IDs()})
	}
	for _, key := range schema.ForeignKeys {
		constraints = append(constraints, store.Index{Constraint: key.Name, Columns: key.Columns})
	}
	for _, index := range append(constraints, schema.Indexes...) {
		if index.Constraint != "" && isAffected(index) && slices.ContainsFunc(index.Columns, func(id int) bool { return !isDropped(id) }) {
			return sqlerr.At(names[0].Span(), inCompositeKey, "column is referenced in the multi-column constraint %s", index.Constraint).
				WithHint("Drop the constraint first.")
		}
	}
	schema.Checks = slices.DeleteFunc(schema.Checks, func(check store.Check) bool { return slices.ContainsFunc(check.IDs(), isDropped) })
	schema.ForeignKeys = slices.DeleteFunc(schema.ForeignKeys, func(key store.ForeignKey) bool { return slices.ContainsFunc(key.Columns, isDropped) })
	schema.Indexes = slices.DeleteFunc(schema.Indexes, isAffected)
	for _, id := range ids {
		st.Catalog.DropSequence(schema.Columns[schema.Position(id)].Sequence)
	}
	schema.Columns = slices.DeleteFunc(schema.Columns, func(c store.Column) bool { return isDropped(c.ID) })
	for _, name := range names {
		if err := st.moveColumnFacts(t, name.Name, ""); err != nil {
			return err
		}
	}
	return nil
}

func (st *statement) renameColumn(t *catalog.Table, schema *store.Schema, rename *syntax.RenameColumn) error {
	at, err := position(schema, rename.From)
	if err != nil {
		return err
	}
	if err := checkColumnName(schema, rename.To, duplicateColumn); err != nil {
		return err
	}
	schema.Columns[at].Name = rename.To.Name
	return st.moveColumnFacts(t, rename.From.Name, rename.To.Name)
}

// moveColumnFacts files what is kept by a column's name under another or, if that is empty, drops it.
func (st *statement) moveColumnFacts(t *catalog.Table, from, to string) error {
	err := st.Catalog.EditComments(t.Name, func(comments map[string]string) {
		if to != "" {
			comments[to] = comments[from]
		}
		delete(comments, from)
	})
	if err != nil {
		return err
	}
	return st.moveStatistics(t, from, to)
}

// moveStatistics files a column's statistics under another name or, if that is empty, drops them.
func (st *statement) moveStatistics(t *catalog.Table, from, to string) error {
	gathered, err := st.Catalog.Statistics(t)
	if gathered == nil || gathered.Columns[from] == nil {
		return err
	}
	moved := *gathered
	moved.Columns = maps.Clone(gathered.Columns)
	if delete(moved.Columns, from); to != "" {
		moved.Columns[to] = gathered.Columns[from]
	}
	return st.Catalog.PutStatistics(t, &moved)
}
