package optimize

import (
	"cmp"

	"github.com/lakebook/lakebook/engine/internal/plan"
)

// aggregateBelowExpand groups rows once by all the keys of their grouping sets, so that it is
// those groups, and not the rows, that are repeated for each set.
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
		rows := expand.Input.Output()
		if !all(aggregate.Calls, func(call plan.AggregateCall) bool { return isDecomposable(call) && all(call.Args, within(rows)) }) {
			return n
		}
		s := split{partial: &plan.Aggregate{Input: expand.Input}, final: &plan.Aggregate{Input: expand, Keys: aggregate.Keys}}
		for _, key := range aggregate.Keys {
			s.keep(key.Expr)
		}
		for _, e := range plan.Exprs(expand) {
			if usesColumns(*e) {
				*e = s.key(*e)
			}
		}
		if len(s.partial.Keys) == 0 {
			return n // It would give a row even if there were none.
		}
		for _, call := range aggregate.Calls {
			o.err = cmp.Or(o.err, s.decompose(call))
		}
		expand.Input = s.partial
		return extended(s.final, s.results...)
	})
}
