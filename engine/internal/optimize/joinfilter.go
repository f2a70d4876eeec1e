package optimize

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/plan"
)

// addJoinFilters lets a join pass the keys or the range of its right side to the scans that supply
// its left, if left rows with no match leave no trace. A row that a filter drops could only have led
// to rows with that same key, or a NULL one, which would have matched nothing.
func addJoinFilters(o *optimizer) {
	o.eachNode(func(n plan.Node) {
		j, ok := n.(*plan.Join)
		if !ok || j.Index != nil || !needsLeftMatch(j.Kind) {
			return
		}
		for i, key := range j.Keys {
			if !key.NullsMatch {
				addJoinFilter(j, i, key.Left, func(scan *plan.Scan, column *plan.Column) bool { return o.filterMayPay(j, key, scan, column) })
			}
		}
		for i := 0; i < len(j.Bounds) && len(j.Keys) == 0; i++ { // A range costs nothing to make.
			addJoinFilter(j, i, j.Bounds[i].Left, func(*plan.Scan, *plan.Column) bool { return true })
		}
	})
}

func addJoinFilter(j *plan.Join, key int, left plan.Expr, mayPay func(*plan.Scan, *plan.Column) bool) {
	column, ok := left.(*plan.Column)
	if !ok {
		return
	}
	suppliers(j.Left, column, func(scan *plan.Scan, column *plan.Column) {
		isKnown := func(f *plan.JoinFilter) bool { return f.Key == key && f.Column == column }
		if mayPay(scan, column) && !slices.ContainsFunc(j.Filters, isKnown) {
			filter := &plan.JoinFilter{Key: key, Column: column}
			j.Filters, scan.JoinFilters = append(j.Filters, filter), append(scan.JoinFilters, filter)
		}
	})
}

// filterMayPay is generous where the scan's values are only guessed at, as from a sample of its
// files, because the executor drops a filter that passes nearly all.
func (o *optimizer) filterMayPay(j *plan.Join, key plan.JoinKey, scan *plan.Scan, column *plan.Column) bool {
	const mostPassed, leastLarger = 0.8, 5
	if !o.estimated {
		return true
	}
	built, values := j.Right.Stats().EstimatedRows, o.profileOf(column)
	if (keyPair{values, o.profileOf(key.Right)}).matchedShare(built) < mostPassed {
		return built < scan.Estimate.Rows
	}
	return (!values.counted || scan.Estimate.Files > 1) && built*leastLarger < scan.EstimatedRows
}

// suppliers visits the scans under n whose rows matter only to rows of n in which the column has
// the same value as the scan's.
func suppliers(n plan.Node, column *plan.Column, visit func(*plan.Scan, *plan.Column)) {
	switch n := n.(type) {
	case *plan.Scan:
		visit(n, column)
		return
	case *plan.Join:
		joinSuppliers(n, column, visit)
		return
	case *plan.UnionAll:
		for _, branch := range n.Branches {
			suppliers(branch.Plan, branch.Columns[slices.Index(n.Columns, column)], visit)
		}
	case *plan.Limit, *plan.RowNumber:
		return
	case *plan.Window:
		if !slices.Contains(n.Partition, plan.Expr(column)) {
			return
		}
	}
	if input, same := sourceOf(n, column); input != nil {
		suppliers(input, same, visit)
	}
}

func joinSuppliers(j *plan.Join, column *plan.Column, visit func(*plan.Scan, *plan.Column)) {
	follow := func(column *plan.Column) {
		if side, _ := sideOf(j, column); side != nil && (side == j.Left || j.Index == nil) {
			suppliers(side, column, visit)
		}
	}
	follow(column)
	for _, key := range j.Keys {
		for _, equal := range equalColumns([]plan.Expr{keyCondition(key)}, column) {
			follow(equal)
		}
	}
}
