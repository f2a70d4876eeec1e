package store

import (
	"context"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// CheckKey fails with ORA-00001 if two of a table's rows have the same key in an index. The
// error's cause says which key.
func (tx *Tx) CheckKey(ctx context.Context, id string, index Index) error {
	t := tx.Table(id)
	return tx.store.index(ctx, t, index).checkUnique(t.parts)
}

// HasNulls reports whether the column at a position is NULL in any of a table's rows.
func (tx *Tx) HasNulls(ctx context.Context, id string, position int) (found bool, err error) {
	t := tx.Table(id)
	suspects := t.prune(source.Filter{Domains: []source.Domain{{Column: position, OnlyNull: true}}})
	err = t.eachBatch(ctx, suspects, []int{position}, func(_ *cursor, batch *vector.Batch) error {
		found = found || hasNull(batch.Columns[0])
		return nil
	})
	return found, err
}

// checkKeys checks the rows of some of a table's parts against each of its unique indexes.
func (s *Store) checkKeys(ctx context.Context, t *Table, added []part) error {
	for _, index := range t.Schema.Indexes {
		if index.Unique {
			if err := s.index(ctx, t, index).checkUnique(added); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkUnique looks for the keys of some parts in all of the table's. If the hash table for that does
// not fit in memory, it takes a share of them at a time.
func (x *index) checkUnique(added []part) error { return x.checkAmong(x.table.parts, added) }

func (x *index) checkAmong(parts, added []part) error {
	err := x.checkAtOnce(x.table.withParts(parts), added)
	if half := len(parts) / 2; half > 0 && sqlerr.Is(err, sqlerr.OutOfMemory) {
		if err = x.checkAmong(parts[:half], added); err == nil {
			err = x.checkAmong(parts[half:], added)
		}
	}
	return err
}

func (x *index) checkAtOnce(among *Table, added []part) error {
	for _, p := range added {
		rivals := among.rivalsOf(p, x.positions[0])
		if len(rivals) == 1 && rivals[0] == p {
			if ascends, err := x.ascends(p); err != nil {
				return err
			} else if ascends {
				continue
			}
		}
		f := x.newFinder(rivals)
		err := x.table.eachBatch(x.ctx, []part{p}, x.positions, func(c *cursor, keys *vector.Batch) error {
			f.ignore = func(m match) bool { return rivals[m.part].rowGroup == p.rowGroup && int(m.row) == c.row(int(m.key)) }
			allNull := func(key int) bool {
				return !slices.ContainsFunc(keys.Columns, func(v *vector.Vector) bool { return !v.IsNull(key) })
			}
			return f.find(keys.Columns, allNull, func(matches []match) error { return x.violation(keys, int(matches[0].key)) })
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// rivalsOf returns the parts that may share a value with p in the column at a position.
func (t *Table) rivalsOf(p part, position int) []part {
	b := t.bounds(p, position)
	if !b.NoNulls || !b.NoNaN {
		return t.parts
	}
	return t.prune(source.Filter{Domains: []source.Domain{{Column: position, Low: b.Min, High: b.Max}}})
}

// ascends reports whether a part's leading key column rises from each row to the next. Keys that
// are loaded in order are thus shown to be unique with no index built.
func (x *index) ascends(p part) (bool, error) {
	if p.liveRows() == 1 {
		return true, nil
	}
	ascends := true
	var last vector.Vector
	err := x.table.eachBatch(x.ctx, []part{p}, x.positions[:1], func(_ *cursor, batch *vector.Batch) error {
		v := batch.Columns[0]
		ascends = ascends && (last.Len() == 0 || vector.Compare(&last, 0, v, 0) < 0)
		for i := 1; i < batch.Rows && ascends; i++ {
			ascends = vector.Compare(v, i-1, v, i) < 0
		}
		last.Reset(vector.FormOf(x.table.Schema.Columns[x.positions[0]].Type.Kind))
		last.AppendRow(v, batch.Rows-1)
		return nil
	})
	return ascends, err
}

func (x *index) violation(keys *vector.Batch, row int) error {
	duplicate := x.table.Schema.describeKey(x.positions, keys, row)
	return sqlerr.New(sqlerr.UniqueViolated, "unique constraint (%s) violated: two rows would have %w", x.definition.Name, duplicate)
}
