package engine

import (
	"cmp"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/bind"
	"github.com/lakebook/lakebook/engine/internal/catalog"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/stats"
	"github.com/lakebook/lakebook/engine/internal/store"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

const (
	duplicateColumn  sqlerr.Code = 957
	bindInDDL        sqlerr.Code = 1027
	untypedColumn    sqlerr.Code = 1723
	wrongColumnCount sqlerr.Code = 1730
)

func (st *statement) executeDDL(parsed syntax.Statement) error {
	switch s := parsed.(type) {
	case *syntax.CreateTable:
		return st.createTable(s)
	case *syntax.CreateView:
		return st.createView(s)
	case *syntax.CreateIndex:
		return st.createIndex(s)
	case *syntax.AlterTable:
		st.result.Message = "Table altered."
		return st.alterTable(s)
	case *syntax.Truncate:
		return st.truncate(s.Name)
	case *syntax.CreateSequence:
		return st.createSequence(s)
	case *syntax.Comment:
		return st.comment(s)
	case *syntax.Drop:
		return st.drop(s)
	}
	return sqlerr.At(parsed.Span(), sqlerr.Unimplemented, "this statement is not supported here")
}

// claim makes way for a new table or view. It returns the one of the same sort that is to be
// replaced, if any, and reports whether to go on.
func (st *statement) claim(name syntax.ObjectName, isView, orReplace, ifNotExists bool) (old *catalog.Table, proceed bool, err error) {
	old, err = st.Catalog.Find(name.Name)
	switch {
	case err != nil:
		return nil, false, err
	case old != nil && ifNotExists:
		st.result.Message = name.Name + " already exists."
		return nil, false, nil
	case old != nil && orReplace && isView == (old.View != nil):
		return old, true, nil
	}
	err = sqlerr.Place(st.Catalog.CheckFree(name.Name), name.Span())
	return nil, err == nil, err
}

func (st *statement) createTable(s *syntax.CreateTable) error {
	old, proceed, err := st.claim(s.Name, false, s.OrReplace, s.IfNotExists)
	if !proceed {
		return err
	}
	var query *plan.Query
	definitions := s.Columns
	if s.As != nil {
		if query, err = bind.Query(st.ctx, st.bindEnv(), s.As); err != nil {
			return err
		}
		if definitions, err = definitionsFor(query, s); err != nil {
			return err
		}
	}
	if old != nil { // The query, which may read it, has its snapshot by now.
		if err := st.releaseChildren(old, false); err != nil {
			return sqlerr.Place(err, s.Name.Span())
		}
		st.Catalog.Drop(old)
	}
	schema := &store.Schema{Name: s.Name.Name}
	if _, err := st.addColumns(schema, definitions, duplicateColumn); err != nil {
		return err
	}
	for _, key := range s.Keys {
		if _, err := st.addKey(schema, key); err != nil {
			return err
		}
	}
	if err := st.addChecks(schema, s.Checks); err != nil {
		return err
	}
	t := &catalog.Table{Name: schema.Name, Created: st.Now, RowsID: st.Catalog.Tx.CreateTable(schema), Compress: s.Compress}
	if s.Parallel != nil {
		t.Degree = s.Parallel.Degree
	}
	st.result.Message = "Table created."
	if query != nil {
		if err := st.fill(t, query); err != nil {
			return sqlerr.Place(err, s.Name.Span())
		}
		if err := st.validateChecks(t, s.Name.Span()); err != nil {
			return err
		}
	}
	if err := st.addForeignKeys(t, schema.Clone(), s.ForeignKeys); err != nil {
		return err
	}
	if st.session.db.dir == "" {
		st.Note("This database is temporary, so the table lasts as long as the session. %%database DIR opens one that is kept.")
	}
	return st.Catalog.Put(t)
}

// definitionsFor returns the columns of a table that is made from a query.
func definitionsFor(query *plan.Query, s *syntax.CreateTable) ([]syntax.ColumnDef, error) {
	if len(s.Columns) > 0 && len(s.Columns) != len(query.Columns) {
		return nil, sqlerr.At(s.Name.Span(), wrongColumnCount, "the number of column names is %d, and the query has %d columns", len(s.Columns), len(query.Columns))
	}
	definitions := append(slices.Clone(s.Columns), make([]syntax.ColumnDef, len(query.Columns)-len(s.Columns))...)
	for i, column := range columnsOf(query) {
		d := &definitions[i]
		d.Name, d.Type = cmp.Or(d.Name, syntax.Ident{Place: s.Name.Place, Name: column.Name}), column.Type
		if d.Identity != nil {
			return nil, sqlerr.At(d.Name.Span(), sqlerr.Unimplemented, "unimplemented feature: an identity column in CREATE TABLE AS").
				WithHint("Create the table, and then INSERT the query's rows.")
		}
		if d.Type.Kind == types.Null {
			return nil, sqlerr.At(s.As.Span(), untypedColumn, "column %s is a bare NULL, and so has no type", d.Name.Name).
				WithHint("Give it one, as in CAST(NULL AS NUMBER).")
		}
	}
	return definitions, nil
}

// fill loads a new table from its query, and gathers its statistics on the way.
func (st *statement) fill(t *catalog.Table, query *plan.Query) error {
	columns := st.Catalog.Columns(t)
	collector := stats.NewCollector(columns)
	_, err := st.apply(dml{verb: "CREATE TABLE", table: t, query: query, apply: catalog.Writer.Insert, observe: collector.AddTally})
	if err != nil {
		return err
	}
	gathered := collector.Finish(st.Now)
	st.result.Rows, gathered.Version = gathered.Rows, uint64(st.Catalog.Rows(t).Changes)
	for position, column := range columns {
		c := gathered.Columns[column.Name]
		c.Min, c.Max = st.Catalog.Rows(t).Extremes(position)
	}
	return st.Catalog.PutStatistics(t, gathered)
}

func (st *statement) createView(s *syntax.CreateView) error {
	old, proceed, err := st.claim(s.Name, true, s.OrReplace, s.IfNotExists)
	if !proceed {
		return err
	}
	if err := refuseBinds(s.Text, s.Query.Span()); err != nil {
		return err
	}
	query, err := bind.Query(st.ctx, st.bindEnv(), s.Query)
	if err != nil {
		return err
	}
	view := &catalog.View{Text: s.Text, Columns: columnsOf(query), Renamed: len(s.Columns) > 0}
	if view.Renamed && len(s.Columns) != len(view.Columns) {
		return sqlerr.At(s.Name.Span(), wrongColumnCount, "the number of column names is %d, and the query has %d columns", len(s.Columns), len(view.Columns))
	}
	for i := range view.Columns {
		if view.Renamed {
			view.Columns[i].Name = s.Columns[i].Name
		}
		if slices.ContainsFunc(view.Columns[:i], func(c source.Column) bool { return c.Name == view.Columns[i].Name }) {
			return sqlerr.At(s.Name.Span(), duplicateColumn, "duplicate column name %s", view.Columns[i].Name).WithHint("Give one of them an alias.")
		}
	}
	st.result.Message = "View created."
	if err := st.Catalog.Put(&catalog.Table{Name: s.Name.Name, Created: st.Now, View: view}); err != nil || old == nil {
		return err
	}
	_, err = bind.Query(st.ctx, st.bindEnv(), s.Query) // It fails if the view now reads itself.
	return err
}

// refuseBinds is for text that is stored: a session's variable would not be there when it is used.
func refuseBinds(text string, at sqlerr.Span) error {
	for token := range syntax.Tokens(text) {
		if token.Kind == syntax.BindToken {
			return sqlerr.At(at, bindInDDL, "bind variable :%s cannot be part of a stored definition", token.Text).WithHint("Write its value instead.")
		}
	}
	return nil
}

func (st *statement) drop(s *syntax.Drop) error {
	switch s.Kind {
	case "INDEX":
		return st.dropIndex(s)
	case "SEQUENCE":
		return st.dropSequence(s)
	}
	t, err := st.table(s.Name)
	switch {
	case s.IfExists && sqlerr.Is(err, sqlerr.NoSuchTable):
		st.result.Message = s.Name.Name + " does not exist."
		return nil
	case err != nil:
		return err
	case t.View != nil && s.Kind != "VIEW":
		return sqlerr.At(s.Name.Span(), sqlerr.NoSuchTable, "%s is a view, not a table", t.Name).WithHint("Use DROP VIEW.")
	case t.View == nil && s.Kind == "VIEW":
		return sqlerr.At(s.Name.Span(), sqlerr.NoSuchTable, "%s is a table, not a view", t.Name).WithHint("Use DROP TABLE.")
	case t.View != nil:
		st.result.Message = "View dropped."
	default:
		st.result.Message = "Table dropped."
	}
	if err := st.releaseChildren(t, s.Cascade); err != nil {
		return sqlerr.Place(err, s.Name.Span())
	}
	st.Catalog.Drop(t)
	return nil
}

func (st *statement) truncate(name syntax.ObjectName) error {
	t, err := st.alterable(name)
	if err != nil {
		return err
	}
	for _, r := range st.Catalog.Tx.ReferencesTo(t.RowsID) {
		if r.ChildID != t.RowsID && r.Child.Rows() > 0 {
			return sqlerr.Place(referenced(parentTruncated, "table "+t.Name, r).WithHint("Empty that table first."), name.Span())
		}
	}
	st.Catalog.Tx.Truncate(t.RowsID)
	st.result.Message = "Table truncated."
	return nil
}
