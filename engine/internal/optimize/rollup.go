package optimize

import "github.com/lakebook/lakebook/engine/internal/plan"

// aggregateBelowExpand groups rows once by all the keys of their grouping sets, so that it is
// those groups, and not the rows, that are repeated for each set. The argument of a
// DISTINCT is one more key; the combinations of two would be nearly as many as the rows.
func aggregateBelowExpand(o *optimizer) {
	o.replaceNodes(func(n plan.Node) plan.Node {
		aggregate, ok := n.(*plan.Aggregate)
		if !ok {
			return n
		}
		expand, ok := aggregate.Input.(*plan.Expand)
		if !ok || len(expand.Tuples) < 2 || anyExpr(expand, plan.IsVolatile) || anyExpr(aggregate, plan.IsVolatile) {
			return n
		}
		s := split{partial: &plan.Aggregate{Input: expand.Input}, final: &plan.Aggregate{Input: expand, Keys: aggregate.Keys}}
		for _, key := range aggregate.Keys {
			s.keep(key.Expr)
		}
		keyed, _ := partition(plan.Exprs(expand), func(e *plan.Expr) bool { return usesColumns(*e) })
		columns := mapped(keyed, func(e *plan.Expr) *plan.Column { return s.key(*e) })
		keys, computable := len(s.partial.Keys), within(expand.Input.Output())
		staged := all(aggregate.Calls, func(call plan.AggregateCall) bool { return all(call.Args, computable) && s.stage(call, computable) })
		if !staged || keys == 0 || len(s.partial.Keys) > keys+1 { // With no keys it would give a row even if there were none.
			return n
		}
		for i, e := range keyed {
			*e = columns[i]
		}
		expand.Input = s.partial
		return extended(s.final, s.results...)
	})
}
