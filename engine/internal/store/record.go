package store

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/types"
)

// state is a whole database at one commit. It is immutable.
type state struct {
	entries map[string]*Entry
	tables  map[string]*Table
}

func emptyState() *state { return &state{map[string]*Entry{}, map[string]*Table{}} }

func (s *state) clone() *state { return &state{maps.Clone(s.entries), maps.Clone(s.tables)} }

// groups yields each segment of each table.
func (s *state) groups(yield func(*rowGroup) bool) {
	for _, t := range s.tables {
		for _, p := range t.parts {
			if !yield(p.rowGroup) {
				return
			}
		}
	}
}

// record is the difference between two states, as the log holds it. A checkpoint is the
// difference from the empty state.
type record struct {
	Entries map[string]*json.RawMessage `json:",omitempty"` // Null for one that is removed.
	Tables  map[string]*tableRecord     `json:",omitempty"` // Null for one that is dropped.
}

// tableRecord names each segment by the number of its first row.
type tableRecord struct {
	Schema                    *Schema `json:",omitempty"` // If it is new or changed.
	Edition, NextRow, Changes int64
	Removed                   []int64             `json:",omitempty"`
	Added                     []segmentRecord     `json:",omitempty"`
	Deleted                   map[int64]deletions `json:",omitempty"`
}

type segmentRecord struct {
	First  int64
	Rows   int
	File   string `json:",omitempty"` // Empty for this log.
	Blocks []blockRecord
}

type blockRecord struct {
	Column                            int
	Kind                              types.Kind
	Offset, Size                      int64
	Min, Max                          types.Value `json:",omitzero"`
	Attained, NoNaN, NoNulls, AllNull bool        `json:",omitempty"`
}

// write commits the difference between two states.
func (w *recordWriter) write(old, next *state) (err error) {
	r := &record{map[string]*json.RawMessage{}, map[string]*tableRecord{}}
	for key := range old.entries {
		if next.entries[key] == nil {
			r.Entries[key] = nil
		}
	}
	for key, entry := range next.entries {
		if entry != old.entries[key] {
			r.Entries[key] = &entry.data
		}
	}
	for id := range old.tables {
		if next.tables[id] == nil {
			r.Tables[id] = nil
		}
	}
	for id, t := range next.tables {
		if t != old.tables[id] {
			if r.Tables[id], err = w.tableRecord(cmp.Or(old.tables[id], &Table{}), t); err != nil {
				return err
			}
		}
	}
	return w.commit(r)
}

func (w *recordWriter) tableRecord(old, next *Table) (*tableRecord, error) {
	r := &tableRecord{Edition: next.edition, NextRow: next.nextRow, Changes: next.Changes, Deleted: map[int64]deletions{}}
	if next.Schema != old.Schema {
		r.Schema = next.Schema
	}
	gone := map[*rowGroup]part{}
	for _, p := range old.parts {
		gone[p.rowGroup] = p
	}
	for _, p := range next.parts {
		before, kept := gone[p.rowGroup]
		if delete(gone, p.rowGroup); !kept {
			added, err := w.segmentRecord(p)
			if err != nil {
				return nil, err
			}
			r.Added = append(r.Added, added)
		}
		if deleted, ok := p.deleted.beyond(before.deleted); ok {
			r.Deleted[p.first] = deleted
		}
	}
	for _, p := range gone {
		r.Removed = append(r.Removed, p.first)
	}
	slices.Sort(r.Removed)
	return r, nil
}

func (w *recordWriter) segmentRecord(p part) (r segmentRecord, err error) {
	r = segmentRecord{First: p.first, Rows: p.rows}
	for _, b := range p.blocks {
		_, stored := b.pool.use(b)
		if p.home != nil {
			r.File = p.home.name
		} else if stored, err = w.addBlock(b); err != nil {
			return r, err
		}
		r.Blocks = append(r.Blocks, blockRecord{b.id, b.kind, stored.offset, stored.size,
			b.bounds.Min, b.bounds.Max, b.bounds.Attained, b.bounds.NoNaN, b.bounds.NoNulls, b.bounds.AllNull})
	}
	return r, nil
}

