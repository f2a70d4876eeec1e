package optimize

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/eval"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/types"
)

// simplifyExpressions folds constants, and brings predicates to the forms that the later
// rewrites and the sources recognise. Each result has the same value for every row, NULLs
// included. A constant that fails is left to fail at run time, if a row reaches it.
func simplifyExpressions(o *optimizer) {
	o.eachNode(func(n plan.Node) {
		for _, e := range plan.Exprs(n) {
			*e = simplify(*e)
		}
	})
}

func simplify(e plan.Expr) plan.Expr { return plan.Rewrite(e, simplifyPart) }

// simplifyPart simplifies an expression whose operands are simple already.
func simplifyPart(e plan.Expr) plan.Expr {
	switch e := e.(type) {
	case *plan.Call:
		if e.Fn.Strict && slices.ContainsFunc(e.Args, isNull) {
			return null(e.Type())
		}
		if !e.Fn.Volatile {
			return fold(e)
		}
	case *plan.Compare:
		return simplifyComparison(e)
	case *plan.In:
		if len(e.Values) == 1 {
			return simplifyPart(compare(e.Arg, plan.Equal, plan.NewConst(e.Values[0])))
		}
		return fold(e)
	case *plan.IsNull:
		if constant, ok := e.Arg.(*plan.Const); ok {
			return boolean(constant.Value.IsNull())
		}
	case *plan.Not:
		return negate(e.Arg)
	case *plan.And:
		return simplifyAnd(e.Terms)
	case *plan.Or:
		return simplifyOr(e.Terms)
	case *plan.Case:
		return simplifyCase(e)
	}
	return e
}

func fold(e plan.Expr) plan.Expr {
	if all(plan.Operands(e), func(operand plan.Expr) bool { return is[*plan.Const](operand) }) {
		if value, err := eval.Constant(e); err == nil {
			return &plan.Const{Value: value, Typ: e.Type()}
		}
	}
	return e
}

func simplifyComparison(c *plan.Compare) plan.Expr {
	if is[*plan.Const](c.Left) && !is[*plan.Const](c.Right) {
		c = &plan.Compare{Op: c.Op.Mirror(), Left: c.Right, Right: c.Left}
	}
	switch {
	case c.Op == plan.Same && isNull(c.Right):
		return simplifyPart(&plan.IsNull{Arg: c.Left})
	case c.Op != plan.Same && (isNull(c.Left) || isNull(c.Right)):
		return null(c.Type())
	}
	return fold(c)
}

// negate moves a NOT inward. That is sound for comparisons because values are totally
// ordered, NaN included.
func negate(e plan.Expr) plan.Expr {
	switch e := e.(type) {
	case *plan.Const:
		if e.Value.IsNull() {
			return e
		}
		return boolean(!e.Value.IsTrue())
	case *plan.Not:
		return e.Arg
	case *plan.Compare:
		if e.Op != plan.Same {
			return compare(e.Left, e.Op.Negate(), e.Right)
		}
	case *plan.And:
		return simplifyOr(mapped(e.Terms, negate))
	case *plan.Or:
		return simplifyAnd(mapped(e.Terms, negate))
	}
	return &plan.Not{Arg: e}
}

func isFalse(e plan.Expr) bool { return is[*plan.Const](e) && !isTrue(e) && !isNull(e) }

func simplifyAnd(terms []plan.Expr) plan.Expr {
	terms = conjoin(nil, terms...)
	if slices.ContainsFunc(terms, isFalse) {
		return boolean(false)
	}
	return allOf(terms)
}

func simplifyOr(terms []plan.Expr) plan.Expr {
	var flat []plan.Expr
	for _, term := range terms {
		switch nested, ok := term.(*plan.Or); {
		case ok:
			flat = append(flat, nested.Terms...)
		case isTrue(term):
			return term
		case !isFalse(term):
			flat = append(flat, term)
		}
	}
	return factor(gatherLists(flat))
}

// gatherLists turns x = 1 OR x = 2 into x IN (1, 2).
func gatherLists(terms []plan.Expr) []plan.Expr {
	var gathered []plan.Expr
	var places []int // In gathered, of the terms that are lists.
	for _, term := range terms {
		subject, values := asList(term)
		if subject != nil {
			found := slices.IndexFunc(places, func(place int) bool {
				other, _ := asList(gathered[place])
				return plan.Identical(subject, other)
			})
			if found >= 0 {
				_, earlier := asList(gathered[places[found]])
				gathered[places[found]] = &plan.In{Arg: subject, Values: append(earlier, values...)}
				continue
			}
			places = append(places, len(gathered))
			if len(values) > 1 {
				term = &plan.In{Arg: subject, Values: slices.Clip(values)} // So that appending copies it, once.
			}
		}
		gathered = append(gathered, term)
	}
	return gathered
}

func asList(e plan.Expr) (subject plan.Expr, values []types.Value) {
	switch e := e.(type) {
	case *plan.In:
		return e.Arg, e.Values
	case *plan.Compare:
		if constant, ok := e.Right.(*plan.Const); ok && e.Op == plan.Equal && !isNull(constant) {
			return e.Left, []types.Value{constant.Value}
		}
	}
	return nil, nil
}

// factor turns (a AND b) OR (a AND c) into a AND (b OR c). A factor that may fail stays
// behind the terms that guard it.
func factor(terms []plan.Expr) plan.Expr {
	if len(terms) < 2 {
		return anyOf(terms)
	}
	common, _ := partition(plan.Conjuncts(terms[0]), func(candidate plan.Expr) bool {
		return all(terms[1:], func(term plan.Expr) bool { return contains(plan.Conjuncts(term), candidate) }) && !mayFail(candidate)
	})
	if len(common) == 0 {
		return anyOf(terms)
	}
	rests := mapped(terms, func(term plan.Expr) plan.Expr {
		_, rest := partition(plan.Conjuncts(term), func(e plan.Expr) bool { return contains(common, e) })
		return allOf(rest)
	})
	return simplifyAnd(append(common, simplifyOr(rests)))
}

func simplifyCase(c *plan.Case) plan.Expr {
	if !slices.ContainsFunc(c.Whens, func(when plan.When) bool { return is[*plan.Const](when.Condition) }) {
		return c
	}
	simple := &plan.Case{Else: c.Else, Typ: c.Typ}
	for _, when := range c.Whens {
		if isTrue(when.Condition) {
			simple.Else = when.Result
			break
		}
		if !is[*plan.Const](when.Condition) {
			simple.Whens = append(simple.Whens, when)
		}
	}
	if len(simple.Whens) > 0 {
		return simple
	}
	if constant, ok := simple.Else.(*plan.Const); ok {
		if !isNull(constant) {
			value := constant.Value
			value.Kind = c.Typ.Kind // The results are held alike, so only the name differs.
			return &plan.Const{Value: value, Typ: c.Typ}
		}
		return null(c.Typ)
	}
	if simple.Else.Type().Kind != c.Typ.Kind {
		return c
	}
	return simple.Else
}
