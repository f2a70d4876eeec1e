package store

import (
	"cmp"
	"context"
	"slices"

	"github.com/lakebook/lakebook/engine/sqlerr"
)

// Commit makes the transaction's changes durable, and visible to others. After a conflict it is
// rolled back; after any other failure it is still open.
func (tx *Tx) Commit(ctx context.Context) error {
	if !tx.HasChanges() {
		tx.savepoints = nil
		return nil
	}
	defer tx.discardUnused()
	err := tx.syncFiles() // Before the lock is taken, since it may be slow.
	if err == nil {
		err = tx.store.exclusively(ctx, func(newest *state) error { return tx.commitOver(ctx, newest) })
	}
	switch {
	case sqlerr.Is(err, cannotSerialize):
		tx.Rollback()
		return sqlerr.From(err).WithHint("This transaction was rolled back. Make its changes again.")
	case sqlerr.Is(err, commitInDoubt):
		for _, f := range tx.files { // The record may name them, so they are left for a sweep to judge.
			tx.store.retire(f)
		}
		tx.files = nil
		tx.Rollback()
	}
	return err
}

// Rollback undoes the transaction's changes.
func (tx *Tx) Rollback() {
	tx.clear()
	tx.discardUnused()
}

func (tx *Tx) clear() {
	clear(tx.entries)
	clear(tx.tables)
	tx.erases, tx.savepoints = false, nil
}

func (tx *Tx) commitOver(ctx context.Context, newest *state) error {
	s := tx.store
	tx.base = newest
	next, err := tx.nextState(ctx)
	if err == nil && s.folder != nil {
		if err = tx.syncFiles(); err == nil {
			err = s.append(next)
		}
	}
	if err != nil {
		return err
	}
	unused := s.publish(next)
	for id := range tx.tables {
		if t := next.tables[id]; t != nil {
			for _, p := range t.parts {
				delete(tx.groups, p.rowGroup)
			}
		}
	}
	tx.files = slices.DeleteFunc(tx.files, func(f *file) bool { return s.files[f.name] == f })
	if s.folder != nil {
		s.remove(unused...)
		if tx.erases || s.logIsWasteful() {
			_ = s.checkpoint() // The commit stands without it, and a later one tries again.
		}
	}
	tx.clear()
	return nil
}

// nextState returns the snapshot with the transaction's changes.
func (tx *Tx) nextState(ctx context.Context) (*state, error) {
	if err := tx.rebase(ctx); err != nil {
		return nil, err
	}
	for _, change := range tx.tables {
		if change.work != nil && change.conflict != nil {
			return nil, change.conflict
		}
	}
	if err := tx.recheckReferences(ctx); err != nil {
		return nil, err
	}
	next := tx.base.clone()
	for key, change := range tx.entries {
		if !sameEntry(change.before, tx.base.entries[key]) {
			return nil, conflict("has changed %s", key)
		}
		if delete(next.entries, key); change.after != nil {
			next.entries[key] = change.after
		}
	}
	for id, change := range tx.tables {
		if delete(next.tables, id); change.work == nil {
			continue
		}
		t, err := tx.tidy(ctx, change.numbered())
		if err != nil {
			return nil, err
		}
		next.tables[id] = t
	}
	return next, nil
}

// numbered returns the changed table, with lasting numbers for its new rows.
func (c tableChange) numbered() *Table {
	t := c.work.withParts(slices.Clone(c.work.parts))
	shift := cmp.Or(c.base, &Table{}).nextRow - provisionalRows
	added := t.uncommitted()
	for i := range added {
		added[i].first += shift
	}
	t.nextRow = c.nextRow + shift
	return t
}

// createFile starts a .seg file.
func (tx *Tx) createFile(ctx context.Context) (f *file, err error) {
	s := tx.store
	if tx.loading == nil {
		if tx.loading, err = s.waitForLock(ctx, loadingLock, true); err != nil {
			return nil, err
		}
	}
	name := newSegmentFileName()
	created, err := s.folder.Create(name)
	if err != nil {
		return nil, writeError(err)
	}
	f = s.named(created, name)
	tx.files = append(tx.files, f)
	return f, nil
}

// syncFiles makes the transaction's .seg files durable. After a failed sync nobody can tell what a
// file holds, so the transaction cannot go on.
func (tx *Tx) syncFiles() (err error) {
	unsynced := slices.DeleteFunc(slices.Clone(tx.files), func(f *file) bool { return f.synced })
	if len(unsynced) == 0 {
		return nil
	}
	for _, f := range unsynced {
		f.synced, err = true, cmp.Or(err, f.Sync())
	}
	if err = cmp.Or(err, tx.store.folder.Sync()); err != nil {
		tx.clear()
		return sqlerr.From(writeError(err)).WithHint("The transaction was rolled back, and the database is as it was.")
	}
	return nil
}

// discardUnused frees the segments and files that the transaction has made and no longer has.
func (tx *Tx) discardUnused() {
	s := tx.store
	tx.writer.release()
	inUse := map[*file]bool{}
	keep := func(tables map[string]tableChange) {
		for _, change := range tables {
			if change.work != nil {
				for _, p := range change.work.uncommitted() {
					tx.groups[p.rowGroup], inUse[p.home] = true, true
				}
			}
		}
	}
	keep(tx.tables)
	for _, saved := range tx.savepoints {
		keep(saved.tables)
	}
	for g, used := range tx.groups {
		if tx.groups[g] = false; !used {
			delete(tx.groups, g)
			s.pool.forget(g)
		}
	}
	tx.files = slices.DeleteFunc(tx.files, func(f *file) bool {
		if !inUse[f] {
			release(f)
			s.remove(f.name)
		}
		return !inUse[f]
	})
	if len(tx.files) == 0 && tx.loading != nil {
		release(tx.loading)
		tx.loading = nil
	}
	if tx.pinned && !tx.HasChanges() {
		tx.pinned, tx.base, tx.first = false, nil, nil
		s.unpin()
	}
}
