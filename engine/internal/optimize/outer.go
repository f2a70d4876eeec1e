package optimize

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/plan"
)

// narrowJoins turns outer joins into inner ones where a predicate above would drop the padded
// rows anyway, and a scalar subquery's join into a plain one where no second row can come.
// It leaves no RightOuter: orderJoins decides afresh which side is built.
func narrowJoins(o *optimizer) {
	for _, branch := range o.plans {
		narrowBelow(branch.Plan, nil)
	}
}

// narrowBelow narrows the joins of n, whose rows matter only if they pass the guards.
func narrowBelow(n plan.Node, guards []plan.Expr) {
	switch n := n.(type) {
	case *plan.Filter:
		narrowBelow(n.Input, slices.Concat(guards, n.Conjuncts))
	case *plan.Sort:
		narrowBelow(n.Input, guards)
	case *plan.Project:
		guards, _ = inlineAll(guards, n.Assignments)
		narrowBelow(n.Input, guards)
	case *plan.Aggregate:
		if len(guards) > 0 {
			guards, _ = partition(guards, within(n.Output()[:len(n.Keys)]))
			guards, _ = inlineAll(guards, n.Keys)
		}
		narrowBelow(n.Input, guards)
	case *plan.Join:
		narrow(n, guards)
		left, right := guards, n.On
		switch n.Kind {
		case plan.Inner, plan.Semi:
			left = slices.Concat(guards, n.On)
			right = left
		case plan.FullOuter:
			left, right = nil, nil
		}
		narrowBelow(n.Left, left)
		narrowBelow(n.Right, right)
	default:
		for _, input := range plan.Inputs(n) {
			narrowBelow(*input, nil)
		}
	}
}

func narrow(j *plan.Join, guards []plan.Expr) {
	if j.Kind == plan.Single && matchesOnce(j, j.Right) {
		j.Kind = plan.LeftOuter
	}
	if j.Kind == plan.FullOuter {
		if rejectsNulls(guards, j.Left.Output()...) {
			j.Kind = plan.LeftOuter
		} else if rejectsNulls(guards, j.Right.Output()...) {
			j.Kind = plan.RightOuter
		}
	}
	if j.Kind == plan.RightOuter {
		swapSides(j)
	}
	if j.Kind == plan.LeftOuter && (len(j.On) == 0 && hasExactlyOneRow(j.Right) || rejectsNulls(guards, j.Right.Output()...)) {
		j.Kind = plan.Inner
	}
}
