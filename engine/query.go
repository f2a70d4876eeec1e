package engine

import (
	"errors"
	"sync"

	"github.com/lakebook/lakebook/engine/internal/bind"
	"github.com/lakebook/lakebook/engine/internal/exec"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

func (st *statement) query(parsed *syntax.Query) error {
	bound, err := bind.Query(st.ctx, st.bindEnv(), parsed)
	if err != nil {
		return err
	}
	st.result.Columns = publicColumns(columnsOf(bound))
	return st.runPlan(bound, "SELECT", st.deliver)
}

// deliver hands a batch of the result to the caller.
func (st *statement) deliver(rows *vector.Batch) error {
	st.result.Rows += int64(rows.Rows)
	if st.receive == nil || rows.Rows == 0 {
		return nil
	}
	st.lent.columns, st.lent.rows = st.result.Columns, rows
	switch err := st.receive(&st.lent); {
	case errors.Is(err, ErrStop):
		st.result.Stopped = true
		return exec.ErrStop
	case err != nil:
		return receiverError{err}
	}
	return nil
}

// runPlan optimizes and runs a bound query, and keeps it for DISPLAY_CURSOR.
func (st *statement) runPlan(query *plan.Query, verb string, emit func(*vector.Batch) error) error {
	timed := st.session.timeSteps || query.HasHint("GATHER_PLAN_STATISTICS")
	err := st.optimizeAndRun(query, timed, emit)
	if err == nil {
		st.remember(cursor{st.text, verb, query, st.Settings})
	}
	return err
}

func (st *statement) optimizeAndRun(query *plan.Query, timed bool, emit func(*vector.Batch) error) error {
	if err := st.optimize(query); err != nil {
		return err
	}
	plan.Walk(query.Root, func(n plan.Node) {
		if scan, ok := n.(*plan.Scan); ok && scan.Table.Describe().Storage != source.Generated {
			st.cost.watch(&scan.Counters)
		}
	})
	options := exec.Options{Settings: st.Settings, Budget: st.session.db.budget, Timed: timed}
	if st.result.Columns != nil {
		options.RowsWanted = st.session.RowsWanted
	}
	confirm := sync.OnceValue(st.Catalog.Presumption.Confirm)
	err := exec.Run(st.ctx, query, options, func(rows *vector.Batch) error {
		if err := confirm(); err != nil {
			return err
		}
		return emit(rows)
	})
	if err == nil {
		err = confirm()
	}
	if errors.Is(err, exec.ErrStop) {
		return nil
	}
	return err
}

func (st *statement) bindText(query string) (*plan.Query, error) {
	parsed, err := syntax.ParseQuery(query)
	if err != nil {
		return nil, err
	}
	return bind.Query(st.ctx, st.bindEnv(), parsed)
}

// Query implements dbms.Session.
func (st *statement) Query(text string) ([]source.Column, func(func(*vector.Batch) error) error, error) {
	bound, err := st.bindText(text)
	if err != nil {
		return nil, nil, err
	}
	return columnsOf(bound), func(emit func(*vector.Batch) error) error { return st.runPlan(bound, "SELECT", emit) }, nil
}

func columnsOf(query *plan.Query) []source.Column {
	columns := make([]source.Column, len(query.Columns))
	for i, column := range query.Columns {
		columns[i] = source.Column{Name: query.Names[i], Type: column.Typ}
	}
	return columns
}

func publicColumns(columns []source.Column) []Column {
	public := make([]Column, len(columns))
	for i, c := range columns {
		public[i] = Column{Name: c.Name, Type: c.Type, NotNull: c.NotNull}
	}
	return public
}
