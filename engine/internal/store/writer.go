package store

import (
	"context"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// Writer makes one statement's changes to a table. They take effect together, at Finish, so the
// statement never reads its own changes.
type Writer struct {
	encoder
	ctx      context.Context
	change   tableChange
	required []int // The positions that refuse NULL.
	added    []part
	deleted  []int64
	view     *vector.Batch
	deletes  mem.Account
}

// Write returns a writer for a table. It is valid until the next Write or the statement's end.
func (tx *Tx) Write(ctx context.Context, id string) (*Writer, error) {
	w := &tx.writer
	w.ctx, w.change, w.added, w.deleted, w.required = ctx, tx.change(id), nil, nil, w.required[:0]
	w.deletes.Budget = tx.store.pool.budget
	schema := w.change.work.Schema
	w.start(tx, schema.Columns)
	for position := range schema.Columns {
		if schema.Required(position) {
			w.required = append(w.required, position)
		}
	}
	return w, w.change.conflict
}

// Observer is shown the values that are written to a column, as segment.Column.Tally gives them.
// Calls for different columns may overlap.
type Observer func(position int, values *vector.Vector, counts []int)

// Observe has the writer show all that it adds, once that is encoded and so is cheap to sum up.
func (w *Writer) Observe(observe Observer) { w.observe = observe }

func (w *Writer) release() {
	w.encoder.release()
	w.ctx, w.change, w.added, w.deleted, w.view = nil, tableChange{}, nil, nil, nil
	w.deletes.Close()
}

// Insert adds rows, which have a value of the right kind for each column.
func (w *Writer) Insert(batch *vector.Batch) error {
	if err := w.checkRequired(batch, sqlerr.NullNotAllowed, "cannot insert NULL into %s.%s"); err != nil {
		return err
	}
	return w.add(batch)
}

// Update replaces the rows with the given numbers, as the column ROWID has them.
func (w *Writer) Update(numbers *vector.Vector, batch *vector.Batch) error {
	if err := w.checkRequired(batch, cannotSetNull, "cannot update %s.%s to NULL"); err != nil {
		return err
	}
	if err := w.Delete(numbers); err != nil {
		return err
	}
	return w.add(batch)
}

// Delete removes the rows with the given numbers.
func (w *Writer) Delete(numbers *vector.Vector) error {
	start := len(w.deleted)
	w.deleted = mem.Extend(w.deleted, numbers.Len())
	if numbers.Form == vector.Ints && numbers.Scale == 0 {
		copy(w.deleted[start:], numbers.Ints)
	} else {
		for i := range numbers.Len() {
			v, at := numbers.Locate(i)
			w.deleted[start+i], _ = v.Decimal(at).Int64(0)
		}
	}
	return w.deletes.Resize(mem.SizeOf(w.deleted))
}

func (w *Writer) checkRequired(batch *vector.Batch, code sqlerr.Code, format string) error {
	for _, position := range w.required {
		if hasNull(batch.Columns[position]) {
			return sqlerr.New(code, format, w.change.work.Schema.Name, w.columns[position].Name)
		}
	}
	return nil
}

func hasNull(v *vector.Vector) bool {
	if v.Form != vector.Coded {
		return slices.Contains(v.Nulls, true)
	}
	return v.Dict.HasNulls() && slices.ContainsFunc(v.Codes, func(code uint32) bool { return v.Dict.Nulls[code] })
}

func (w *Writer) add(batch *vector.Batch) error {
	for from := 0; from < batch.Rows; {
		piece, to := batch, min(batch.Rows, from+segmentRows-w.rows)
		if to-from < batch.Rows {
			if w.view == nil {
				w.view = vector.NewBatch(len(batch.Columns))
			}
			piece = w.view
			piece.View(batch, from, to)
		}
		full, err := w.append(w.ctx, piece)
		if err == nil && full {
			err = w.flush(true)
		}
		if from = to; err != nil {
			return err
		}
	}
	return nil
}

func (w *Writer) flush(full bool) error {
	if w.rows == 0 {
		return nil
	}
	g, err := w.finish(w.ctx, nil, full)
	if err == nil {
		w.added = append(w.added, part{rowGroup: g, first: w.change.nextRow})
		w.change.nextRow += int64(g.rows)
	}
	return err
}

// Finish checks the table's keys, and gives the transaction the changes.
func (w *Writer) Finish() error {
	if err := w.flush(false); err != nil || len(w.added)+len(w.deleted) == 0 {
		return err
	}
	tx, change := w.tx, w.change
	t, err := change.work.without(w.deleted)
	if err != nil {
		return err
	} else if t == nil {
		return sqlerr.New(unstableRows, "unable to get a stable set of rows in the source tables: a row is matched more than once").
			WithHint("Leave one source row for each key, with GROUP BY or ROW_NUMBER.")
	}
	t.parts = append(t.parts, w.added...)
	for _, p := range w.added {
		t.Changes += int64(p.rows)
	}
	if err := tx.store.checkKeys(w.ctx, t, w.added); err != nil {
		return err
	}
	if change.work, err = tx.mergeTail(w.ctx, t, t.partsFrom(provisionalRows)); err != nil {
		return err
	}
	lostKeys := len(w.deleted) > 0
	committed := slices.DeleteFunc(w.deleted, func(number int64) bool { return number >= provisionalRows })
	if len(change.deleted) > 0 {
		committed = append(change.deleted, committed...)
	}
	change.deleted = committed
	tx.tables[t.id] = change
	return tx.checkReferences(w.ctx, t.id, w.added, lostKeys)
}
