package store

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/lakebook/lakebook/engine/sqlerr"
)

// Entry is something that the catalog keeps, as JSON. It is immutable.
type Entry struct {
	data json.RawMessage

	decode  sync.Once
	decoded any
	err     error
}

// Decode returns an entry's value, or nil for a nil entry. The value is shared, and read-only.
func Decode[T any](e *Entry) (*T, error) {
	if e == nil {
		return nil, nil
	}
	e.decode.Do(func() {
		e.decoded = new(T)
		if err := json.Unmarshal(e.data, e.decoded); err != nil {
			e.err = sqlerr.New(damagedFile, "the database's catalog is damaged: %w", err)
		}
	})
	return e.decoded.(*T), e.err
}

func sameEntry(a, b *Entry) bool {
	return a == b || a != nil && b != nil && bytes.Equal(a.data, b.data)
}

// Tx is a session's transaction. When one ends, the next begins. It belongs to one goroutine, and
// all but Statement, Commit, HasChanges and those for rollbacks may be called only within a Statement.
type Tx struct {
	Workers int // How many may encode columns at once.

	store   *Store
	base    *state // The statement's snapshot.
	first   *state // That of the statement which made the first change.
	entries map[string]entryChange
	tables  map[string]tableChange
	erases  bool // A secret has been replaced or removed.
	pinned  bool

	savepoints []savepoint // The latest last.

	groups  map[*rowGroup]bool // The segments that it has made,
	files   []*file            // the .seg files,
	loading io.Closer          // and the lock that keeps those from being swept.
	writer  Writer
}

type entryChange struct{ before, after *Entry }

// tableChange is a transaction's version of a table.
type tableChange struct {
	base, work *Table  // Nil for a table that it creates, and for one that it drops.
	deleted    []int64 // The committed rows that it has deleted.
	nextRow    int64   // The number for the next row that it adds.
	conflict   error   // Why work cannot be laid over a newer commit.
}

// Begin returns a transaction.
func (s *Store) Begin() *Tx {
	return &Tx{store: s, entries: map[string]entryChange{}, tables: map[string]tableChange{}, groups: map[*rowGroup]bool{}}
}

// HasChanges reports whether there is anything to commit.
func (tx *Tx) HasChanges() bool { return len(tx.entries)+len(tx.tables) > 0 }

// Statement calls run with a snapshot of the newest commit, under the transaction's own changes.
// If run fails, or panics, the changes that it made are undone.
func (tx *Tx) Statement(ctx context.Context, run func() error) (err error) {
	if !tx.pinned {
		tx.pinned = true
		tx.store.pin()
	}
	defer tx.discardUnused()
	if tx.base, err = tx.store.snapshot(); err != nil {
		return err
	}
	if !tx.HasChanges() {
		tx.first = tx.base
	}
	if err := tx.rebase(ctx); err != nil {
		return err
	}
	entries, tables := maps.Clone(tx.entries), maps.Clone(tx.tables)
	defer func() {
		if err != nil {
			tx.entries, tx.tables = entries, tables
		}
	}()
	defer sqlerr.Recover(&err)
	return run()
}

// Entry returns the entry with a key, or nil.
func (tx *Tx) Entry(key string) *Entry {
	if change, ok := tx.entries[key]; ok {
		return change.after
	}
	return tx.base.entries[key]
}

// Keys returns, in order, what follows a prefix in the keys that have it.
func (tx *Tx) Keys(prefix string) (rests []string) {
	for _, key := range slices.AppendSeq(slices.Collect(maps.Keys(tx.entries)), maps.Keys(tx.base.entries)) {
		if rest, ok := strings.CutPrefix(key, prefix); ok && tx.Entry(key) != nil {
			rests = append(rests, rest)
		}
	}
	slices.Sort(rests)
	return slices.Compact(rests)
}

// Put sets the entry with a key. The commit fails if another has changed it meanwhile.
func (tx *Tx) Put(key string, value any) error {
	data, err := json.Marshal(value)
	if err == nil {
		tx.setEntry(key, &Entry{data: data})
	}
	return err
}

