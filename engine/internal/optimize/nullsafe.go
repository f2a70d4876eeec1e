package optimize

import (
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/types"
)

// recogniseSameness finds the long ways to write IS NOT DISTINCT FROM, so that a join can hash on
// them. Where those are unknown it is false, which is all one to a conjunct of a filter or a join.
func recogniseSameness(o *optimizer) {
	o.eachNode(func(n plan.Node) {
		switch n := n.(type) {
		case *plan.Filter:
			n.Conjuncts = mapped(n.Conjuncts, asSameness)
		case *plan.Join:
			n.On = mapped(n.On, asSameness)
		}
	})
}

func asSameness(predicate plan.Expr) plan.Expr {
	switch e := predicate.(type) {
	case *plan.And:
		return &plan.And{Terms: mapped(e.Terms, asSameness)}
	case *plan.Or: // a = b OR a IS NULL AND b IS NULL
		for i, term := range e.Terms {
			if c, ok := term.(*plan.Compare); ok && len(e.Terms) == 2 && c.Op == plan.Equal && areBothNull(e.Terms[1-i], c) && !plan.IsVolatile(e) {
				return compare(c.Left, plan.Same, c.Right)
			}
		}
	case *plan.Compare: // DECODE(a, b, 1, 0) = 1
		if c, ok := e.Left.(*plan.Case); ok && e.Op == plan.Equal && len(c.Whens) == 1 && isOnlyGivenBy(c, e.Right) {
			if same, ok := c.Whens[0].Condition.(*plan.Compare); ok && same.Op == plan.Same {
				return same
			}
		}
	}
	return predicate
}

func areBothNull(e plan.Expr, c *plan.Compare) bool {
	terms := plan.Conjuncts(e)
	return len(terms) == 2 && !plan.Identical(c.Left, c.Right) &&
		contains(terms, &plan.IsNull{Arg: c.Left}) && contains(terms, &plan.IsNull{Arg: c.Right})
}

// isOnlyGivenBy reports whether a constant is the result of a CASE's one WHEN, and not of its ELSE.
func isOnlyGivenBy(c *plan.Case, value plan.Expr) bool {
	parts := []plan.Expr{value, c.Whens[0].Result, c.Else}
	if !all(parts, func(part plan.Expr) bool { return is[*plan.Const](part) }) {
		return false
	}
	equals := func(result plan.Expr) bool {
		a, b := result.(*plan.Const).Value, value.(*plan.Const).Value
		return !a.IsNull() && !b.IsNull() && types.Compare(a, b) == 0
	}
	return equals(parts[1]) && !equals(parts[2])
}
