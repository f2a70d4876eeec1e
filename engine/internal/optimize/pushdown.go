package optimize

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/plan"
)

// pushPredicates tests each conjunct as early as it can be: below any operator that treats rows
// one by one, or in groups on which the conjunct is constant. Conjuncts that are volatile, or
// that use an outer query's columns, stay where they are.
func pushPredicates(o *optimizer) {
	for _, branch := range o.plans {
		branch.Plan = push(branch.Plan, nil)
	}
	o.findPlans()
}

// push returns a plan for the rows of n that pass the conjuncts.
func push(n plan.Node, conjuncts []plan.Expr) plan.Node {
	if filter, ok := n.(*plan.Filter); ok {
		return push(filter.Input, conjoin(conjoin(nil, filter.Conjuncts...), conjuncts...))
	}
	if slices.ContainsFunc(conjuncts, neverTrue) {
		return &plan.Values{Columns: n.Output()}
	}
	var fixed []plan.Expr
	if len(conjuncts) > 0 {
		output := n.Output()
		conjuncts, fixed = partition(conjuncts, func(e plan.Expr) bool { return plan.UsesOnly(e, output) && !plan.IsVolatile(e) })
	}
	var kept []plan.Expr
	switch node := n.(type) {
	case *plan.Scan:
		node.Filter = conjoin(node.Filter, conjuncts...)
	case *plan.Join:
		n, kept = pushIntoJoin(node, conjuncts)
	case *plan.UnionAll:
		for _, branch := range branchesOf(node) {
			branch.Plan = push(branch.Plan, mapped(conjuncts, plan.Substituting(node.Columns, branch.Columns).In))
		}
	default:
		var below []plan.Expr
		below, kept = passing(n, conjuncts)
		for _, input := range plan.Inputs(n) {
			*input = push(*input, below)
		}
	}
	return withFilter(n, append(kept, fixed...))
}

// passing returns the conjuncts that may be tested below n, in its input's terms, and the rest.
func passing(n plan.Node, conjuncts []plan.Expr) (below, kept []plan.Expr) {
	if len(conjuncts) == 0 {
		return nil, nil
	}
	switch n := n.(type) {
	case *plan.Sort:
		return conjuncts, nil
	case *plan.Project:
		return inlineAll(conjuncts, n.Assignments)
	case *plan.Expand, *plan.Unnest:
		return partition(conjuncts, within((*plan.Inputs(n)[0]).Output()))
	case *plan.Window:
		var keys []*plan.Column
		for _, key := range n.Partition {
			if column, ok := key.(*plan.Column); ok {
				keys = append(keys, column)
			}
		}
		return partition(conjuncts, isSafeWithin(keys))
	case *plan.Aggregate:
		if len(n.Keys) > 0 {
			below, kept = partition(conjuncts, isSafeWithin(n.Output()[:len(n.Keys)]))
			below, refused := inlineAll(below, n.Keys)
			return below, append(kept, refused...)
		}
	}
	return nil, conjuncts
}

// inlineAll restates conjuncts in the terms of the assignments' input, and returns apart those
// that it cannot.
func inlineAll(conjuncts []plan.Expr, assignments []plan.Assignment) (inlined, refused []plan.Expr) {
	if len(conjuncts) == 0 {
		return nil, nil
	}
	definitions := inlining(assignments)
	for _, conjunct := range conjuncts {
		switch e, ok := inline(definitions, conjunct); {
		case !ok:
			refused = append(refused, conjunct)
		case e == conjunct:
			inlined = append(inlined, e)
		default:
			inlined = append(inlined, conjoin(nil, simplify(e))...)
		}
	}
	return inlined, refused
}

func pushIntoJoin(j *plan.Join, above []plan.Expr) (n plan.Node, kept []plan.Expr) {
	if n, rest := asSemiJoin(j, above); n != nil {
		return push(n, rest), nil
	}
	left, right := j.Left.Output(), j.Right.Output()
	var toLeft, toRight []plan.Expr
	on := conjoin(nil, j.On...)
	switch j.Kind {
	case plan.FullOuter:
		j.Left, j.Right = push(j.Left, nil), push(j.Right, nil)
		return j, above
	case plan.Inner, plan.Semi:
		toLeft, on = partition(conjoin(on, above...), isStableWithin(left))
		toLeft = conjoin(toLeft, impliedWithin(left, on)...)
	default:
		toLeft, kept = partition(above, within(left))
		toLeft = conjoin(toLeft, impliedWithin(left, kept)...)
	}
	if j.Dependent && hasExactlyOneRow(j.Right) {
		right = nil // A filter would spoil the shape that decorrelates best.
	}
	toRight, j.On = partition(on, isStableWithin(right))
	toRight = conjoin(toRight, impliedWithin(right, j.On)...)

	if needsLeftMatch(j.Kind) {
		toLeft = conjoin(toLeft, carriedOver(j.On, j.Right, toRight, left)...)
	}
	j.Left = push(j.Left, toLeft)
	j.Right = push(j.Right, conjoin(toRight, carriedOver(j.On, j.Left, nil, right)...))
	return j, kept
}

func isStableWithin(columns []*plan.Column) func(plan.Expr) bool {
	return func(e plan.Expr) bool { return plan.UsesOnly(e, columns) && !plan.IsVolatile(e) }
}

// isSafeWithin leaves out a conjunct that may fail, since its guard may have to stay behind.
func isSafeWithin(columns []*plan.Column) func(plan.Expr) bool {
	return func(e plan.Expr) bool { return plan.UsesOnly(e, columns) && !mayFail(e) }
}
