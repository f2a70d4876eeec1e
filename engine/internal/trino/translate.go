package trino

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/eval"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/source"
)

// maxStatementBytes is Trino's default limit on a statement's text.
const maxStatementBytes = 1_000_000

const errTooLong = source.Obstacle("the statement, with its list of files, would pass Trino's limit of 1,000,000 characters")

// translator writes one subplan as one statement.
type translator struct {
	ctx    context.Context
	tables []*fileTable
	names  int
}

// relation is a query block that still lacks its select list.
type relation struct {
	from  string
	where []value
	tail  string // GROUP BY, or ORDER BY and LIMIT.
	scope scope
}

// statement returns the statement for some columns of a subplan, and the same for a person to read.
func (t *translator) statement(root plan.Node, columns []*plan.Column) (sent, shown string, results []value, err error) {
	r, err := t.top(root)
	if err != nil {
		return "", "", nil, err
	}
	var list, scans, summaries []string
	for _, column := range columns {
		v := r.scope[column]
		if v.class == text { // As bytes, since JSON would mend text that is not valid UTF-8.
			v = v.with("to_utf8(%s)", v)
		}
		results, list = append(results, v), append(list, v.sql)
	}
	for i, table := range t.tables {
		scans = append(scans, fmt.Sprintf("t%d AS (%s)", i+1, table.query(selectList(table.selected))))
		summaries = append(summaries, fmt.Sprintf("t%d AS (%s)", i+1, table.summary()))
	}
	body := r.selecting(list)
	if sent = "WITH " + strings.Join(scans, ", ") + " " + body; len(sent) > maxStatementBytes {
		return "", "", nil, errTooLong
	}
	return sent, "WITH " + strings.Join(summaries, ",\n") + "\n" + body, results, nil
}

// top translates the root, which alone may be a sort: Trino keeps no order inside a statement.
func (t *translator) top(root plan.Node) (relation, error) {
	sort, ok := root.(*plan.Sort)
	if !ok || sort.Top == 0 {
		return t.node(root)
	}
	r, err := t.node(sort.Input)
	if err != nil {
		return r, err
	}
	var terms []string
	for _, key := range sort.Keys {
		v, err := r.scope.expr(key.Expr)
		if err != nil {
			return r, err
		}
		order := " ASC"
		if key.Descending {
			order = " DESC"
		}
		if key.NullsFirst {
			order += " NULLS FIRST"
		} else {
			order += " NULLS LAST"
		}
		if v.class == double { // Trino puts NaN beside the NULLs.
			terms = append(terms, "is_nan("+v.sql+")"+order)
		}
		terms = append(terms, v.sql+order)
	}
	r.tail = fmt.Sprintf(" ORDER BY %s LIMIT %d", strings.Join(terms, ", "), sort.Top)
	if sort.Top >= 1<<31 {
		err = source.Obstacle("the row limit is more than Trino takes")
	}
	return r, err
}

func (t *translator) node(n plan.Node) (relation, error) {
	switch n := n.(type) {
	case *plan.Scan:
		r, open, err := t.files(n)
		if err != nil {
			return r, err
		}
		return r.filtered(open)
	case *plan.Join:
		return t.join(n)
	case *plan.Filter:
		r, err := t.node(n.Input)
		if err != nil {
			return r, err
		}
		return r.filtered(n.Conjuncts)
	case *plan.Project:
		r, err := t.node(n.Input)
		if err == nil {
			r.scope, err = r.scope.assign(n.Assignments)
		}
		return r, err
	case *plan.Aggregate:
		return t.aggregate(n)
	}
	return relation{}, source.Obstacle("only scans, filters, joins, groups and top rows are sent")
}

// files translates a scan without its filter, and returns the conjuncts that pruning has not settled.
func (t *translator) files(n *plan.Scan) (r relation, open []plan.Expr, err error) {
	name := n.Table.Describe().Name
	exposer, ok := n.Table.(source.Exposer)
	if !ok || n.Sample != nil {
		return r, nil, source.Obstaclef("%s is sampled, or is not in the lake", name)
	}
	set, err := exposer.Expose(t.ctx, n.Positions, eval.SourceFilter(n))
	if err != nil {
		return r, nil, err
	}
	table, err := newFileTable(set, name)
	if err != nil {
		return r, nil, err
	}
	t.tables = append(t.tables, table)
	r = relation{from: "t" + strconv.Itoa(len(t.tables)), scope: scope{}}
	for i, column := range n.Columns {
		if r.scope[column], err = table.add(set.Columns[i], column, t.newName()); err != nil {
			return r, nil, err
		}
	}
	return r, slices.DeleteFunc(slices.Clone(n.Filter), func(e plan.Expr) bool { return table.settles(e, n.Columns) }), nil
}

