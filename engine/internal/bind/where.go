package bind

import (
	"math"

	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// condition is one conjunct of a clause, with the subqueries that it needs.
type condition struct {
	expr     plan.Expr
	steps    steps
	optional []plan.Expr // The columns marked with (+).
	at       sqlerr.Span
}

func (c condition) isTrue() bool {
	constant, ok := fold(c.expr).(*plan.Const)
	return ok && constant.Value.IsTrue()
}

func (c condition) uses(columns []*plan.Column) bool {
	return plan.Uses(c.expr, columns...) || c.steps.uses(columns)
}

// eachConditionExpr visits the place of every expression in the conditions.
func eachConditionExpr(conditions []condition, visit func(*plan.Expr)) {
	for i := range conditions {
		c := &conditions[i]
		visit(&c.expr)
		c.steps.eachExpr(visit)
		for j := range c.optional {
			visit(&c.optional[j])
		}
	}
}

// conditions binds the conjuncts of e, which may be nil.
func (c *clause) conditions(e syntax.Expr) ([]condition, error) {
	return mapAll(appendConjuncts(nil, e), func(term syntax.Expr) (bound condition, err error) {
		one := *c
		one.steps, one.optional, bound.at = &bound.steps, &bound.optional, term.Span()
		bound.expr, err = one.predicate(term)
		return bound, err
	})
}

func appendConjuncts(terms []syntax.Expr, e syntax.Expr) []syntax.Expr {
	and, ok := e.(*syntax.Logical)
	switch {
	case e == nil:
	case ok && and.Op == "AND":
		for _, term := range and.Terms {
			terms = appendConjuncts(terms, term)
		}
	default:
		terms = append(terms, e)
	}
	return terms
}

// filterBy keeps the rows that pass the conditions. Those with no subquery go first.
func filterBy(node plan.Node, conditions []condition) plan.Node {
	var plain []plan.Expr
	for _, c := range conditions {
		if len(c.steps) == 0 {
			plain = append(plain, plan.Conjuncts(c.expr)...)
		}
	}
	node = filter(node, plain...)
	for _, c := range conditions {
		if len(c.steps) > 0 {
			node = filter(c.steps.over(node), plan.Conjuncts(c.expr)...)
		}
	}
	return node
}

// applyWhere filters node, and numbers its rows if the block names ROWNUM. A constant upper
// bound on ROWNUM becomes a Limit, which stops the scan early.
func (k *block) applyWhere(node plan.Node, where []condition) (plan.Node, error) {
	if k.rownum == nil {
		return filterBy(node, where), nil
	}
	var plain []condition
	var before steps
	numbered, most := &plan.RowNumber{Column: k.rownum}, int64(math.MaxInt64)
	for _, c := range where {
		switch {
		case c.steps.uses([]*plan.Column{k.rownum}):
			return nil, unimplemented(c.at, "ROWNUM tested against a subquery's rows")
		case !plan.Uses(c.expr, k.rownum):
			plain = append(plain, c)
			continue
		}
		before = append(before, c.steps...)
		for _, term := range plan.Conjuncts(c.expr) {
			if bound, ok := upperBound(term, k.rownum); ok {
				most = min(most, bound)
			} else {
				numbered.Conjuncts = append(numbered.Conjuncts, term)
			}
		}
	}
	numbered.Input = before.over(filterBy(node, plain))
	switch {
	case most == math.MaxInt64:
	case len(numbered.Conjuncts) > 0:
		return &plan.Limit{Input: numbered, Count: most}, nil
	default:
		numbered.Input = &plan.Limit{Input: numbered.Input, Count: most}
	}
	return numbered, nil
}

// testOf recognises a comparison of a column, and gives it with the column on the left.
func testOf(e plan.Expr, column *plan.Column) (op plan.CompareOp, other plan.Expr, ok bool) {
	test, ok := e.(*plan.Compare)
	switch {
	case !ok:
		return 0, nil, false
	case test.Right == plan.Expr(column):
		return test.Op.Mirror(), test.Left, true
	}
	return test.Op, test.Right, test.Left == plan.Expr(column)
}

// upperBound recognises a test that a counter from 1 passes until it exceeds a constant.
func upperBound(e plan.Expr, counter *plan.Column) (most int64, ok bool) {
	op, right, ok := testOf(e, counter)
	if !ok {
		return 0, false
	}
	bound, ok := fold(right).(*plan.Const)
	if !ok {
		return 0, false
	}
	most = wholeRows(bound.Value.Exact)
	isWhole := bound.Value.Exact.Cmp(types.NewDecimal(most, 0)) == 0
	switch {
	case op == plan.Less && isWhole:
		return max(most-1, 0), true
	case op == plan.Less || op == plan.LessOrEqual:
		return most, true
	}
	return 1, op == plan.Equal && isWhole && most == 1
}