var errInconsistent = errors.New("a commit does not fit those before it")

// apply changes s, which must not be shared yet, as a record says.
func (s *state) apply(text []byte, open func(segmentRecord) *rowGroup) error {
	var r record
	if err := json.Unmarshal(text, &r); err != nil {
		return err
	}
	for key, data := range r.Entries {
		if delete(s.entries, key); data != nil {
			s.entries[key] = &Entry{data: *data}
		}
	}
	for id, change := range r.Tables {
		old := cmp.Or(s.tables[id], &Table{id: id})
		if delete(s.tables, id); change == nil {
			continue
		}
		if s.tables[id] = change.apply(old, open); s.tables[id] == nil {
			return errInconsistent
		}
	}
	return nil
}

// apply returns the table that old becomes, or nil if that would be unsafe to read.
func (r *tableRecord) apply(old *Table, open func(segmentRecord) *rowGroup) *Table {
	t := &Table{Schema: cmp.Or(r.Schema, old.Schema), Changes: r.Changes, id: old.id, edition: r.Edition, nextRow: r.NextRow}
	if t.Schema == nil || !t.Schema.isValid() || t.nextRow < 0 || t.nextRow >= provisionalRows {
		return nil
	}
	t.parts = slices.DeleteFunc(slices.Clone(old.parts), func(p part) bool {
		_, removed := slices.BinarySearch(r.Removed, p.first)
		return removed
	})
	for _, added := range r.Added {
		if !added.fits(t) {
			return nil
		}
		t.parts = append(t.parts, part{rowGroup: open(added), first: added.First})
	}
	slices.SortFunc(t.parts, func(a, b part) int { return cmp.Compare(a.first, b.first) })
	for first, deleted := range r.Deleted {
		at := t.partsFrom(first)
		if at == len(t.parts) {
			return nil
		}
		p := &t.parts[at]
		if p.deleted = p.deleted.with(deleted, p.rows); p.deleted == nil {
			return nil
		}
	}
	return t
}

func (s *Schema) isValid() bool {
	lastID := -1
	for _, c := range s.Columns {
		if c.Type.Kind > types.IntervalDS || c.ID <= lastID || c.ID >= s.NextColumn || !c.Fill.IsNull() && c.Fill.Kind != c.Type.Kind {
			return false
		}
		lastID = c.ID
	}
	for _, index := range s.Indexes {
		if len(index.Columns) == 0 || slices.Contains(s.Positions(index), -1) {
			return false
		}
	}
	for _, check := range s.Checks {
		if slices.ContainsFunc(check.IDs(), func(id int) bool { return s.Position(id) < 0 }) {
			return false
		}
	}
	return len(s.Columns) > 0
}

func (r segmentRecord) fits(t *Table) bool {
	lastID := numberColumn - 1
	for _, b := range r.Blocks {
		if at := t.Schema.Position(b.Column); at >= 0 && b.Kind != t.Schema.Columns[at].Type.Kind ||
			b.Column == numberColumn && b.Kind != types.Number || b.Column <= lastID || b.Column >= t.Schema.NextColumn {
			return false
		}
		lastID = b.Column
	}
	return r.Rows > 0 && r.Rows <= segmentRows && r.First >= 0 && r.First < t.nextRow
}

// group returns the segment that the record describes, whose blocks are in f.
func (r segmentRecord) group(s *Store, f *file) *rowGroup {
	g := &rowGroup{serial: s.serials.Add(1), rows: r.Rows}
	if r.File != "" {
		g.home = f
	}
	for _, b := range r.Blocks {
		g.blocks = append(g.blocks, &block{pool: s.pool, id: b.Column, kind: b.Kind, rows: r.Rows, bytes: b.Size,
			stored: extent{f, b.Offset, b.Size},
			bounds: source.Bounds{Min: b.Min, Max: b.Max, Attained: b.Attained, NoNaN: b.NoNaN, NoNulls: b.NoNulls, AllNull: b.AllNull}})
	}
	return g
}
