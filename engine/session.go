package engine

import (
	"context"
	"maps"
	"strings"
	"sync/atomic"

	"github.com/lakebook/lakebook/engine/internal/catalog"
	"github.com/lakebook/lakebook/engine/internal/explain"
	"github.com/lakebook/lakebook/engine/internal/function"
	"github.com/lakebook/lakebook/engine/internal/store"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/internal/trino"
	"github.com/lakebook/lakebook/engine/types"
)

// Session runs statements one at a time, and holds a transaction, bind variables and
// settings. Only Progress may be called while another of its methods runs.
type Session struct {
	Settings Settings // These start as the database's.
	// RowsWanted, if above 0, says that the RowFunc will probably stop a query after so many rows,
	// so that little is read ahead of it. It is no limit.
	RowsWanted int64

	db           *DB
	tx           *store.Tx
	binds        map[string]types.Value
	reservations catalog.Reservations
	running      atomic.Pointer[statement]

	accelerator *trino.Accelerator // Nil while it is off.

	timeSteps bool // STATISTICS_LEVEL is ALL.
	formats   function.Formats
	explained map[string]*explain.Plan // By statement ID, and the latest under "".
	cursors   []cursor                 // The latest last.
}

// NewSession starts a session.
func (db *DB) NewSession() *Session {
	return &Session{Settings: db.settings, db: db, tx: db.store.Begin(),
		binds: map[string]types.Value{}, reservations: catalog.Reservations{}, explained: map[string]*explain.Plan{}}
}

// Close commits the open transaction, and ends the session. If it cannot commit, it rolls back.
func (s *Session) Close() error {
	defer s.StopAccelerator()
	defer s.tx.Rollback()
	return s.commit()
}

// commit is for leaving the database.
func (s *Session) commit() error {
	s.reservations.Release(context.Background())
	_, err := s.run(context.Background(), func(st *statement) error { return s.tx.Commit(st.ctx) })
	return err
}

// DB returns the session's database.
func (s *Session) DB() *DB { return s.db }

// Use commits the open transaction, and moves the session to another database.
func (s *Session) Use(db *DB) error {
	if err := s.commit(); err != nil {
		return err
	}
	s.db, s.tx, s.cursors = db, db.store.Begin(), nil
	return nil
}

// InTransaction reports whether the session has changes that are not yet committed.
func (s *Session) InTransaction() bool { return s.tx.HasChanges() }

// Bind sets the variable :name for all later statements. Names ignore case.
func (s *Session) Bind(name string, value types.Value) {
	if value.Kind.IsBytes() && value.Text == "" {
		value = types.Value{}
	}
	s.binds[strings.ToUpper(strings.TrimPrefix(name, ":"))] = value
}

// Binds returns a copy of the bind variables, by their names in upper case.
func (s *Session) Binds() map[string]types.Value { return maps.Clone(s.binds) }

// Execute runs one statement, which may end in a semicolon. If it gives rows, they go to
// rows, which may be nil to discard them. Cancelling ctx ends the statement with ORA-01013.
// Every error but one that rows returned is a *sqlerr.Error, whose Span is in sql.
func (s *Session) Execute(ctx context.Context, sql string, rows RowFunc) (*Result, error) {
	return s.run(ctx, func(st *statement) error {
		parsed, err := syntax.Parse(sql)
		if err != nil {
			return err
		}
		st.text, st.receive = sql, rows
		return st.presuming(parsed)
	})
}

// Describe returns the columns of a query without running it.
func (s *Session) Describe(ctx context.Context, query string) (columns []Column, err error) {
	err = s.read(ctx, func(st *statement) error {
		bound, err := st.bindText(query)
		if err == nil {
			columns = publicColumns(columnsOf(bound))
		}
		return err
	})
	return columns, err
}

// Progress reports on the running statement. It may be called from any goroutine.
func (s *Session) Progress() Progress {
	if st := s.running.Load(); st != nil {
		return st.cost.progress()
	}
	return Progress{}
}
