package optimize

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/plan"
)

// joinAlternatives turns a join on a.x = b.x OR a.y = b.y, which would try every pair, into a hash
// join for each alternative. Each leaves out the pairs that an earlier one gives. The inputs are
// read again for each, and so must give the same rows.
func joinAlternatives(o *optimizer) {
	expanded := false
	o.replaceNodes(func(n plan.Node) plan.Node {
		j, ok := n.(*plan.Join)
		if !ok || j.Kind != plan.Inner {
			return n
		}
		keys, rest := splitCondition(j)
		at := slices.IndexFunc(rest, func(e plan.Expr) bool { return hasKeyInEachTerm(j, e) })
		if len(keys) > 0 || at < 0 || anyNode(j, preventsCopies) || o.isKeyedAbove(j, j.Left) && o.isKeyedAbove(j, j.Right) {
			return n
		}
		union := &plan.UnionAll{Columns: j.Output()}
		for _, term := range rest[at].(*plan.Or).Terms {
			branch := &plan.Join{Left: j.Left, Right: j.Right, On: conjoin(nil, slices.Replace(slices.Clone(rest), at, at+1, term)...)}
			union.Branches = append(union.Branches, clone(plan.Branch{Plan: branch, Columns: union.Columns}))
			rest = append(rest, &plan.Not{Arg: compare(term, plan.Same, boolean(true))})
		}
		expanded = true
		return union
	})
	if expanded {
		pushPredicates(o)
	}
}

// isKeyedAbove reports whether a later inner join has a key from one side of j. If both sides do,
// another order may join them by keys alone, which a union would rule out.
func (o *optimizer) isKeyedAbove(j *plan.Join, side plan.Node) (keyed bool) {
	o.eachNode(func(n plan.Node) {
		if above, ok := n.(*plan.Join); ok && above.Kind == plan.Inner && anyNode(above, func(below plan.Node) bool { return below == j }) {
			keys, _ := splitCondition(above)
			keyed = keyed || slices.ContainsFunc(keys, func(key plan.JoinKey) bool {
				return plan.Uses(key.Left, side.Output()...) || plan.Uses(key.Right, side.Output()...)
			})
		}
	})
	return keyed
}

func hasKeyInEachTerm(j *plan.Join, e plan.Expr) bool {
	const mostTerms = 6
	or, ok := e.(*plan.Or)
	return ok && len(or.Terms) <= mostTerms && !mayFail(e) && !slices.ContainsFunc(or.Terms, func(term plan.Expr) bool {
		keys, _ := splitCondition(&plan.Join{Left: j.Left, Right: j.Right, On: []plan.Expr{term}})
		return len(keys) == 0
	})
}

// preventsCopies reports whether n may give other rows a second time, or is a union, since copies
// of copies would multiply.
func preventsCopies(n plan.Node) bool {
	switch n.(type) {
	case *plan.Join, *plan.Aggregate, *plan.Values, *plan.SharedScan:
		return anyExpr(n, plan.IsVolatile)
	}
	return isUnfitToRepeat(n)
}
