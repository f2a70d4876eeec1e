package optimize

import "github.com/lakebook/lakebook/engine/internal/plan"

// compareWithExtremes shrinks the subquery of x > ANY, x > ALL or an EXISTS with one inequality to
// the value that is easiest to satisfy, and a NULL if it has any: no other row can change the outcome.
func compareWithExtremes(o *optimizer) {
	o.eachNode(func(n plan.Node) {
		j, ok := n.(*plan.Join)
		if !ok || !testsLeftRows(j.Kind) {
			return
		}
		conditions := plan.Exprs(j)
		if len(conditions) != 1 || isUnique(j.Right, nil, true) {
			return
		}
		bound, ok := asBound(*conditions[0], j.Left.Output(), j.Right.Output())
		if !ok {
			return
		}
		name := "MAX"
		if isLowerBound(bound) {
			name = "MIN"
		}
		extremes := &plan.Aggregate{Input: j.Right}
		if j.Test != nil {
			isMissing := &plan.IsNull{Arg: bound.Right}
			extremes.Keys = []plan.Assignment{{Column: newColumn("MISSING", isMissing.Type()), Expr: isMissing}}
		}
		*conditions[0] = compare(bound.Left, bound.Op, addCall(extremes, name, []plan.Expr{bound.Right}, bound.Right.Type()))
		j.Right = extremes
	})
}
