package optimize

import "github.com/lakebook/lakebook/engine/internal/plan"

// dropSorts removes an ORDER BY whose order cannot be seen: one that feeds a total, or a
// subquery that is only searched.
func dropSorts(o *optimizer) {
	o.eachNode(func(n plan.Node) {
		switch n := n.(type) {
		case *plan.Aggregate:
			if len(n.Keys) == 0 && all(n.Calls, isBasic) {
				unsort(&n.Input)
			}
		case *plan.Join:
			if testsLeftRows(n.Kind) {
				unsort(&n.Right)
			}
		}
	})
}

func unsort(place *plan.Node) {
	switch n := (*place).(type) {
	case *plan.Sort:
		*place = n.Input
		unsort(place)
	case *plan.Filter, *plan.Project, *plan.UnionAll, *plan.Join:
		for _, input := range plan.Inputs(n) {
			unsort(input)
		}
	}
}
