package bind

import (
	"slices"
	"time"

	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// clause is the place in which an expression stands, and what it may use there.
type clause struct {
	*binder
	name    string // For errors.
	scope   *scope
	block   *block // Nil outside a query block's own clauses.
	allowed allowance

	steps    *steps       // Where subqueries go; nil if there can be none.
	optional *[]plan.Expr // Where columns marked with (+) go.
	only     plan.Expr    // In a PIVOT, the condition on the rows that aggregates see.
}

// allowance is a set of things that a clause may contain.
type allowance uint8

const (
	allowAggregates allowance = 1 << iota
	allowWindows
	allowAliases  // Of the select list, for names that no column has.
	preferAliases // Even over columns.
	allowOuterJoin
	inAggregate
	inConnectBy
)

func (c *clause) allows(a allowance) bool { return c.allowed&a != 0 }

// without returns the clause with less allowed.
func (c *clause) without(a allowance) *clause {
	narrower := *c
	narrower.allowed &^= a
	return &narrower
}

func (c *clause) expr(e syntax.Expr) (plan.Expr, error) {
	if err := c.spend(1, e.Span()); err != nil {
		return nil, err
	}
	switch e := e.(type) {
	case *syntax.Literal:
		return c.literal(e)
	case *syntax.Interval:
		return interval(e)
	case *syntax.Name:
		return c.named(e)
	case *syntax.Bind:
		return c.variable(e)
	case *syntax.Unary:
		return c.unary(e)
	case *syntax.Binary:
		return c.binary(e)
	case *syntax.Case:
		return c.guarding(e.At, func() (plan.Expr, error) { return c.caseExpr(e) })
	case *syntax.Cast:
		return c.cast(e)
	case *syntax.Call:
		return c.call(e)
	case *syntax.Subquery, *syntax.Tuple:
		row, err := c.row(e)
		if err != nil {
			return nil, err
		}
		return row[0], checkCount(len(row), 1, e.Span())
	case instantOf:
		value, err := c.expr(e.Expr)
		if err != nil {
			return nil, err
		}
		return instant(value), nil
	case *syntax.Default:
		return nil, sqlerr.At(e.At, missingExpression, "missing expression: DEFAULT is a value only in INSERT, UPDATE and MERGE")
	}
	return c.test(e)
}

// exprs binds those of the expressions that are not nil.
func (c *clause) exprs(written ...syntax.Expr) ([]plan.Expr, error) {
	return mapAll(slices.DeleteFunc(slices.Clone(written), func(e syntax.Expr) bool { return e == nil }), c.expr)
}

// row binds an expression that may have several values: a list, or a subquery's one row.
func (c *clause) row(e syntax.Expr) ([]plan.Expr, error) {
	subquery, ok := e.(*syntax.Subquery)
	if !ok {
		return mapAll(syntax.Items(e), c.expr)
	}
	_, columns, err := c.subquery(plan.Single, subquery.Query)
	return columns, err
}

// subquery joins q to the clause's rows, and returns the join and q's columns.
func (c *clause) subquery(kind plan.JoinKind, q *syntax.Query) (*plan.Join, []plan.Expr, error) {
	if c.steps == nil {
		return nil, nil, sqlerr.At(q.At, subqueryNotAllowed, "subquery expressions not allowed in %s", c.name)
	}
	if k := c.block; k != nil {
		if k.subqueries++; k.subqueries > maxJoins {
			return nil, nil, tooManyJoins(q.At)
		}
	}
	outer := c.scope.inner(nil)
	outer.around = c
	r, err := c.query(q, outer)
	if err != nil {
		return nil, nil, err
	}
	join := &plan.Join{Kind: kind, Right: r.node, Dependent: true, Span: c.place(q.At)}
	if kind == plan.Mark {
		join.Mark = newColumn("SUBQUERY", types.Of(types.Boolean))
	}
	*c.steps = append(*c.steps, join)
	return join, plan.AsExprs(r.columns()), nil
}

// repeated readies e to stand in so many places. One that may give a different value each
// time is computed once, beforehand.
func (c *clause) repeated(e plan.Expr, times int, at sqlerr.Span) (plan.Expr, error) {
	if times < 2 {
		return e, nil
	}
	if c.steps != nil && plan.IsVolatile(e) {
		return c.steps.compute("OPERAND", e), nil
	}
	return e, c.spend((times-1)*plan.Size(e), at)
}

func (c *clause) unary(e *syntax.Unary) (plan.Expr, error) {
	switch e.Op {
	case "NOT":
		operand, err := c.predicate(e.Operand)
		return &plan.Not{Arg: operand}, err
	case "PRIOR", "CONNECT_BY_ROOT":
		return c.hierarchyOperator(e)
	}
	operand, err := c.expr(e.Operand)
	if err != nil {
		return nil, err
	}
	signed, err := c.apply(e.At, e.Op, operand)
	if _, literal := e.Operand.(*syntax.Literal); literal && err == nil {
		return fold(signed), nil
	}
	return signed, err
}

func (c *clause) binary(e *syntax.Binary) (plan.Expr, error) {
	if op, ok := compareOp(e.Op); ok {
		return c.comparison(op, e)
	}
	operands := []syntax.Expr{e.Right, e.Left}
	for e.Op == "||" { // One call joins any number of parts.
		inner, ok := operands[len(operands)-1].(*syntax.Binary)
		if !ok || inner.Op != e.Op {
			break
		}
		operands = append(operands[:len(operands)-1], inner.Right, inner.Left)
	}
	slices.Reverse(operands)
	args, err := mapAll(operands, c.expr)
	if err != nil {
		return nil, err
	}
	for i := 0; i < len(args) && (e.Op == "+" || e.Op == "-"); i++ {
		if args[i], err = c.isoTextAsDatetime(args[i], operands[i].Span()); err != nil {
			return nil, err
		}
	}
	return c.apply(e.At, e.Op, args...)
}

// isoTextAsDatetime converts constant text that starts as 2024-03-05 does, and so is no number. That
// is how a date given on a command line arrives.
func (b *binder) isoTextAsDatetime(e plan.Expr, at sqlerr.Span) (plan.Expr, error) {
	given, ok := e.(*plan.Const)
	if !ok || !given.Typ.Kind.IsText() {
		return e, nil
	}
	text, kind := given.Value.Text, types.Date
	if _, err := time.Parse(time.DateOnly, text[:min(len(text), len(time.DateOnly))]); err != nil {
		return e, nil
	}
	if len(text) > len(time.DateTime) {
		kind = types.Timestamp
	}
	return b.convert(e, unsized(types.Of(kind)), at)
}