// Remove removes the entry with a key, if there is one.
func (tx *Tx) Remove(key string) {
	if tx.Entry(key) != nil {
		tx.setEntry(key, nil)
	}
}

func (tx *Tx) setEntry(key string, entry *Entry) {
	change, ok := tx.entries[key]
	if !ok {
		change.before = tx.base.entries[key]
	}
	tx.entries[key] = entryChange{change.before, entry}
}

// EraseHistory has the commit rewrite the log, so that no old value of an entry stays on disk.
func (tx *Tx) EraseHistory() { tx.erases = true }

// Table returns the table with an ID, or nil.
func (tx *Tx) Table(id string) *Table {
	if change, ok := tx.tables[id]; ok {
		return change.work
	}
	return tx.base.tables[id]
}

// CreateTable makes an empty table, and returns its ID.
func (tx *Tx) CreateTable(schema *Schema) string {
	id := rand.Text()
	tx.tables[id] = tableChange{work: &Table{Schema: schema, id: id}, nextRow: provisionalRows}
	return id
}

// DropTable removes a table.
func (tx *Tx) DropTable(id string) { tx.tables[id] = tableChange{base: tx.change(id).base} }

// Truncate removes a table's rows.
func (tx *Tx) Truncate(id string) {
	t := tx.Table(id)
	empty := t.withParts(nil)
	empty.Changes += t.Rows()
	tx.redefine(empty, t.Schema)
}

// Alter gives a table a new schema. It checks no rows: see CheckKey, CheckForeignKey and HasNulls.
func (tx *Tx) Alter(id string, schema *Schema) { tx.redefine(tx.Table(id), schema) }

func (tx *Tx) redefine(t *Table, schema *Schema) {
	change := tx.change(t.id)
	change.work = t.withParts(t.parts)
	change.work.Schema = schema
	change.work.edition++
	tx.tables[t.id] = change
}

func (tx *Tx) change(id string) tableChange {
	if change, ok := tx.tables[id]; ok {
		return change
	}
	return tableChange{base: tx.base.tables[id], work: tx.base.tables[id], nextRow: provisionalRows}
}

// rebase lays the transaction's changes over its snapshot. A table for which that cannot be done
// stays readable as it was.
func (tx *Tx) rebase(ctx context.Context) error {
	for id, change := range tx.tables {
		newest := tx.base.tables[id]
		if change.base == newest || change.work == nil || change.conflict != nil {
			continue
		}
		work, err := change.over(ctx, tx.store, newest)
		switch {
		case sqlerr.Is(err, cannotSerialize):
			change.conflict = err
		case err != nil:
			return err
		default:
			change.base, change.work = newest, work
		}
		tx.tables[id] = change
	}
	return nil
}

// over returns what the change makes of a newer version of its table.
func (c tableChange) over(ctx context.Context, s *Store, newest *Table) (*Table, error) {
	name, isRedefined := c.base.Schema.Name, c.work.edition != c.base.edition
	switch {
	case newest == nil:
		return nil, conflict("has dropped table %s", name)
	case newest.edition != c.base.edition:
		return nil, conflict("has altered or truncated table %s", name)
	case isRedefined && newest.Changes != c.base.Changes:
		return nil, conflict("has changed the rows of table %s", name)
	case isRedefined && len(c.work.parts) == 0:
		return c.work, nil
	}
	work, err := newest.without(c.deleted)
	if work == nil {
		return nil, cmp.Or(err, conflict("has changed the same row of table %s", name))
	}
	added := c.work.uncommitted()
	work.Schema, work.edition, work.parts = c.work.Schema, c.work.edition, append(work.parts, added...)
	work.Changes = newest.Changes + c.work.Changes - c.base.Changes
	if err = s.checkKeys(ctx, work, added); sqlerr.Is(err, sqlerr.UniqueViolated) {
		err = conflict("has also added the key %v", errors.Unwrap(err))
	}
	return work, err
}
