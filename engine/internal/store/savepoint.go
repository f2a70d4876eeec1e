package store

import (
	"maps"
	"slices"

	"github.com/lakebook/lakebook/engine/sqlerr"
)

const noSuchSavepoint sqlerr.Code = 1086

// savepoint is a transaction's changes as they were. It keeps the segments that they name.
type savepoint struct {
	name    string
	entries map[string]entryChange
	tables  map[string]tableChange
}

// Savepoint names the transaction's present state, in place of any earlier one of that name.
func (tx *Tx) Savepoint(name string) {
	tx.savepoints = slices.DeleteFunc(tx.savepoints, func(s savepoint) bool { return s.name == name })
	tx.savepoints = append(tx.savepoints, savepoint{name, maps.Clone(tx.entries), maps.Clone(tx.tables)})
}

// RollbackTo undoes the changes made since a savepoint, and forgets the savepoints after it.
func (tx *Tx) RollbackTo(name string) error {
	var names []string
	for i, s := range tx.savepoints {
		if names = append(names, s.name); s.name == name {
			tx.entries, tx.tables = maps.Clone(s.entries), maps.Clone(s.tables)
			tx.savepoints = slices.Delete(tx.savepoints, i+1, len(tx.savepoints))
			tx.discardUnused()
			return nil
		}
	}
	return sqlerr.New(noSuchSavepoint, "savepoint %s never established in this transaction", name).
		WithHint("COMMIT, ROLLBACK and DDL end a transaction, and its savepoints.").Suggest(name, names)
}
