package engine

import (
	"errors"
	"fmt"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/catalog"
	"github.com/lakebook/lakebook/engine/internal/store"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

const (
	alreadyIndexed     sqlerr.Code = 1408
	noSuchIndex        sqlerr.Code = 1418
	keyHasNulls        sqlerr.Code = 1449
	indexHasDuplicates sqlerr.Code = 1452
	secondPrimaryKey   sqlerr.Code = 2260
	keyExists          sqlerr.Code = 2261
	constraintNameUsed sqlerr.Code = 2264
	uniqueViolated     sqlerr.Code = 2299
	zonedKey           sqlerr.Code = 2329
	indexEnforcesKey   sqlerr.Code = 2429
	primaryKeyViolated sqlerr.Code = 2437
	noPrimaryKey       sqlerr.Code = 2441
	noSuchConstraint   sqlerr.Code = 2443
)

// columnIDs returns the IDs of a list of columns, in which none may stand twice.
func columnIDs(schema *store.Schema, names []syntax.Ident) (ids []int, err error) {
	for _, name := range names {
		at, err := position(schema, name)
		if err != nil {
			return nil, err
		}
		if slices.Contains(ids, schema.Columns[at].ID) {
			return nil, sqlerr.At(name.Span(), duplicateColumn, "duplicate column name %s", name.Name)
		}
		ids = append(ids, schema.Columns[at].ID)
	}
	return ids, nil
}

// takenNames returns the names of all indexes and constraints, and of those in a schema being edited.
func (st *statement) takenNames(schema *store.Schema) (map[string]bool, error) {
	taken := map[string]bool{}
	schemas := []*store.Schema{schema}
	tables, err := st.Catalog.Tables()
	for _, t := range tables {
		if rows := st.Catalog.Rows(t); rows != nil && t.Name != schema.Name {
			schemas = append(schemas, rows.Schema)
		}
	}
	for _, s := range schemas {
		for _, index := range s.Indexes {
			taken[index.Name], taken[index.Constraint] = true, true
		}
		for _, check := range s.Checks {
			taken[check.Name] = true
		}
		for _, key := range s.ForeignKeys {
			taken[key.Name] = true
		}
	}
	return taken, err
}

// constraintName returns the name that is written, or else makes one up.
func constraintName(written syntax.Ident, taken map[string]bool) string {
	name := written.Name
	for n := 1; name == "" || written.Name == "" && taken[name]; n++ {
		name = fmt.Sprintf("SYS_C%06d", n)
	}
	return name
}

func nameTaken(name syntax.Ident) error {
	return sqlerr.At(name.Span(), constraintNameUsed, "name %s is already used by a constraint or an index", name.Name)
}

// keyColumns is columnIDs for a unique key, which would take one instant in two zones for two values.
func keyColumns(schema *store.Schema, names []syntax.Ident, unique bool) ([]int, error) {
	ids, err := columnIDs(schema, names)
	for i, id := range ids {
		if unique && schema.Columns[schema.Position(id)].Type.Kind == types.TimestampTZ {
			return nil, sqlerr.At(names[i].Span(), zonedKey, "a column of type TIMESTAMP WITH TIME ZONE cannot be unique or a primary key").
				WithHint("Use a TIMESTAMP that holds SYS_EXTRACT_UTC of it.")
		}
	}
	return ids, err
}

// addKey adds a constraint to a schema, with an index of the same name. If that index is there
// already, on the same columns, the constraint takes it over.
func (st *statement) addKey(schema *store.Schema, key syntax.Key) (index store.Index, err error) {
	index = store.Index{Unique: true, Primary: key.Primary}
	if index.Columns, err = keyColumns(schema, key.Columns, true); err != nil {
		return index, err
	}
	taken, err := st.takenNames(schema)
	if err != nil {
		return index, err
	}
	index.Name = constraintName(key.Name, taken)
	index.Constraint = index.Name
	for _, other := range schema.Indexes {
		switch sameColumns := slices.Equal(other.Columns, index.Columns); {
		case other.Primary && key.Primary:
			return index, sqlerr.At(key.Span(), secondPrimaryKey, "table %s can have only one primary key, and has %s", schema.Name, other.Constraint)
		case sameColumns && other.Constraint != "":
			return index, sqlerr.At(key.Span(), keyExists, "constraint %s is already a key on these columns", other.Constraint)
		case sameColumns && other.Name == index.Name:
			taken[index.Name] = false
		}
	}
	if taken[index.Name] {
		return index, nameTaken(key.Name)
	}
	schema.Indexes = append(slices.DeleteFunc(schema.Indexes, func(other store.Index) bool { return other.Name == index.Name }), index)
	return index, nil
}

// validate gives a table a schema with a new index, and checks its rows against that.
func (st *statement) validate(t *catalog.Table, schema *store.Schema, index store.Index) error {
	tx := st.Catalog.Tx
	tx.Alter(t.RowsID, schema.Clone())
	for _, at := range schema.Positions(index) {
		if !index.Primary {
			break
		}
		if hasNulls, err := tx.HasNulls(st.ctx, t.RowsID, at); err != nil {
			return err
		} else if hasNulls {
			return sqlerr.New(keyHasNulls, "column %s contains NULL values, so it cannot be in a primary key", schema.Columns[at].Name)
		}
	}
	if !index.Unique {
		return nil
	}
	err := tx.CheckKey(st.ctx, t.RowsID, index)
	if !sqlerr.Is(err, sqlerr.UniqueViolated) {
		return err
	}
	code := uniqueViolated
	if index.Primary {
		code = primaryKeyViolated
	} else if index.Constraint == "" {
		code = indexHasDuplicates
	}
	return sqlerr.New(code, "cannot validate %s: several rows have %v", index.Name, errors.Unwrap(err)).
		WithHint("Find the duplicates with GROUP BY and HAVING COUNT(*) > 1.")
}

// dropKey removes the constraint with a name or, if that is empty, the primary key.
func dropKey(schema *store.Schema, name string) error {
	var names []string
	for i, index := range schema.Indexes {
		if name == "" && index.Primary || name != "" && index.Constraint == name {
			schema.Indexes = slices.Delete(schema.Indexes, i, i+1)
			return nil
		}
		names = append(names, index.Constraint)
	}
	if name == "" {
		return sqlerr.New(noPrimaryKey, "table %s has no primary key", schema.Name)
	}
	return sqlerr.New(noSuchConstraint, "table %s has no constraint %s", schema.Name, name).Suggest(name, names)
}

func (st *statement) createIndex(s *syntax.CreateIndex) error {
	t, err := st.alterable(s.Table)
	if err != nil {
		return err
	}
	schema, index := st.Catalog.Rows(t).Schema.Clone(), store.Index{Name: s.Name.Name, Unique: s.Unique}
	if index.Columns, err = keyColumns(schema, s.Columns, s.Unique); err != nil {
		return err
	}
	switch taken, err := st.takenNames(schema); {
	case err != nil:
		return err
	case taken[index.Name] && s.IfNotExists:
		st.result.Message = index.Name + " already exists."
		return nil
	case taken[index.Name]:
		return sqlerr.At(s.Name.Span(), sqlerr.NameInUse, "name %s is already used by a constraint or an index", index.Name)
	}
	for _, other := range schema.Indexes {
		if slices.Equal(other.Columns, index.Columns) {
			return sqlerr.At(s.Columns[0].Span(), alreadyIndexed, "such column list already indexed, by %s", other.Name)
		}
	}
	schema.Indexes, st.result.Message = append(schema.Indexes, index), "Index created."
	return sqlerr.Place(st.validate(t, schema, index), s.Name.Span())
}

func (st *statement) dropIndex(s *syntax.Drop) error {
	indexes, err := st.Catalog.Indexes()
	if err != nil {
		return err
	}
	var names []string
	for _, index := range indexes {
		if names = append(names, index.Name); index.Name != s.Name.Name {
			continue
		}
		if index.Constraint != "" {
			return sqlerr.At(s.Name.Span(), indexEnforcesKey, "cannot drop index %s, which enforces a key", index.Name).
				WithHint("Use ALTER TABLE %s DROP CONSTRAINT %s.", syntax.QuoteName(index.Table.Name), syntax.QuoteName(index.Constraint))
		}
		schema := index.Rows.Schema.Clone()
		schema.Indexes = slices.DeleteFunc(schema.Indexes, func(other store.Index) bool { return other.Name == index.Name })
		st.Catalog.Tx.Alter(index.Table.RowsID, schema)
		st.result.Message = "Index dropped."
		return nil
	}
	if s.IfExists {
		st.result.Message = s.Name.Name + " does not exist."
		return nil
	}
	return sqlerr.At(s.Name.Span(), noSuchIndex, "index %s does not exist", s.Name.Name).Suggest(s.Name.Name, names)
}
