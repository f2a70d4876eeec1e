package bind

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/syntax"
)

// merge joins the source to the table. A row that found a ROWID is an update, and any other
// is an insert.
func (c *change) merge(s *syntax.Merge) (*relation, error) {
	table, rowID, old, err := c.scanTarget(s.Target)
	if err != nil {
		return nil, err
	}
	from, err := c.fromItem(s.Source, nil, nil)
	if err != nil {
		return nil, err
	}
	m := &merger{change: c, source: &scope{fields: from.fields}, both: &scope{fields: slices.Concat(table.fields, from.fields)}}
	on, err := m.clause("ON", m.both, nil).conditions(s.On)
	if err != nil {
		return nil, err
	}
	kind := plan.Inner
	if s.NotMatched != nil {
		kind = plan.LeftOuter
	}
	node, err := joinOn(kind, from.rows().node, &fromItem{relation: *table}, on)
	if err != nil {
		return nil, err
	}
	update, deletes, err := m.matched(s.Matched, old)
	if err != nil {
		return nil, err
	}
	insert, err := m.notMatched(s.NotMatched)
	if err != nil {
		return nil, err
	}

	matched, row := isNotNull(rowID), update.row
	switch {
	case update.row == nil:
		row = insert.row
	case insert.row != nil:
		deletes = choose(matched, deletes, boolean(false))
		for i, column := range c.columns {
			row[i] = &plan.Case{Whens: []plan.When{{Condition: matched, Result: row[i]}}, Else: insert.row[i], Typ: column.Type}
		}
	}
	node = filter(m.beforeWhere.over(node), choose(matched, update.applies, insert.applies))
	return c.output(m.beforeValues.over(node), rowID, row, deletes), nil
}

// merger binds the branches of a MERGE.
type merger struct {
	*change
	source, both              *scope
	beforeWhere, beforeValues steps
}

// mergeBranch is what a WHEN clause stores, and the condition under which it does.
type mergeBranch struct {
	row     newRow
	applies plan.Expr
}

func (m *merger) clause(name string, s *scope, subqueries *steps) *clause {
	return &clause{binder: m.binder, name: name, scope: s, steps: subqueries}
}

func (m *merger) where(e syntax.Expr, s *scope) (plan.Expr, error) {
	if e == nil {
		return boolean(true), nil
	}
	return m.clause("WHERE", s, &m.beforeWhere).predicate(e)
}

func (m *merger) matched(written *syntax.MergeUpdate, old []*plan.Column) (branch mergeBranch, deletes plan.Expr, err error) {
	if written == nil {
		return mergeBranch{applies: boolean(false)}, boolean(false), nil
	}
	if branch.row, err = m.updatedRow(written.Set, old, m.clause("SET", m.both, &m.beforeValues)); err != nil {
		return branch, nil, err
	}
	if branch.applies, err = m.where(written.Where, m.both); err != nil || written.DeleteWhere == nil {
		return branch, boolean(false), err
	}
	var subqueries steps
	if deletes, err = m.clause("DELETE WHERE", m.both, &subqueries).predicate(written.DeleteWhere); err != nil {
		return branch, nil, err
	}
	updated := plan.Substitution{} // DELETE WHERE sees the row as the update leaves it.
	for i, column := range old {
		updated[column] = branch.row[i]
	}
	subqueries.eachExpr(updated.InPlace)
	m.beforeValues = append(m.beforeValues, subqueries...)
	return branch, choose(updated.In(deletes), boolean(true), boolean(false)), nil
}

func (m *merger) notMatched(written *syntax.MergeInsert) (branch mergeBranch, err error) {
	if written == nil {
		return mergeBranch{applies: boolean(false)}, nil
	}
	places, err := m.places(written.Columns)
	if err != nil {
		return branch, err
	}
	if branch.row, err = m.insertedRow(places, written.Values, m.clause("VALUES", m.source, &m.beforeValues)); err == nil {
		branch.applies, err = m.where(written.Where, m.source)
	}
	return branch, err
}
