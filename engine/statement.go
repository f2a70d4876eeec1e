package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/lakebook/lakebook/engine/internal/catalog"
	"github.com/lakebook/lakebook/engine/internal/dbms"
	"github.com/lakebook/lakebook/engine/internal/lake"
	"github.com/lakebook/lakebook/engine/internal/objstore"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// statement is one call into a session. It is the catalog that the binder sees, and the session
// that procedures see.
type statement struct {
	dbms.Env
	session   *Session
	ctx       context.Context
	text      string
	receive   RowFunc
	lent      Batch                // To it.
	variables map[string]*variable // Of a block.
	loading   source.Table         // What Load is reading.
	showsPlan bool                 // It reads DBMS_XPLAN.
	cost      cost
	result    Result
}

// receiverError carries an error of the caller's through the engine untouched.
type receiverError struct{ error }

// run gives work a statement, and accounts for it.
func (s *Session) run(ctx context.Context, work func(*statement) error) (*Result, error) {
	st := &statement{session: s}
	st.Env = dbms.Env{Catalog: &catalog.Catalog{Tx: s.tx, Lake: s.db.lake}, Objects: s.db.objects, Settings: s.Settings,
		Budget: s.db.budget, Operations: &s.db.operations, Now: time.Now(), Session: st}
	st.ctx = objstore.WithMeter(ctx, &st.cost.meter)
	s.tx.Workers = s.Settings.WorkerCount()
	s.running.Store(st)
	defer s.running.Store(nil)
	err := ctx.Err()
	if err == nil {
		err = st.guarded(work)
	}
	if theirs, ok := errors.AsType[receiverError](err); ok {
		return nil, theirs.error
	} else if err != nil {
		return nil, sqlerr.From(err)
	}
	st.result.Notes = append(st.result.Notes, st.Catalog.Notes.All()...)
	st.result.Stats = st.cost.stats()
	st.result.Stats.Elapsed, st.result.Stats.LakeDigest = time.Since(st.Now), st.Catalog.LakeDigest()
	return &st.result, nil
}

func (st *statement) guarded(work func(*statement) error) (err error) {
	defer sqlerr.Recover(&err)
	return work(st)
}

// read gives work a statement that has a snapshot.
func (s *Session) read(ctx context.Context, work func(*statement) error) error {
	_, err := s.run(ctx, func(st *statement) error { return st.atomically(func() error { return work(st) }) })
	return err
}

// atomically runs work on one snapshot, and undoes its changes if it fails.
func (st *statement) atomically(work func() error) error {
	return st.session.tx.Statement(st.ctx, work)
}

// define runs DDL, which commits the open transaction and is then a transaction of its own.
func (st *statement) define(work func() error) error {
	tx := st.session.tx
	if tx.HasChanges() {
		if err := tx.Commit(st.ctx); err != nil {
			return err
		}
		st.Note("The changes made before this statement are now committed.")
	}
	defer tx.Rollback()
	if err := st.atomically(work); err != nil {
		return err
	}
	return tx.Commit(st.ctx)
}

// presuming executes a statement. If all that it does follows from the rows of one plan, that starts
// on the files that remote tables had last time, and is run again if they prove to have changed.
func (st *statement) presuming(parsed syntax.Statement) (err error) {
	followsPlan := false
	switch s := parsed.(type) {
	case *syntax.Query, *syntax.Insert, *syntax.Merge:
		followsPlan = true
	case *syntax.CreateTable:
		followsPlan = s.As != nil
	}
	if !followsPlan || st.Settings.NoCache || st.Settings.NoFastPaths || st.session.accelerator != nil {
		return st.execute(parsed)
	}
	ctx := st.ctx
	st.Catalog.Presumption, st.ctx = lake.Presume(ctx)
	err = st.guarded(func(*statement) error { return st.execute(parsed) })
	if st.ctx = ctx; st.Catalog.Presumption.End() {
		return err
	}
	st.Catalog.Presumption = nil
	st.cost.forgetScans()
	return st.execute(parsed)
}

func (st *statement) execute(parsed syntax.Statement) error {
	switch s := parsed.(type) {
	case *syntax.Query:
		return st.atomically(func() error { return st.query(s) })
	case *syntax.Describe:
		return st.atomically(func() error { return st.describe(s) })
	case *syntax.Explain:
		return st.atomically(func() error { return st.explainPlan(s) })
	case *syntax.Insert, *syntax.Update, *syntax.Delete, *syntax.Merge:
		return st.atomically(func() error { return st.change(s) })
	case *syntax.Commit:
		st.result.Message = "Commit complete."
		return st.session.tx.Commit(st.ctx)
	case *syntax.Rollback:
		st.result.Message = "Rollback complete."
		if s.To.Name != "" {
			return sqlerr.Place(st.session.tx.RollbackTo(s.To.Name), s.To.Span())
		}
		st.session.tx.Rollback()
		return nil
	case *syntax.Savepoint:
		st.result.Message = "Savepoint created."
		st.session.tx.Savepoint(s.Name.Name)
		return nil
	case *syntax.AlterSession:
		st.result.Message = "Session altered."
		return st.alterSession(s)
	case *syntax.Prompt:
		st.result.Message = s.Text
		return nil
	case *syntax.Layout:
		st.result.Message = "Skipped: Lakebook lays results out itself, and always shows DBMS_OUTPUT."
		return nil
	case *syntax.Block:
		return st.block(s)
	case *syntax.Call, *syntax.Assign:
		return st.block(&syntax.Block{Body: []syntax.Statement{s}})
	}
	return st.define(func() error { return st.executeDDL(parsed) })
}

// Note implements dbms.Session.
func (st *statement) Note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(st.result.Notes, note) {
		st.result.Notes = append(st.result.Notes, note)
	}
}

// Print implements dbms.Session.
func (st *statement) Print(line string) { st.result.Output = append(st.result.Output, line) }

// counted gives "1 row" or "2 rows".
func counted(rows int64) string {
	if rows == 1 {
		return "1 row"
	}
	return fmt.Sprintf("%d rows", rows)
}
