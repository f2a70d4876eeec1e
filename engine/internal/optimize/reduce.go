package optimize

import "github.com/lakebook/lakebook/engine/internal/plan"

// reduceBuildSides shrinks a large right side that has to be built, as those of mark joins and
// scalar subqueries do. Its rows that match no left row are dropped first, by a semi join with
// the left rows, which are kept for the purpose. Failing that, a side that is only searched can
// lose its duplicates.
func reduceBuildSides(o *optimizer) {
	if !o.estimated {
		return
	}
	o.eachNode(func(n plan.Node) {
		j, ok := n.(*plan.Join)
		if !ok || j.Index != nil || anyExpr(j, plan.IsVolatile) {
			return
		}
		o.compareUnequalWithExtremes(j)
		if (keepsLeftRows(j.Kind) || testsLeftRows(j.Kind)) && !o.keepMatching(j) && testsLeftRows(j.Kind) {
			o.keepDistinct(j)
		}
	})
	o.findPlans()
}

// leastReduction is how many times fewer rows an extra step must leave, to be worth its pass.
const leastReduction = 6

func (o *optimizer) keepMatching(j *plan.Join) bool {
	keys, _ := splitCondition(j)
	left, right := j.Left.Stats().EstimatedRows, j.Right.Stats().EstimatedRows
	matching := joinRows(plan.RightSemi, left, right, o.pairs(keys), 1)
	if len(keys) == 0 || (left+matching)*leastReduction > right || !isSelfContained(j.Left) {
		return false
	}
	// The plan keeps its columns, and with them their profiles; so does the reader in its place.
	columns := j.Left.Output()
	shared := &plan.Shared{Name: outerRows, Branch: plan.Branch{Plan: j.Left, Columns: columns}}
	again := &plan.SharedScan{Shared: shared, Columns: mapped(columns, twin)}
	renamed := plan.Substituting(columns, again.Columns)
	semi := &plan.Join{Kind: plan.Semi, Left: j.Right, Right: again}
	for _, key := range keys {
		semi.On = append(semi.On, renamed.In(keyCondition(key)))
	}
	j.Left, j.Right = &plan.SharedScan{Shared: shared, Columns: columns}, semi
	for _, n := range []plan.Node{j.Left, again, semi} {
		o.estimate(n)
	}
	return true
}

func (o *optimizer) keepDistinct(j *plan.Join) {
	used, _ := partition(j.Right.Output(), func(c *plan.Column) bool { return anyExpr(j, using([]*plan.Column{c})) })
	distinct := &plan.Aggregate{Input: j.Right, Keys: passOn(nil, used...)}
	if o.estimate(distinct); len(used) > 0 && distinct.EstimatedRows*leastReduction < j.Right.Stats().EstimatedRows {
		j.Right = distinct
	}
}
