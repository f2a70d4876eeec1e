package engine

import (
	"cmp"
	"errors"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/bind"
	"github.com/lakebook/lakebook/engine/internal/catalog"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/store"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// dml is a change to a table: a query that gives the rows concerned, and what to do with them.
type dml struct {
	verb, done string
	target     syntax.Target
	apply      func(catalog.Writer, *vector.Batch) error

	table   *catalog.Table
	query   *plan.Query
	observe store.Observer
}

func dmlOf(parsed syntax.Statement) dml {
	switch s := parsed.(type) {
	case *syntax.Update:
		return dml{verb: "UPDATE", done: "updated", target: s.Target, apply: func(w catalog.Writer, b *vector.Batch) error {
			return w.Update(b.Columns[0], &vector.Batch{Columns: b.Columns[1:], Rows: b.Rows})
		}}
	case *syntax.Delete:
		return dml{verb: "DELETE", done: "deleted", target: s.Target, apply: func(w catalog.Writer, b *vector.Batch) error {
			return w.Delete(b.Columns[0])
		}}
	case *syntax.Merge:
		return dml{verb: "MERGE", done: "merged", target: s.Target, apply: applyMerge}
	}
	return dml{verb: "INSERT", done: "created", target: parsed.(*syntax.Insert).Target, apply: catalog.Writer.Insert}
}

// applyMerge takes a row number, which is NULL for a new row; the columns; and whether to delete.
func applyMerge(w catalog.Writer, batch *vector.Batch) error {
	last := len(batch.Columns) - 1
	var inserted, updated, deleted vector.Selection
	for row := range batch.Rows {
		switch doomed, at := batch.Columns[last].Locate(row); {
		case batch.Columns[0].IsNull(row):
			inserted = append(inserted, uint16(row))
		case !doomed.IsNull(at) && doomed.Decimal(at).Sign() != 0:
			deleted = append(deleted, uint16(row))
		default:
			updated = append(updated, uint16(row))
		}
	}
	picked := vector.NewBatch(last)
	pick := func(rows vector.Selection) (*vector.Vector, *vector.Batch) {
		vector.GatherBatch(picked, batch, rows)
		return picked.Columns[0], &vector.Batch{Columns: picked.Columns[1:], Rows: len(rows)}
	}
	numbers, _ := pick(deleted)
	if err := cmp.Or(w.Delete(numbers), w.Update(pick(updated))); err != nil {
		return err
	}
	_, rows := pick(inserted)
	return w.Insert(rows)
}

func (st *statement) bindChange(parsed syntax.Statement) (d dml, err error) {
	d = dmlOf(parsed)
	if d.table, err = st.internalTable(d.target.Name); err != nil {
		return d, err
	}
	target, err := st.target(d.table)
	if err != nil {
		return d, err
	}
	d.query, err = bind.Change(st.ctx, st.bindEnv(), parsed, target)
	return d, err
}

func (st *statement) change(parsed syntax.Statement) error {
	d, err := st.bindChange(parsed)
	if err != nil {
		return err
	}
	if st.result.Rows, err = st.apply(d); err != nil {
		return sqlerr.Place(err, d.target.Name.Span())
	}
	st.result.Message = counted(st.result.Rows) + " " + d.done + "."
	if st.result.Rows > 0 {
		st.Note("Not yet committed: COMMIT keeps the change, and ROLLBACK undoes it.")
	}
	return nil
}

func (st *statement) apply(d dml) (rows int64, err error) {
	w, err := st.Catalog.Write(st.ctx, d.table)
	if err != nil {
		return 0, err
	}
	w.Observe(d.observe)
	emit := func(batch *vector.Batch) error {
		rows += int64(batch.Rows)
		return d.apply(w, batch)
	}
	if constants := st.constantRows(d.query); constants != nil {
		err = emit(constants)
	} else {
		err = st.runPlan(d.query, d.verb, emit)
	}
	if err != nil {
		return 0, err
	}
	return rows, w.Finish()
}

// constantRows returns the rows of a query that is only a list of constants, or nil. Scripts hold
// thousands of such INSERTs, and they need neither optimizer nor workers.
func (st *statement) constantRows(query *plan.Query) *vector.Batch {
	values, ok := query.Root.(*plan.Values)
	if !ok || st.Settings.NoFastPaths || len(values.Tuples) > st.Settings.BatchSize() {
		return nil
	}
	batch := vector.NewBatch(len(query.Columns))
	batch.Rows = len(values.Tuples)
	for i, column := range query.Columns {
		batch.Columns[i].Reset(vector.FormOf(column.Typ.Kind))
		for _, tuple := range values.Tuples {
			constant, ok := tuple[i].(*plan.Const)
			if !ok || values.Columns[i] != column {
				return nil
			}
			batch.Columns[i].AppendValue(constant.Value)
		}
	}
	return batch
}

// loadingName stands for the source of a Load, in the INSERT that does it.
const loadingName = "SYS$LOAD"

// Load implements dbms.Session.
func (st *statement) Load(t *catalog.Table, from source.Table) (int64, error) {
	st.loading = from
	defer func() { st.loading = nil }()
	names := namesOf(st.Catalog.LoadedColumns(t))
	for i, name := range names {
		names[i] = syntax.QuoteName(name)
	}
	return st.applyText("INSERT INTO " + syntax.QuoteName(t.Name) + " (" + strings.Join(names, ", ") + ") SELECT * FROM " + loadingName)
}

// applyText runs DML that the user did not write, so its errors have no place in it.
func (st *statement) applyText(sql string) (rows int64, err error) {
	parsed, err := syntax.Parse(sql)
	if err != nil {
		return 0, err
	}
	d, err := st.bindChange(parsed)
	if err == nil {
		rows, err = st.apply(d)
	}
	if found, ok := errors.AsType[*sqlerr.Error](err); ok {
		unplaced := *found
		unplaced.Span = sqlerr.Span{}
		return 0, &unplaced
	}
	return rows, err
}