func (t *translator) aggregate(n *plan.Aggregate) (relation, error) {
	r, err := t.node(n.Input)
	if err != nil {
		return r, err
	}
	input, places := r.scope, []string{}
	if r.scope, err = input.assign(n.Keys); err != nil {
		return r, err
	}
	for i, key := range n.Keys {
		if _, err := input.expr(key.Expr); err != nil { // assign lets an unfinished aggregate through.
			return r, err
		}
		places = append(places, strconv.Itoa(i+1))
	}
	for _, c := range n.Calls {
		if r.scope[c.Column], err = input.aggregate(c); err != nil {
			return r, err
		}
	}
	if r.tail = " GROUP BY ()"; len(places) > 0 {
		r.tail = " GROUP BY " + strings.Join(places, ", ")
	}
	return t.subquery(r, n.Output()), nil
}

func (t *translator) join(n *plan.Join) (relation, error) {
	if n.Kind == plan.Single || n.Kind == plan.Mark {
		return relation{}, source.Obstacle("the value of a subquery is found here")
	}
	var sides [2]relation
	both := scope{}
	for i, input := range []plan.Node{n.Left, n.Right} {
		r, err := t.node(input)
		if err != nil {
			return r, err
		}
		sides[i] = t.subquery(r, input.Output())
		maps.Copy(both, sides[i].scope)
	}
	conditions, hashes := slices.Clone(n.On), false
	for _, key := range n.Keys {
		op := plan.Same
		if !key.NullsMatch {
			op, hashes = plan.Equal, hashes || !key.Left.Type().Kind.IsFloat()
		}
		conditions = append(conditions, &plan.Compare{Op: op, Left: key.Left, Right: key.Right})
	}
	if !hashes {
		return relation{}, source.Obstacle("a join has no equality that Trino can hash")
	}
	on, err := both.exprs(conditions)
	left, right := sides[0], sides[1]
	switch n.Kind {
	case plan.RightSemi, plan.RightAnti:
		left, right = right, left
	case plan.Inner, plan.LeftOuter, plan.RightOuter, plan.FullOuter:
		word := [...]string{plan.Inner: "INNER", plan.LeftOuter: "LEFT", plan.RightOuter: "RIGHT", plan.FullOuter: "FULL"}[n.Kind]
		return relation{from: fmt.Sprintf("%s %s JOIN %s ON %s", left.from, word, right.from, join(on, " AND ")), scope: both}, err
	}
	exists := newValue(boolean, "EXISTS (SELECT 1 FROM %s WHERE %s)", right.from, join(on, " AND "))
	if n.Kind == plan.Anti || n.Kind == plan.RightAnti {
		exists = exists.with("NOT %s", exists)
	}
	left.where = []value{exists}
	return left, err
}

// subquery closes a block, so that its columns are plain names.
func (t *translator) subquery(r relation, columns []*plan.Column) relation {
	named, list := scope{}, []string{}
	for _, column := range columns {
		v, name := r.scope[column], t.newName()
		named[column], list = v.with("%s", name), append(list, v.sql+" AS "+name)
	}
	return relation{from: "(" + r.selecting(list) + ")", scope: named}
}

func (t *translator) newName() string {
	t.names++
	return "c" + strconv.Itoa(t.names)
}

func (r relation) filtered(conjuncts []plan.Expr) (relation, error) {
	more, err := r.scope.exprs(conjuncts)
	r.where = append(r.where, more...)
	return r, err
}

func (r relation) selecting(list []string) string {
	query := "SELECT " + selectList(list) + " FROM " + r.from
	if len(r.where) > 0 {
		query += " WHERE " + join(r.where, " AND ")
	}
	return query + r.tail
}

func selectList(list []string) string {
	if len(list) == 0 {
		return "1 AS one"
	}
	return strings.Join(list, ", ")
}

func (s scope) assign(assignments []plan.Assignment) (_ scope, err error) {
	assigned := scope{}
	for _, a := range assignments {
		if column, ok := a.Expr.(*plan.Column); ok {
			assigned[a.Column] = s[column]
		} else if assigned[a.Column], err = s.expr(a.Expr); err != nil {
			return nil, err
		}
	}
	return assigned, nil
}
