package bind

import (
	"math"
	"strconv"

	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// query binds q, which may name the columns of outer.
func (b *binder) query(q *syntax.Query, outer *scope) (*relation, error) {
	outer, err := b.with(q.With, outer)
	if err != nil {
		return nil, err
	}
	return b.queryAfterWith(q, outer)
}

func (b *binder) queryAfterWith(q *syntax.Query, outer *scope) (*relation, error) {
	if s, ok := q.Body.(*syntax.Select); ok {
		return b.selectBlock(s, q, outer)
	}
	r, err := b.body(q.Body, outer)
	if err != nil {
		return nil, err
	}
	return b.finishQuery(r, q, outer)
}

func (b *binder) body(body syntax.QueryBody, outer *scope) (*relation, error) {
	switch body := body.(type) {
	case *syntax.Select:
		return b.selectBlock(body, &syntax.Query{}, outer)
	case *syntax.SetOp:
		return b.setOperation(body, outer)
	case *syntax.Values:
		return b.values(body, outer)
	}
	return b.query(body.(*syntax.Query), outer)
}

// finishQuery applies q's ORDER BY and row limit to r, the rows of a body that is not one block.
func (b *binder) finishQuery(r *relation, q *syntax.Query, outer *scope) (*relation, error) {
	if q.OrderSiblings {
		return nil, siblingsWithoutHierarchy(q)
	}
	var before steps
	c := &clause{binder: b, name: "ORDER BY", scope: outer.inner(r.fields), steps: &before}
	keys, err := sortKeys(q.OrderBy, func(e syntax.Expr) (plan.Expr, error) {
		if i, ok, err := sortPosition(e, len(r.fields)); ok || err != nil {
			return r.fields[i].column, err
		}
		return c.expr(e)
	})
	if err != nil {
		return nil, err
	}
	node, err := b.sortAndLimit(before.over(r.node), keys, q)
	return &relation{node, r.fields}, err
}

func siblingsWithoutHierarchy(q *syntax.Query) error {
	return sqlerr.At(q.OrderBy[0].Expr.Span(), siblingsNotAllowed, "ORDER SIBLINGS BY clause not allowed here").
		WithHint("It orders the rows of a query with CONNECT BY.")
}

func sortKeys(items []syntax.OrderItem, bind func(syntax.Expr) (plan.Expr, error)) ([]plan.SortKey, error) {
	return mapAll(items, func(item syntax.OrderItem) (plan.SortKey, error) {
		e, err := bind(item.Expr)
		return plan.SortKey{Expr: e, Descending: item.Desc, NullsFirst: item.NullsFirst}, err
	})
}

// position reads an integer literal as a place in the select list, counted from 0.
func position(e syntax.Expr) (int, bool) {
	literal, ok := e.(*syntax.Literal)
	if !ok || literal.Kind != syntax.NumberLiteral {
		return 0, false
	}
	n, err := strconv.Atoi(literal.Text)
	return n - 1, err == nil
}

func sortPosition(e syntax.Expr, count int) (i int, ok bool, err error) {
	if i, ok = position(e); ok && (i < 0 || i >= count) {
		return 0, false, sqlerr.At(e.Span(), badSortPosition, "ORDER BY item must be the number of a SELECT-list expression, from 1 to %d", count)
	}
	return i, ok, nil
}

func (b *binder) sortAndLimit(node plan.Node, keys []plan.SortKey, q *syntax.Query) (plan.Node, error) {
	keys = instantOrder(keys)
	offset, err := b.rowCount(q.Offset, 0)
	if err != nil {
		return nil, err
	}
	if q.Percent && offset >= 0 {
		return b.limitByPercent(node, keys, offset, q)
	}
	count, err := b.rowCount(q.Fetch, math.MaxInt64)
	if err != nil {
		return nil, err
	}
	if len(keys) > 0 {
		node = &plan.Sort{Input: node, Keys: keys}
	}
	if q.Offset == nil && q.Fetch == nil {
		return node, nil
	}
	limit := &plan.Limit{Input: node, Offset: offset, Count: count}
	switch {
	case offset < 0 || count < 0: // As in Oracle, a NULL for either gives no rows.
		limit.Offset, limit.Count = 0, 0
	case q.Fetch == nil:
		limit.Count = -1
	case q.WithTies:
		for _, key := range keys {
			limit.Ties = append(limit.Ties, key.Expr)
		}
	}
	return limit, nil
}

// rowCount evaluates an OFFSET or a FETCH. It gives -1 for NULL.
func (b *binder) rowCount(e syntax.Expr, absent int64) (int64, error) {
	if e == nil {
		return absent, nil
	}
	value, err := b.valueAs(e, types.Of(types.Number))
	if err != nil || value.IsNull() {
		return -1, err
	}
	return wholeRows(value.Exact), nil
}

// wholeRows rounds a number of rows down, to one that is safe to add to another.
func wholeRows(d types.Decimal) int64 {
	const most = math.MaxInt64 / 4
	if d.Sign() < 0 {
		return 0
	}
	if n, ok := d.Trunc(0).Int64(0); ok {
		return min(n, most)
	}
	return most
}

// limitByPercent numbers and counts the rows, and keeps those in the wanted share.
func (b *binder) limitByPercent(node plan.Node, keys []plan.SortKey, offset int64, q *syntax.Query) (plan.Node, error) {
	percent, err := b.valueAs(q.Fetch, types.Of(types.Number))
	if err != nil {
		return nil, err
	}
	total, number := windowCall("COUNT"), windowCall("ROW_NUMBER")
	window, rank := &plan.Window{Input: node, Order: keys, Calls: []plan.WindowCall{total, number}}, number
	if q.WithTies && len(keys) > 0 {
		rank = windowCall("RANK")
		window.Calls = append(window.Calls, rank)
	}
	l := b.lowering(q.Fetch.Span())
	earlier := l.call("*", l.call("-", rank.Column, integer(offset+1)), integer(100))
	wanted := l.call("*", total.Column, &plan.Const{Value: percent, Typ: types.Of(types.Number)})
	kept := filter(window,
		&plan.Compare{Op: plan.Greater, Left: number.Column, Right: integer(offset)},
		&plan.Compare{Op: plan.Less, Left: earlier, Right: wanted})
	return &plan.Sort{Input: kept, Keys: []plan.SortKey{{Expr: number.Column}}}, l.err
}
