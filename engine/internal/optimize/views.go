package optimize

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/plan"
)

// mergeViews drops the renaming that views and select lists do, so that a value is one Column
// all the way up and joins on either side of a view meet. A Project stays only if it computes
// something, and then hides none of its input's columns.
func mergeViews(o *optimizer) {
	renamed := plan.Substitution{}
	o.replaceNodes(func(n plan.Node) plan.Node {
		renamed.InNode(n)
		for _, branch := range branchesOf(n) {
			branch.Columns = renamed.Columns(branch.Columns)
		}
		switch n := n.(type) {
		case *plan.Aggregate:
			for _, key := range n.Keys {
				delete(renamed, key.Column) // From here up, it is the key that holds the value.
			}
		case *plan.Project:
			var computed []plan.Assignment
			offered := n.Input.Output()
			for _, a := range n.Assignments {
				// An outer query's column is not the same as its copy, which a join may make NULL.
				if column, ok := a.Expr.(*plan.Column); !ok || column.Typ != a.Column.Typ || !slices.Contains(offered, column) {
					computed = append(computed, a)
				} else if column != a.Column {
					renamed[a.Column] = column
				}
			}
			return extended(n.Input, computed...)
		}
		return n
	})
	for _, branch := range o.plans {
		branch.Columns = renamed.Columns(branch.Columns)
	}
}
