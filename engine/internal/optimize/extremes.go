package optimize

import "github.com/lakebook/lakebook/engine/internal/plan"

// compareWithExtremes shrinks the subquery of x > ANY, x > ALL or an EXISTS with one inequality.
// Of its rows with the same keys, only the value that is easiest to satisfy can change the
// outcome, and whether there is a NULL. A key with many rows then costs no more than any other.
func compareWithExtremes(o *optimizer) {
	o.eachNode(func(n plan.Node) {
		if j, ok := n.(*plan.Join); ok && testsLeftRows(j.Kind) {
			keys, condition := soleCondition(j)
			if isInequality(condition) && o.probedIndex(j.Kind, j.Right, keys) == nil {
				keepExtremes(j, keys, condition)
			}
		}
	})
}

// soleCondition returns a join's keys and, if it has just one besides, that condition.
func soleCondition(j *plan.Join) ([]plan.JoinKey, plan.Expr) {
	keys, rest := splitCondition(j)
	if j.Test != nil {
		rest = append(rest, j.Test)
	}
	if len(rest) != 1 {
		return keys, nil
	}
	return keys, rest[0]
}

// keepExtremes groups the right side by its keys, given its one other condition: an inequality, or <>.
func keepExtremes(j *plan.Join, keys []plan.JoinKey, condition plan.Expr) {
	bound, ok := asComparison(condition, j.Left.Output(), j.Right.Output())
	if !ok || matchesOnce(j, j.Right) {
		return
	}
	s := split{partial: &plan.Aggregate{Input: j.Right}}
	j.Right, j.On = s.partial, nil
	for _, key := range keys {
		key.Right = s.key(key.Right)
		j.On = append(j.On, keyCondition(key))
	}
	against := func(name string) plan.Expr {
		return compare(bound.Left, bound.Op, addCall(s.partial, name, []plan.Expr{bound.Right}, bound.Right.Type()))
	}
	switch {
	case bound.Op == plan.NotEqual:
		condition = anyOf([]plan.Expr{against("MIN"), against("MAX")})
	case isLowerBound(bound):
		condition = against("MIN")
	default:
		condition = against("MAX")
	}
	if j.Test == nil {
		j.On = append(j.On, condition)
		return
	}
	s.key(&plan.IsNull{Arg: bound.Right})
	j.Test = condition
}

// compareUnequalWithExtremes does the same for <>, which is worth it only if keys have many rows.
// The join may have been turned round by now.
func (o *optimizer) compareUnequalWithExtremes(j *plan.Join) {
	if j.Kind == plan.RightSemi || j.Kind == plan.RightAnti {
		swapSides(j)
		defer swapSides(j)
	}
	keys, condition := soleCondition(j)
	if c, ok := condition.(*plan.Compare); !ok || c.Op != plan.NotEqual || !testsLeftRows(j.Kind) {
		return
	}
	rows := j.Right.Stats().EstimatedRows
	if o.groups(mapped(o.pairs(keys), func(k keyPair) *profile { return k.right }), rows)*leastReduction < rows {
		keepExtremes(j, keys, condition)
		o.estimate(j.Right)
	}
}
