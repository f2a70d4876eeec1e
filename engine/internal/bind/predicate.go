package bind

import (
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// predicate binds an expression that must be a condition. As in Oracle, a number will do.
func (c *clause) predicate(e syntax.Expr) (plan.Expr, error) {
	bound, err := c.expr(e)
	if err != nil {
		return nil, err
	}
	if kind := bound.Type().Kind; kind != types.Boolean && kind != types.Null && kind != types.Number {
		return nil, sqlerr.At(e.Span(), notACondition, "invalid relational operator: a condition is needed, and this is a %s", kind)
	}
	return c.convert(bound, types.Of(types.Boolean), e.Span())
}

// test binds the expressions that can only be conditions.
func (c *clause) test(e syntax.Expr) (plan.Expr, error) {
	switch e := e.(type) {
	case *syntax.Logical:
		return c.logical(e)
	case *syntax.Is:
		return c.is(e)
	case *syntax.Between:
		return c.between(e)
	case *syntax.Quantified:
		return c.quantified(e)
	case *syntax.Exists:
		join, _, err := c.subquery(plan.Mark, e.Query)
		if err != nil {
			return nil, err
		}
		return join.Mark, nil
	case *syntax.Distinct:
		sides, err := c.exprs(e.Left, e.Right)
		if err != nil {
			return nil, err
		}
		same, err := c.compare(plan.Same, sides[0], sides[1], e.At)
		return &plan.Not{Arg: same}, err
	}
	like := e.(*syntax.Like)
	args, err := c.exprs(like.Operand, like.Pattern, like.Escape)
	if err != nil {
		return nil, err
	}
	return c.apply(like.At, "LIKE", args...)
}

func (c *clause) logical(e *syntax.Logical) (plan.Expr, error) {
	terms, err := mapAll(e.Terms, c.predicate)
	if err != nil || e.Op == "AND" {
		return &plan.And{Terms: terms}, err
	}
	if c.optional != nil && len(*c.optional) > 0 {
		return nil, sqlerr.At(e.At, outerJoinInOr, "outer join operator (+) not allowed in operand of OR").WithHint("Write LEFT JOIN.")
	}
	return &plan.Or{Terms: terms}, nil
}

func (c *clause) is(e *syntax.Is) (plan.Expr, error) {
	operand, err := c.expr(e.Operand)
	if err != nil {
		return nil, err
	}
	switch e.What {
	case "NULL":
		return &plan.IsNull{Arg: operand}, nil
	case "TRUE", "FALSE":
		operand, err = c.convert(operand, types.Of(types.Boolean), e.At)
		return &plan.Compare{Op: plan.Same, Left: operand, Right: boolean(e.What == "TRUE")}, err
	}
	return c.apply(e.At, "IS "+e.What, operand)
}

func (c *clause) between(e *syntax.Between) (plan.Expr, error) {
	args, err := c.exprs(e.Operand, e.Low, e.High)
	if err != nil {
		return nil, err
	}
	operand, err := c.repeated(args[0], 2, e.At)
	if err != nil {
		return nil, err
	}
	low, err := c.compare(plan.GreaterOrEqual, operand, args[1], e.At)
	if err != nil {
		return nil, err
	}
	high, err := c.compare(plan.LessOrEqual, operand, args[2], e.At)
	return &plan.And{Terms: []plan.Expr{low, high}}, err
}

func compareOp(symbol string) (plan.CompareOp, bool) {
	for op := plan.Equal; op < plan.Same; op++ {
		if op.String() == symbol {
			return op, true
		}
	}
	return 0, false
}

func (c *clause) comparison(op plan.CompareOp, e *syntax.Binary) (plan.Expr, error) {
	sides, err := mapAll([]syntax.Expr{e.Left, e.Right}, c.row)
	if err != nil {
		return nil, err
	}
	return c.compareRows(op, sides[0], sides[1], e.At)
}

// compareRows compares two lists of values, which most often have one each.
func (b *binder) compareRows(op plan.CompareOp, left, right []plan.Expr, at sqlerr.Span) (plan.Expr, error) {
	if err := checkCount(len(right), len(left), at); err != nil {
		return nil, err
	}
	if len(left) > 1 && op != plan.Equal && op != plan.NotEqual {
		return nil, sqlerr.At(at, listOperator, "this operator cannot be used with lists")
	}
	terms := make([]plan.Expr, len(left))
	for i := range terms {
		var err error
		if terms[i], err = b.compare(op, left[i], right[i], at); err != nil {
			return nil, err
		}
	}
	if op == plan.NotEqual {
		return anyOf(terms), nil
	}
	return allOf(terms), nil
}

// quantified binds ANY. ALL is true when the opposite comparison holds for none.
func (c *clause) quantified(e *syntax.Quantified) (holds plan.Expr, err error) {
	op, _ := compareOp(e.Op)
	if e.All {
		op = op.Negate()
	}
	left, err := c.row(e.Left)
	if err != nil {
		return nil, err
	}
	if e.Query != nil {
		holds, err = c.anyOfQuery(op, left, e.Query)
	} else {
		holds, err = c.anyOfList(op, left, e)
	}
	if e.All {
		holds = &plan.Not{Arg: holds}
	}
	return holds, err
}

func (c *clause) anyOfQuery(op plan.CompareOp, left []plan.Expr, q *syntax.Query) (plan.Expr, error) {
	if err := c.repeatAll(left, 2, q.At); err != nil {
		return nil, err
	}
	join, right, err := c.subquery(plan.Mark, q)
	if err != nil {
		return nil, err
	}
	join.Test, err = c.compareRows(op, left, right, q.At)
	return join.Mark, err
}

func (c *clause) repeatAll(exprs []plan.Expr, times int, at sqlerr.Span) (err error) {
	for i := 0; i < len(exprs) && err == nil; i++ {
		exprs[i], err = c.repeated(exprs[i], times, at)
	}
	return err
}

func (c *clause) anyOfList(op plan.CompareOp, left []plan.Expr, e *syntax.Quantified) (plan.Expr, error) {
	list := e.List
	if _, isTuple := list[0].(*syntax.Tuple); len(left) > 1 && !isTuple { // (a, b) = ANY (1, 2)
		list = []syntax.Expr{&syntax.Tuple{Place: e.Place, Items: list}}
	}
	// Most lists become one In, which evaluates its operand once.
	if err := c.repeatAll(left, min(len(list), 2), e.At); err != nil {
		return nil, err
	}
	var in *plan.In
	var terms []plan.Expr
	for _, item := range list {
		right, err := c.row(item)
		if err != nil {
			return nil, err
		}
		term, err := c.compareRows(op, left, right, item.Span())
		if err != nil {
			return nil, err
		}
		switch operand, value, ok := equalsConstant(term); {
		case ok && in == nil && len(list) > 1:
			in = &plan.In{Arg: operand, Values: []types.Value{value}}
			terms = append(terms, in)
		case ok && in != nil && plan.Identical(in.Arg, operand):
			in.Values = append(in.Values, value)
		default:
			terms = append(terms, term)
			err = c.spend(plan.Size(term), item.Span())
		}
		if err != nil {
			return nil, err
		}
	}
	return anyOf(terms), nil
}

// equalsConstant recognises operand = value, for a value that is not NULL.
func equalsConstant(e plan.Expr) (operand plan.Expr, value types.Value, ok bool) {
	test, ok := e.(*plan.Compare)
	if !ok || test.Op != plan.Equal {
		return nil, value, false
	}
	constant, ok := fold(test.Right).(*plan.Const)
	if !ok {
		return nil, value, false
	}
	return test.Left, constant.Value, !constant.Value.IsNull()
}
