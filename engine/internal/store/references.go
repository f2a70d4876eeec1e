package store

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// ParentKeyNotFound is the error for a row whose foreign key is no row's key.
const ParentKeyNotFound sqlerr.Code = 2291

const childRecordFound sqlerr.Code = 2292

// ForeignKey says that a row's values in some columns, unless one is NULL, are a key of a parent table.
type ForeignKey struct {
	Name    string
	Columns []int  // IDs, in the order of the parent's index.
	Parent  string // The table's ID.
	Key     string // The name of the parent's index.
}

// Reference is a foreign key, and the table that has it.
type Reference struct {
	ForeignKey
	Child   *Table
	ChildID string
}

// ReferencesTo returns, by name, the foreign keys whose parent is a table.
func (tx *Tx) ReferencesTo(id string) (found []Reference) {
	ids := slices.AppendSeq(slices.Collect(maps.Keys(tx.tables)), maps.Keys(tx.base.tables))
	slices.Sort(ids)
	for _, childID := range slices.Compact(ids) {
		child := tx.Table(childID)
		for i := 0; child != nil && i < len(child.Schema.ForeignKeys); i++ {
			if key := child.Schema.ForeignKeys[i]; key.Parent == id {
				found = append(found, Reference{key, child, childID})
			}
		}
	}
	slices.SortFunc(found, func(a, b Reference) int { return strings.Compare(a.Name, b.Name) })
	return found
}

// CheckForeignKey fails with ORA-02291 if one of a table's rows has no parent. The error's cause says which.
func (tx *Tx) CheckForeignKey(ctx context.Context, id string, key ForeignKey) error {
	child := tx.Table(id)
	return tx.findParents(ctx, child, child.parts, key)
}

// checkReferences checks that a table's added rows have parents and, if it may have lost a key, that
// no row of its children is an orphan.
func (tx *Tx) checkReferences(ctx context.Context, id string, added []part, lostKeys bool) error {
	for i, t := 0, tx.Table(id); t != nil && i < len(t.Schema.ForeignKeys); i++ {
		if err := tx.findParents(ctx, t, added, t.Schema.ForeignKeys[i]); err != nil {
			return err
		}
	}
	if !lostKeys {
		return nil
	}
	for _, r := range tx.ReferencesTo(id) {
		err := tx.findParents(ctx, r.Child, r.Child.parts, r.ForeignKey)
		if sqlerr.Is(err, ParentKeyNotFound) {
			return sqlerr.New(childRecordFound, "integrity constraint (%s) violated: child record found: %w", r.Name, errors.Unwrap(err)).
				WithHint("Change or delete those rows first.")
		} else if err != nil {
			return err
		}
	}
	return nil
}

// recheckReferences is for a commit. Each statement saw to the foreign keys as of its own snapshot,
// but another session may since have removed a parent or added a child.
func (tx *Tx) recheckReferences(ctx context.Context) error {
	if tx.base == tx.first {
		return nil
	}
	for id, change := range tx.tables {
		var added []part
		redefined := change.work == nil || change.base == nil || change.work.edition != change.base.edition
		if change.work != nil && redefined {
			added = change.work.parts
		} else if change.work != nil {
			added = change.work.uncommitted()
		}
		err := tx.checkReferences(ctx, id, added, redefined || len(change.deleted) > 0)
		if sqlerr.Is(err, ParentKeyNotFound) || sqlerr.Is(err, childRecordFound) {
			return conflict("has made a change that leaves no parent for %v", errors.Unwrap(err))
		} else if err != nil {
			return err
		}
	}
	return nil
}

// findParents looks up the rows of some of a child's parts in the parent's index.
func (tx *Tx) findParents(ctx context.Context, child *Table, parts []part, key ForeignKey) error {
	parent, at := tx.Table(key.Parent), -1
	if parent != nil {
		at = slices.IndexFunc(parent.Schema.Indexes, func(index Index) bool { return index.Name == key.Key })
	}
	if at < 0 {
		return conflict("has added foreign key %s, or dropped the key that it refers to", key.Name)
	}
	finder := tx.store.index(ctx, parent, parent.Schema.Indexes[at]).newFinder(parent.parts)
	positions := child.Schema.Positions(Index{Columns: key.Columns})
	var settled []bool
	return child.eachBatch(ctx, parts, positions, func(_ *cursor, keys *vector.Batch) error {
		settled = settled[:0]
		for row := range keys.Rows {
			settled = append(settled, slices.ContainsFunc(keys.Columns, func(v *vector.Vector) bool { return v.IsNull(row) }))
		}
		err := finder.find(keys.Columns, func(row int) bool { return settled[row] }, func(matches []match) error {
			for _, m := range matches {
				settled[m.key] = true
			}
			return nil
		})
		if orphan := slices.Index(settled, false); orphan >= 0 && err == nil {
			return sqlerr.New(ParentKeyNotFound, "integrity constraint (%s) violated: parent key not found in %s for %w",
				key.Name, parent.Schema.Name, child.Schema.describeKey(positions, keys, orphan))
		}
		return err
	})
}

// describeKey gives a row's values in some columns, as the cause of an error.
func (s *Schema) describeKey(positions []int, keys *vector.Batch, row int) error {
	const longest = 100
	names, values := make([]string, len(positions)), make([]string, len(positions))
	for i, v := range keys.Columns {
		column := s.Columns[positions[i]]
		names[i], values[i] = column.Name, "NULL"
		if value := v.Value(row, column.Type.Kind); !value.IsNull() {
			values[i] = value.String()
		}
	}
	return fmt.Errorf("(%s) = (%.*s) in table %s", strings.Join(names, ", "), longest, strings.Join(values, ", "), s.Name)
}
