package engine

import (
	"errors"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/catalog"
	"github.com/lakebook/lakebook/engine/internal/store"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

const (
	keyWidthDiffers  sqlerr.Code = 2256
	parentTruncated  sqlerr.Code = 2266
	keyTypeDiffers   sqlerr.Code = 2267
	noMatchingKey    sqlerr.Code = 2270
	keyIsReferenced  sqlerr.Code = 2273
	orphansFound     sqlerr.Code = 2298
	parentOfChildren sqlerr.Code = 2449
)

// addForeignKeys gives a table foreign keys, once its rows are seen to keep to them.
func (st *statement) addForeignKeys(t *catalog.Table, schema *store.Schema, written []syntax.ForeignKey) error {
	for _, w := range written {
		parentID, parent := t.RowsID, schema
		if w.Parent.Name != t.Name {
			other, err := st.alterable(w.Parent)
			if err != nil {
				return err
			}
			parentID, parent = other.RowsID, st.Catalog.Rows(other).Schema
		}
		key, err := matchKey(schema, parent, w)
		if err != nil {
			return err
		}
		taken, err := st.takenNames(schema)
		if err != nil {
			return err
		}
		if key.Name, key.Parent = constraintName(w.Name, taken), parentID; taken[key.Name] {
			return nameTaken(w.Name)
		}
		schema.ForeignKeys = append(schema.ForeignKeys, key)
		st.Catalog.Tx.Alter(t.RowsID, schema.Clone())
		if err := st.Catalog.Tx.CheckForeignKey(st.ctx, t.RowsID, key); sqlerr.Is(err, store.ParentKeyNotFound) {
			return sqlerr.At(w.Span(), orphansFound, "cannot validate %s: parent key not found in %s for %v", key.Name, parent.Name, errors.Unwrap(err)).
				WithHint("Find all such rows with NOT EXISTS.")
		} else if err != nil {
			return err
		}
	}
	return nil
}

// matchKey finds the parent's key that a foreign key refers to, and pairs their columns.
func matchKey(child, parent *store.Schema, w syntax.ForeignKey) (key store.ForeignKey, err error) {
	from, err := columnIDs(child, w.Columns)
	if err != nil {
		return key, err
	}
	to, err := columnIDs(parent, w.ParentColumns)
	if err != nil {
		return key, err
	}
	if primary, _ := parent.PrimaryKey(); to == nil {
		to = primary.Columns
	}
	at := slices.IndexFunc(parent.Indexes, func(index store.Index) bool {
		return index.Constraint != "" && slices.Equal(slices.Sorted(slices.Values(index.Columns)), slices.Sorted(slices.Values(to)))
	})
	switch {
	case at < 0:
		return key, sqlerr.At(w.Parent.Span(), noMatchingKey, "table %s has no primary or unique key for this column list", parent.Name)
	case len(from) != len(to):
		return key, sqlerr.At(w.Span(), keyWidthDiffers, "the foreign key has %d columns, and the key of %s has %d", len(from), parent.Name, len(to))
	}
	key.Key = parent.Indexes[at].Name
	for _, id := range parent.Indexes[at].Columns {
		mine, theirs := child.Columns[child.Position(from[slices.Index(to, id)])], parent.Columns[parent.Position(id)]
		if kind := mine.Type.Kind; kind != theirs.Type.Kind || kind == types.Char && mine.Type != theirs.Type { // Keys keep their padding.
			return key, sqlerr.At(w.Span(), keyTypeDiffers, "column %s is a %s, but %s.%s is a %s", mine.Name, mine.Type, parent.Name, theirs.Name, theirs.Type)
		}
		key.Columns = append(key.Columns, mine.ID)
	}
	return key, nil
}

// releaseChildren makes way for dropping a table: the foreign keys of others that refer to it are
// dropped too if cascade says so, and are otherwise an error.
func (st *statement) releaseChildren(t *catalog.Table, cascade bool) error {
	for _, r := range st.Catalog.Tx.ReferencesTo(t.RowsID) {
		if r.ChildID == t.RowsID {
			continue
		}
		if !cascade {
			return referenced(parentOfChildren, "table "+t.Name, r).WithHint("Drop that first, or use DROP TABLE %s CASCADE CONSTRAINTS.", syntax.QuoteName(t.Name))
		}
		schema := st.Catalog.Tx.Table(r.ChildID).Schema.Clone()
		dropForeignKey(schema, r.Name)
		st.Catalog.Tx.Alter(r.ChildID, schema)
	}
	return nil
}

// checkKeysRemain fails if a table has lost a key that a foreign key refers to.
func (st *statement) checkKeysRemain(t *catalog.Table) error {
	for _, r := range st.Catalog.Tx.ReferencesTo(t.RowsID) {
		if !slices.ContainsFunc(st.Catalog.Rows(t).Schema.Indexes, func(index store.Index) bool { return index.Name == r.Key }) {
			return referenced(keyIsReferenced, "key "+r.Key, r).WithHint("Drop that first.")
		}
	}
	return nil
}

func referenced(code sqlerr.Code, what string, by store.Reference) *sqlerr.Error {
	return sqlerr.New(code, "%s is referenced by foreign key %s of table %s", what, by.Name, by.Child.Schema.Name)
}

// dropForeignKey reports whether the schema had a foreign key with the name.
func dropForeignKey(schema *store.Schema, name string) bool {
	before := len(schema.ForeignKeys)
	schema.ForeignKeys = slices.DeleteFunc(schema.ForeignKeys, func(key store.ForeignKey) bool { return key.Name == name })
	return len(schema.ForeignKeys) < before
}
