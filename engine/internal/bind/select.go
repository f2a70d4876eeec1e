package bind

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// block is a query block being bound.
//
// Every clause is first bound over the columns of FROM. An aggregate, an analytic call or a
// subquery leaves a column in its place, and a note here of how to compute it. Only then is
// the plan assembled, so no clause needs to be searched beforehand.
type block struct {
	*binder
	written *syntax.Select
	scope   *scope
	from    fromList
	items   []item

	rownum     *plan.Column // Nil unless it is named.
	hierarchy  *hierarchy   // Nil without CONNECT BY.
	grouping   grouping
	windows    []*plan.Window
	subqueries int

	beforeGrouping, beforeWindows, beforeOutput steps

	where, having, qualify []condition
	order                  []plan.SortKey
}

// item is a column of the select list.
type item struct {
	name    string
	alias   bool
	written syntax.Expr // Nil for a column of *.
	bound   plan.Expr
	at      sqlerr.Span
}

// selectBlock binds s, with q's ORDER BY and row limit.
func (b *binder) selectBlock(s *syntax.Select, q *syntax.Query, outer *scope) (*relation, error) {
	b.addHints(s.Hints)
	k := &block{binder: b, written: s}
	usesBefore := outer.totalUses()
	from, fields, err := b.fromList(s.From, outer)
	if err != nil {
		return nil, err
	}
	if s.ConnectBy != nil {
		if outer.totalUses() > usesBefore {
			return nil, unimplemented(s.ConnectBy.Condition.Span(), "CONNECT BY over a FROM clause that uses an outer query's columns")
		}
		k.hierarchy = newHierarchy(k, fields)
		fields = k.hierarchy.fields
	}
	k.from, k.scope = from, outer.inner(fields)
	if err := k.bindClauses(q); err != nil {
		return nil, err
	}
	node, err := k.assemble(len(k.order) > 0)
	if err != nil {
		return nil, err
	}
	return k.output(node, q)
}

func (k *block) clause(name string, allowed allowance, subqueries *steps) *clause {
	return &clause{binder: k.binder, name: name, scope: k.scope, block: k, allowed: allowed, steps: subqueries}
}

func (k *block) bindClauses(q *syntax.Query) (err error) {
	if err := k.listItems(); err != nil {
		return err
	}
	if k.where, err = k.clause("WHERE", allowOuterJoin, nil).conditions(k.written.Where); err != nil {
		return err
	}
	if k.hierarchy != nil {
		if err := k.hierarchy.bindClauses(q); err != nil {
			return err
		}
	} else if q.OrderSiblings {
		return siblingsWithoutHierarchy(q)
	}
	if err := k.bindGroupBy(); err != nil {
		return err
	}
	k.scope.mentions = nil
	list := k.clause("the select list", allowAggregates|allowWindows, &k.beforeOutput)
	for i := range k.items {
		if it := &k.items[i]; it.bound == nil {
			if it.bound, err = list.expr(it.written); err != nil {
				return err
			}
		}
	}
	if k.written.GroupByAll {
		k.groupByAll()
	}
	if k.having, err = k.clause("HAVING", allowAggregates|allowAliases, nil).conditions(k.written.Having); err != nil {
		return err
	}
	k.qualify, err = k.clause("QUALIFY", allowAggregates|allowWindows|allowAliases, nil).conditions(k.written.Qualify)
	if err != nil || q.OrderSiblings {
		return err
	}
	k.order, err = sortKeys(q.OrderBy, k.sortKey)
	return err
}

// listItems names the columns of the select list, and expands each *.
func (k *block) listItems() error {
	for _, written := range k.written.Items {
		if written.Expr != nil {
			k.items = append(k.items, item{name: heading(written), alias: written.Alias.Name != "", written: written.Expr, at: written.At})
			continue
		}
		before, table := len(k.items), written.Table
		for _, f := range k.scope.fields {
			if table.Name == "" && f.inStar() || table.Name != "" && f.table == table.Name && !f.hidden {
				k.items = append(k.items, item{name: f.name, bound: f.column, at: written.At})
			}
		}
		switch {
		case len(k.items) == before && table.Name == "":
			return sqlerr.At(written.At, missingFrom, "FROM keyword not found: * needs a table")
		case len(k.items) == before:
			return k.scope.unknown([]syntax.Ident{table, {Name: "*"}}, written.At, nil)
		}
		if err := k.spend(len(k.items)-before, written.At); err != nil {
			return err
		}
		if err := k.exclude(before, written.Exclude); err != nil {
			return err
		}
	}
	if len(k.items) > maxColumns {
		return sqlerr.At(k.items[maxColumns].at, tooManyColumns, "a query can have at most %d columns", maxColumns)
	}
	return nil
}

// exclude removes columns from the items that a * has just added, which start at first.
func (k *block) exclude(first int, names []syntax.Ident) error {
	for _, name := range names {
		kept := slices.DeleteFunc(k.items[first:], func(it item) bool { return it.name == name.Name })
		switch first + len(kept) {
		case len(k.items):
			return k.scope.unknown([]syntax.Ident{name}, name.At, nil)
		case 0:
			return sqlerr.At(name.At, missingExpression, "missing expression: every column is excluded")
		}
		k.items = k.items[:first+len(kept)]
	}
	return nil
}

