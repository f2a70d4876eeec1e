package optimize

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/plan"
)

// joinAlternatives turns a join on a.x = b.x OR a.y = b.y, which would try every pair, into a hash
// join for each alternative. Each leaves out what an earlier one gives. The inputs are read again
// for each, and so must give the same rows.
func joinAlternatives(o *optimizer) {
	expanded := false
	o.replaceNodes(func(n plan.Node) plan.Node {
		j, ok := n.(*plan.Join)
		if !ok || !slices.Contains([]plan.JoinKind{plan.Inner, plan.LeftOuter, plan.Semi, plan.Anti}, j.Kind) {
			return n
		}
		keys, rest := splitCondition(j)
		at := slices.IndexFunc(rest, func(e plan.Expr) bool { return hasKeyInEachTerm(j, e) })
		if len(keys) > 0 || at < 0 || anyNode(j, preventsCopies) || j.Kind == plan.Inner && o.isKeyedAbove(j, j.Left) && o.isKeyedAbove(j, j.Right) {
			return n
		}
		expanded = true
		return alternatives{j, rest, at}.expand()
	})
	if expanded {
		pushPredicates(o)
	}
}

// alternatives is a join, and the place of an OR among the conjuncts of its condition.
type alternatives struct {
	*plan.Join
	conjuncts []plan.Expr
	at        int
}

func (a alternatives) expand() plan.Node {
	terms, union := a.conjuncts[a.at].(*plan.Or).Terms, &plan.UnionAll{Columns: a.Output()}
	if a.Kind == plan.Anti {
		return a.unmatchedBy(terms)
	}
	add := func(n plan.Node) {
		union.Branches = append(union.Branches, clone(plan.Branch{Plan: n, Columns: union.Columns}))
	}
	var notEarlier []plan.Expr
	for i, term := range terms {
		if a.Kind == plan.Semi {
			add(&plan.Join{Kind: plan.Semi, Left: a.unmatchedBy(terms[:i]), Right: a.Right, On: a.conditionWith(term)})
			continue
		}
		add(&plan.Join{Left: a.Left, Right: a.Right, On: append(a.conditionWith(term), notEarlier...)})
		notEarlier = append(notEarlier, &plan.Not{Arg: compare(term, plan.Same, boolean(true))})
	}
	if a.Kind == plan.LeftOuter {
		add(extended(a.unmatchedBy(terms), asNulls(a.Right.Output())...))
	}
	return union
}

func (a alternatives) conditionWith(term plan.Expr) []plan.Expr {
	return conjoin(nil, slices.Replace(slices.Clone(a.conjuncts), a.at, a.at+1, term)...)
}

// unmatchedBy returns the left rows for which none of some alternatives finds a match.
func (a alternatives) unmatchedBy(terms []plan.Expr) plan.Node {
	left, columns := a.Left, a.Right.Output()
	for _, term := range terms {
		right := clone(plan.Branch{Plan: a.Right, Columns: columns})
		left = &plan.Join{Kind: plan.Anti, Left: left, Right: right.Plan, On: mapped(a.conditionWith(term), plan.Substituting(columns, right.Columns).In)}
	}
	return left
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
