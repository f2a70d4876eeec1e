package optimize

import "github.com/lakebook/lakebook/engine/internal/plan"

// findBounds gives a join the inequalities by which to search its right side, or the rows of one
// key, in place of trying every pair. They stay in its condition, so they need only be necessary.
func findBounds(o *optimizer) {
	o.eachNode(func(n plan.Node) {
		j, ok := n.(*plan.Join)
		if !ok || j.Index != nil {
			return
		}
		var lower, upper []plan.JoinBound
		for _, conjunct := range j.On {
			switch bound, ok := asComparison(conjunct, j.Left.Output(), j.Right.Output()); {
			case !ok || !isInequality(conjunct):
			case isLowerBound(bound):
				lower = append(lower, bound)
			default:
				upper = append(upper, bound)
			}
		}
		j.Bounds = append(lower[:min(len(lower), 1)], upper[:min(len(upper), 1)]...)
	})
}

// asComparison recognises a comparison between the sides of a join that is safe to compute for all rows.
func asComparison(conjunct plan.Expr, left, right []*plan.Column) (plan.JoinBound, bool) {
	c, ok := conjunct.(*plan.Compare)
	if !ok || mayFail(c) || plan.IsVolatile(c) || !usesColumns(c.Left) || !usesColumns(c.Right) {
		return plan.JoinBound{}, false
	}
	bound := plan.JoinBound{Left: c.Left, Op: c.Op, Right: c.Right}
	if !plan.UsesOnly(c.Left, left) {
		bound = plan.JoinBound{Left: c.Right, Op: c.Op.Mirror(), Right: c.Left}
	}
	return bound, plan.UsesOnly(bound.Left, left) && plan.UsesOnly(bound.Right, right)
}

func isInequality(e plan.Expr) bool {
	c, ok := e.(*plan.Compare)
	return ok && c.Op >= plan.Less && c.Op <= plan.GreaterOrEqual
}

// isLowerBound reports whether the left side must be above the right.
func isLowerBound(bound plan.JoinBound) bool { return bound.Op >= plan.Greater }
