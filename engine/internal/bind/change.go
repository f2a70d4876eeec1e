package bind

import (
	"context"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// Target is the table that a statement changes.
type Target struct {
	Table    source.Table
	Defaults []Default // Of each column. It may stop short.
	Checks   []Check
}

// Change binds an INSERT, UPDATE, DELETE or MERGE as a query that says what to change. With
// "the row" standing for every visible column of the table, in order, its columns are:
//
//	INSERT  the row
//	UPDATE  ROWID, the row
//	DELETE  ROWID
//	MERGE   ROWID or NULL to insert, the row, whether to delete it instead
//
// Values are made to fit their columns and checks; NOT NULL and keys are the caller's to check. The
// root of an INSERT ... VALUES with no subquery is a *plan.Values whose constants are folded.
func Change(ctx context.Context, env Env, statement syntax.Statement, target Target) (*plan.Query, error) {
	c := &change{binder: &binder{ctx: ctx, env: env}, target: target}
	for i, column := range target.Table.Describe().Columns {
		if !column.Hidden {
			c.columns, c.positions = append(c.columns, column), append(c.positions, i)
		}
	}
	var r *relation
	var err error
	switch s := statement.(type) {
	case *syntax.Insert:
		r, err = c.insert(s)
	case *syntax.Update:
		r, err = c.update(s.Target, s.Set, s.Where)
	case *syntax.Delete:
		r, err = c.update(s.Target, nil, s.Where)
	case *syntax.Merge:
		r, err = c.merge(s)
	default:
		err = sqlerr.New(sqlerr.Internal, "internal error: %T changes no rows", statement)
	}
	if err != nil {
		return nil, err
	}
	switch s := statement.(type) {
	case *syntax.Insert:
		err = c.enforceChecks(r, r.fields, nil, s.Name.At)
	case *syntax.Update:
		err = c.enforceChecks(r, r.fields[1:], nil, s.Name.At)
	case *syntax.Merge:
		err = c.enforceChecks(r, r.fields[1:], r.fields[len(r.fields)-1].column, s.Name.At)
	}
	return c.result(r), err
}

type change struct {
	*binder
	target    Target
	columns   []source.Column // The visible ones,
	positions []int           // and where each is in the table's description.
}

// newRow has a value for each visible column. Nil stands for one that has not been given.
type newRow []plan.Expr

// places returns the position in a row of each named column, or of all if none is named.
func (c *change) places(names []syntax.Ident) ([]int, error) {
	places := make([]int, 0, len(c.columns))
	for i := range c.columns {
		if len(names) == 0 {
			places = append(places, i)
		}
	}
	for _, name := range names {
		i := slices.IndexFunc(c.columns, func(column source.Column) bool { return column.Name == name.Name })
		if i < 0 {
			return nil, (&scope{fields: scan(c.target.Table).fields}).unknown([]syntax.Ident{name}, name.At, nil)
		}
		if slices.Contains(places, i) {
			return nil, duplicate(name.Name, name.At)
		}
		places = append(places, i)
	}
	return places, nil
}

func duplicate(column string, at sqlerr.Span) error {
	return sqlerr.At(at, duplicateColumn, "duplicate column name %s", column)
}

// put gives column i of row a value.
func (c *change) put(row newRow, i int, value plan.Expr, at sqlerr.Span) error {
	column := c.columns[i]
	value, err := c.store(value, column.Type, `"`+c.target.Table.Describe().Name+`"."`+column.Name+`"`, at)
	if err == nil {
		row[i] = fold(value)
	}
	return err
}

// putWritten gives some columns of row the values of a list, which may include DEFAULT.
func (c *change) putWritten(row newRow, places []int, items []syntax.Expr, in *clause, at sqlerr.Span) error {
	if err := checkCount(len(items), len(places), at); err != nil {
		return err
	}
	for n, item := range items {
		if err := c.putItem(row, places[n], item, in); err != nil {
			return err
		}
	}
	return nil
}

func (c *change) putItem(row newRow, i int, item syntax.Expr, in *clause) error {
	if _, ok := item.(*syntax.Default); ok {
		return c.putDefault(row, i, item.Span())
	}
	value, err := in.expr(item)
	if err == nil && c.declared(i).OnNull {
		value, err = in.repeated(value, 2, item.Span())
	}
	if err != nil {
		return err
	}
	return c.putGiven(row, i, value, item.Span())
}

// putAll gives some columns of row the values of a query's columns.
func (c *change) putAll(row newRow, places []int, values []plan.Expr, at sqlerr.Span) error {
	err := checkCount(len(values), len(places), at)
	for n := 0; n < len(places) && err == nil; n++ {
		err = c.putGiven(row, places[n], values[n], at)
	}
	return err
}

// insertedRow binds one list of VALUES.
func (c *change) insertedRow(places []int, values *syntax.Tuple, in *clause) (newRow, error) {
	row := make(newRow, len(c.columns))
	if err := c.putWritten(row, places, values.Items, in, values.At); err != nil {
		return nil, err
	}
	return row, c.putDefaults(row, values.At)
}

func (c *change) insert(s *syntax.Insert) (*relation, error) {
	c.addHints(s.Hints)
	places, err := c.places(s.Columns)
	if err != nil {
		return nil, err
	}
	q := s.Source
	if values, ok := q.Body.(*syntax.Values); ok && q.With == nil && q.OrderBy == nil && q.Offset == nil && q.Fetch == nil {
		return c.insertValues(places, values)
	}
	r, err := c.query(q, nil)
	if err != nil {
		return nil, err
	}
	row := make(newRow, len(c.columns))
	if err := c.putAll(row, places, plan.AsExprs(r.columns()), q.At); err != nil {
		return nil, err
	}
	if err := c.putDefaults(row, s.Name.At); err != nil {
		return nil, err
	}
	return c.output(r.node, nil, row, nil), nil
}

func (c *change) insertValues(places []int, values *syntax.Values) (r *relation, err error) {
	tuples, subqueries := make([][]plan.Expr, len(values.Rows)), make([]steps, len(values.Rows))
	for i, written := range values.Rows {
		in := &clause{binder: c.binder, name: "VALUES", scope: &scope{}, steps: &subqueries[i]}
		if tuples[i], err = c.insertedRow(places, written, in); err != nil {
			return nil, err
		}
	}
	columns := make([]*plan.Column, len(c.columns))
	for i, column := range c.columns {
		columns[i] = newColumn(column.Name, column.Type)
	}
	return valueRows(columns, tuples, subqueries), nil
}

// output computes the statement's columns. Any of the parts may be nil.
func (c *change) output(node plan.Node, rowID plan.Expr, row newRow, deletes plan.Expr) *relation {
	var names []string
	var exprs []plan.Expr
	if rowID != nil {
		names, exprs = append(names, source.RowID), append(exprs, rowID)
	}
	for i, value := range row {
		names, exprs = append(names, c.columns[i].Name), append(exprs, value)
	}
	if deletes != nil {
		names, exprs = append(names, "DELETE"), append(exprs, deletes)
	}
	return project(node, names, exprs)
}

// scanTarget reads the table, and returns also its ROWID and its visible columns.
func (c *change) scanTarget(written syntax.Target) (r *relation, rowID *plan.Column, old []*plan.Column, err error) {
	c.addHints(written.Hints)
	r = scan(c.target.Table)
	if r.qualify(written.Name.Name); written.Alias.Name != "" {
		r.qualify(written.Alias.Name)
	}
	for _, f := range r.fields {
		if !f.hidden {
			old = append(old, f.column)
		} else if f.name == source.RowID {
			rowID = f.column
		}
	}
	if rowID == nil {
		err = sqlerr.At(written.Name.At, sqlerr.NotOnExternalTables, "the rows of %s cannot be changed", written.Name.Name)
	}
	return r, rowID, old, err
}

// updatedRow binds a SET clause. Columns that it does not name keep their old values.
func (c *change) updatedRow(set []syntax.SetClause, old []*plan.Column, in *clause) (newRow, error) {
	var named []syntax.Ident
	for _, assignment := range set {
		named = append(named, assignment.Columns...)
	}
	row := newRow(plan.AsExprs(old))
	places, err := c.places(named)
	for i := 0; i < len(set) && err == nil; i++ {
		count := len(set[i].Columns)
		err, places = c.putAssigned(row, places[:count], set[i].Value, in), places[count:]
	}
	return row, err
}

func (c *change) putAssigned(row newRow, places []int, value syntax.Expr, in *clause) error {
	if _, ok := value.(*syntax.Subquery); !ok {
		return c.putWritten(row, places, syntax.Items(value), in, value.Span())
	}
	values, err := in.row(value)
	if err != nil {
		return err
	}
	return c.putAll(row, places, values, value.Span())
}

// update binds an UPDATE or, with no SET clause, a DELETE.
func (c *change) update(target syntax.Target, set []syntax.SetClause, where syntax.Expr) (*relation, error) {
	table, rowID, old, err := c.scanTarget(target)
	if err != nil {
		return nil, err
	}
	k := &block{binder: c.binder, scope: &scope{fields: table.fields}, from: fromList{{relation: *table}}}
	if k.where, err = k.clause("WHERE", 0, nil).conditions(where); err != nil {
		return nil, err
	}
	var row newRow
	if set != nil {
		if row, err = c.updatedRow(set, old, k.clause("SET", 0, &k.beforeOutput)); err != nil {
			return nil, err
		}
	}
	node, err := k.rows()
	if err != nil {
		return nil, err
	}
	return c.output(k.beforeOutput.over(node), rowID, row, nil), nil
}