func heading(written syntax.SelectItem) string {
	if written.Alias.Name != "" {
		return written.Alias.Name
	}
	if name, ok := written.Expr.(*syntax.Name); ok {
		return name.Parts[len(name.Parts)-1].Name
	}
	return written.Label
}

// aliased returns the item that has the alias, or nil.
func (k *block) aliased(name syntax.Ident) (*item, error) {
	var found *item
	for i := range k.items {
		if it := &k.items[i]; it.alias && it.name == name.Name {
			if found != nil {
				return nil, ambiguousItem(name)
			}
			found = it
		}
	}
	return found, nil
}

func ambiguousItem(name syntax.Ident) error {
	return sqlerr.At(name.At, ambiguousInSelectList, "ambiguous column naming in select list: %s", name.Name)
}

func bareName(e syntax.Expr) (syntax.Ident, bool) {
	if name, ok := e.(*syntax.Name); ok && len(name.Parts) == 1 {
		return name.Parts[0], true
	}
	return syntax.Ident{}, false
}

// sortKey binds a term of ORDER BY, where the select list's names and positions come first.
func (k *block) sortKey(e syntax.Expr) (plan.Expr, error) {
	if i, ok, err := sortPosition(e, len(k.items)); ok || err != nil {
		return k.items[i].bound, err
	}
	var found plan.Expr
	if name, ok := bareName(e); ok {
		for _, it := range k.items {
			if it.name != name.Name {
				continue
			}
			if found != nil && !plan.Identical(found, it.bound) {
				return nil, ambiguousItem(name)
			}
			found = it.bound
		}
	}
	if found != nil {
		return found, nil
	}
	return k.clause("ORDER BY", allowAggregates|allowWindows|allowAliases|preferAliases, &k.beforeOutput).expr(e)
}

// rows builds the plan of FROM, CONNECT BY and WHERE.
func (k *block) rows() (node plan.Node, err error) {
	where := k.where
	if k.hierarchy != nil {
		node, where, err = k.hierarchy.assemble()
	} else {
		node, where, err = k.from.joinAll(where)
	}
	if err != nil {
		return nil, err
	}
	return k.applyWhere(node, where)
}

// assemble builds the plan over which the select list is computed.
func (k *block) assemble(ordered bool) (plan.Node, error) {
	node, err := k.rows()
	if err != nil {
		return nil, err
	}
	node = k.beforeGrouping.over(node)
	if k.isGrouped() {
		if err := k.requireGrouped(); err != nil {
			return nil, err
		}
		node = k.grouping.aggregate(node, !ordered)
	}
	node = k.beforeWindows.over(filterBy(node, k.having))
	if calls := k.grouping.outerCalls; len(calls) > 0 {
		node = &plan.Aggregate{Input: node, Calls: calls}
	}
	for _, window := range k.windows {
		window.Input, node = node, window
	}
	return k.beforeOutput.over(filterBy(node, k.qualify)), nil
}

// output computes the select list over node, and applies DISTINCT, ORDER BY and the row limit.
func (k *block) output(node plan.Node, q *syntax.Query) (*relation, error) {
	names, exprs := make([]string, len(k.items)), make([]plan.Expr, len(k.items))
	for i, it := range k.items {
		names[i], exprs[i] = it.name, it.bound
	}
	if k.written.Distinct {
		return k.distinctOutput(project(node, names, exprs), exprs, q)
	}
	positions := make([]int, len(k.order))
	for i, key := range k.order {
		if positions[i] = indexOf(exprs, key.Expr); positions[i] < 0 {
			positions[i], names, exprs = len(exprs), append(names, "SORT_KEY"), append(exprs, key.Expr)
		}
	}
	r := project(node, names, exprs)
	for i, position := range positions {
		k.order[i].Expr = r.fields[position].column
	}
	node, err := k.sortAndLimit(r.node, k.order, q)
	return &relation{node, r.fields[:len(k.items)]}, err
}

func (k *block) distinctOutput(r *relation, exprs []plan.Expr, q *syntax.Query) (*relation, error) {
	available := r.node.(*plan.Project).Input.Output()
	r = distinct(r)
	for i := range k.order {
		key := &k.order[i].Expr
		if *key = replaceWhole(*key, exprs, r.columns()); plan.Uses(*key, available...) {
			return nil, sqlerr.At(q.OrderBy[i].Expr.Span(), notSelected, "not a SELECTed expression").
				WithHint("With DISTINCT, ORDER BY can use only what is in the select list.")
		}
	}
	node, err := k.sortAndLimit(r.node, k.order, q)
	return &relation{node, r.fields}, err
}

func indexOf(exprs []plan.Expr, e plan.Expr) int {
	return slices.IndexFunc(exprs, func(other plan.Expr) bool { return plan.Identical(other, e) })
}

// replaceWhole replaces the largest parts of e that are among exprs by the columns that hold them.
func replaceWhole(e plan.Expr, exprs []plan.Expr, columns []*plan.Column) plan.Expr {
	if _, constant := e.(*plan.Const); constant {
		return e
	}
	if i := indexOf(exprs, e); i >= 0 {
		return columns[i]
	}
	operands := slices.Clone(plan.Operands(e))
	for i, operand := range operands {
		operands[i] = replaceWhole(operand, exprs, columns)
	}
	return plan.WithOperands(e, operands)
}
