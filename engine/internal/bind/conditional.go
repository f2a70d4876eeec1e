package bind

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/function"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

func (c *clause) caseExpr(e *syntax.Case) (plan.Expr, error) {
	test := c.predicate
	if e.Operand != nil {
		operand, err := c.expr(e.Operand)
		if err == nil {
			operand, err = c.repeated(operand, len(e.Whens), e.At)
		}
		if err != nil {
			return nil, err
		}
		test = func(written syntax.Expr) (plan.Expr, error) {
			value, err := c.expr(written)
			if err != nil {
				return nil, err
			}
			return c.compare(plan.Equal, operand, value, written.Span())
		}
	}
	whens, err := mapAll(e.Whens, func(written syntax.When) (when plan.When, err error) {
		if when.Condition, err = test(written.Test); err == nil {
			when.Result, err = c.expr(written.Result)
		}
		return when, err
	})
	var otherwise plan.Expr = null(types.Type{})
	if e.Else != nil && err == nil {
		otherwise, err = c.expr(e.Else)
	}
	if err != nil {
		return nil, err
	}
	return c.caseOf(whens, otherwise, e.At)
}

// caseOf builds a CASE whose results must be of one family.
func (b *binder) caseOf(whens []plan.When, otherwise plan.Expr, at sqlerr.Span) (plan.Expr, error) {
	var t types.Type
	for _, result := range results(whens, otherwise) {
		var err error
		if t, err = function.CommonType(t, result.Type()); err != nil {
			return nil, sqlerr.Place(err, at)
		}
	}
	return b.caseAs(t, whens, otherwise, at)
}

// caseLedBy builds a CASE whose results are converted to the family of the first, as those of
// NVL and DECODE are.
func (b *binder) caseLedBy(t types.Type, whens []plan.When, otherwise plan.Expr, at sqlerr.Span) (plan.Expr, error) {
	for _, result := range results(whens, otherwise) {
		if common, ok := commonType(t, result.Type()); ok {
			t = common
		} else {
			t = unsized(t)
		}
	}
	if t.Kind == types.Char {
		t.Kind = types.Varchar
	}
	return b.caseAs(t, whens, otherwise, at)
}

func results(whens []plan.When, otherwise plan.Expr) []plan.Expr {
	all := make([]plan.Expr, 0, len(whens)+1)
	for _, when := range whens {
		all = append(all, when.Result)
	}
	return append(all, otherwise)
}

func (b *binder) caseAs(t types.Type, whens []plan.When, otherwise plan.Expr, at sqlerr.Span) (plan.Expr, error) {
	l := b.lowering(at)
	for i := range whens {
		whens[i].Result = l.convert(whens[i].Result, t)
	}
	return &plan.Case{Whens: whens, Else: l.convert(otherwise, t), Typ: t}, l.err
}

// conditional turns a function that chooses among its arguments into a CASE, so that only the
// chosen one is evaluated.
func (c *clause) conditional(name string, e *syntax.Call) (plan.Expr, error) {
	args, err := c.exprs(argumentsOf(e)...)
	if err != nil {
		return nil, err
	}
	at := e.At
	switch name {
	case "DECODE":
		return c.decode(args, at)
	case "NVL2":
		return c.caseLedBy(types.Type{}, []plan.When{{Condition: isNotNull(args[0]), Result: args[1]}}, args[2], at)
	case "LNNVL":
		condition, err := c.convert(args[0], types.Of(types.Boolean), at)
		return &plan.Not{Arg: &plan.Compare{Op: plan.Same, Left: condition, Right: boolean(true)}}, err
	}
	if name != "NULLIF" {
		args = append(alternatives(args[0]), args[1:]...)
	}
	last := len(args) - 1
	if err := c.repeatAll(args[:last], 2, at); err != nil || last == 0 {
		return args[0], err
	}
	if name == "NULLIF" {
		same, err := c.compare(plan.Equal, args[0], args[1], at)
		return choose(same, null(args[0].Type()), args[0]), err
	}
	whens := make([]plan.When, last)
	for i, arg := range args[:last] {
		whens[i] = plan.When{Condition: isNotNull(arg), Result: arg}
	}
	if name == "NVL" {
		return c.caseLedBy(types.Type{}, whens, args[last], at)
	}
	return c.caseOf(whens, args[last], at)
}

// alternatives returns the arguments of an NVL or a COALESCE, and otherwise e alone. Taking them
// into the call around it keeps NVL(NVL(a, b), c) from doubling in size at each level.
func alternatives(e plan.Expr) []plan.Expr {
	choice, ok := e.(*plan.Case)
	if !ok || slices.ContainsFunc(choice.Whens, func(when plan.When) bool { return !plan.Identical(when.Condition, isNotNull(when.Result)) }) {
		return []plan.Expr{e}
	}
	return results(choice.Whens, choice.Else)
}

// decode follows Oracle: NULL matches NULL, and the first search and the first result set the
// types of the rest. A first result that is a bare NULL makes them text.
func (c *clause) decode(args []plan.Expr, at sqlerr.Span) (plan.Expr, error) {
	operand, pairs := args[0], args[1:]
	var otherwise plan.Expr = null(types.Type{})
	if len(pairs)%2 == 1 {
		otherwise = pairs[len(pairs)-1]
	}
	l := c.lowering(at)
	if search := pairs[0].Type(); search.Kind.IsText() && operand.Type().Kind.IsNumeric() {
		operand = l.convert(operand, unsized(search))
	}
	operand = l.keep(c.repeated(operand, len(pairs)/2, at))
	whens := make([]plan.When, len(pairs)/2)
	for i := range whens {
		op, search := plan.Same, pairs[2*i]
		if constant, ok := search.(*plan.Const); ok && !constant.Value.IsNull() {
			op = plan.Equal
		}
		whens[i] = plan.When{Condition: l.keep(c.compareExactly(op, operand, search, at)), Result: pairs[2*i+1]}
	}
	if l.err != nil {
		return nil, l.err
	}
	t := whens[0].Result.Type()
	if t.Kind == types.Null {
		t = types.Of(types.Varchar)
	}
	return c.caseLedBy(t, whens, otherwise, at)
}
