package engine

import (
	"context"

	"github.com/lakebook/lakebook/engine/internal/bind"
	"github.com/lakebook/lakebook/engine/internal/catalog"
	"github.com/lakebook/lakebook/engine/internal/dbms"
	"github.com/lakebook/lakebook/engine/internal/function"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

func (st *statement) bindEnv() bind.Env {
	functions := function.Env{Now: st.Now, User: catalog.Owner, Formats: st.session.formats, NoFastPaths: st.Settings.NoFastPaths}
	return bind.Env{Catalog: st, Binds: st.session.binds, Functions: functions}
}

// Relation implements bind.Catalog. The user's names come before the dictionary's.
func (st *statement) Relation(ctx context.Context, ref bind.Reference) (bind.Relation, error) {
	if st.loading != nil && ref.Name == loadingName {
		return bind.Relation{Table: st.loading}, nil
	}
	t, err := st.Catalog.Find(ref.Name)
	if err != nil {
		return bind.Relation{}, err
	}
	part := catalog.Part{Partition: ref.Partition, Snapshot: ref.Snapshot, AsOf: ref.AsOf}
	if t == nil {
		if view := dbms.OpenView(&st.Env, ref.Name); view != nil {
			return bind.Relation{Table: view}, part.RefuseFor(ref.Name)
		}
		return bind.Relation{}, sqlerr.New(sqlerr.NoSuchTable, "table or view %s does not exist", ref.Name)
	}
	if query, ok := t.InternalPartitionQuery(ref.Partition); ok {
		return bind.Relation{ViewText: query}, nil
	}
	if t.View == nil {
		table, err := st.Catalog.Open(ctx, t, part)
		return bind.Relation{Table: table}, err
	}
	view := bind.Relation{ViewText: t.View.Text}
	if t.View.Renamed {
		view.ViewColumns = namesOf(t.View.Columns)
	}
	return view, part.RefuseFor(ref.Name)
}

// Names implements bind.Catalog.
func (st *statement) Names() []string {
	names := st.Catalog.Names()
	for _, view := range DictionaryViews() {
		names = append(names, view.Name)
	}
	return names
}

// TableFunction implements bind.Catalog.
func (st *statement) TableFunction(_ context.Context, name string, args []bind.Argument) (source.Table, error) {
	routine, err := dbms.Lookup(name)
	if err != nil {
		return nil, err
	}
	return routine.Table(&st.Env, arguments(args))
}

// Value implements bind.Catalog.
func (st *statement) Value(name string) (types.Value, bool) {
	if v, ok := st.variables[name]; ok {
		return v.value, true
	}
	return dbms.Constant(name)
}

// Evaluate implements dbms.Session.
func (st *statement) Evaluate(text string, as types.Type) (types.Value, error) {
	expr, err := syntax.ParseExpr(text)
	if err != nil {
		return types.Value{}, err
	}
	return bind.ValueAs(st.ctx, st.bindEnv(), expr, as)
}

func arguments(bound []bind.Argument) []dbms.Argument {
	args := make([]dbms.Argument, len(bound))
	for i, arg := range bound {
		args[i] = dbms.Argument(arg)
	}
	return args
}

// table finds the table or view that a statement names.
func (st *statement) table(name syntax.ObjectName) (*catalog.Table, error) {
	t, err := st.Catalog.Table(name.Name)
	return t, sqlerr.Place(err, name.Span())
}

// internalTable is table, for a statement that needs rows of our own.
func (st *statement) internalTable(name syntax.ObjectName) (*catalog.Table, error) {
	const notOnViews sqlerr.Code = 1732
	t, err := st.table(name)
	switch {
	case err != nil:
		return nil, err
	case t.View != nil:
		return nil, sqlerr.At(name.Span(), notOnViews, "%s is a view, and cannot be changed in this way", t.Name).
			WithHint("Change the table that it reads.")
	case t.RowsID == "":
		return nil, notOnExternalTables(name)
	}
	return t, nil
}

func notOnExternalTables(name syntax.ObjectName) error {
	return sqlerr.At(name.Span(), sqlerr.NotOnExternalTables, "operation not supported on external organized table %s", name.Name).
		WithHint("Copy it to an internal table first: %%ctas NAME SELECT * FROM %s", syntax.QuoteName(name.Name))
}

func namesOf(columns []source.Column) []string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.Name
	}
	return names
}
