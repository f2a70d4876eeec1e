package optimize

import "github.com/lakebook/lakebook/engine/internal/plan"

// deepestInlined cuts a long chain of WITH queries into pieces, since planning takes more than
// linear time in a plan's depth.
const deepestInlined = 64

// inlineShared puts a WITH query in the place of its readers, where predicates and pruning
// can reach it: if it has just one, or if scanning again is cheaper than keeping its rows.
// A query with a volatile function is never copied, since all readers must see the same rows.
func inlineShared(o *optimizer) {
	if len(o.plans) == 1 {
		return
	}
	readers := map[*plan.Shared]int{}
	count := func(n plan.Node) {
		if scan, ok := n.(*plan.SharedScan); ok {
			readers[scan.Shared]++
		}
	}
	o.eachNode(func(n plan.Node) {
		count(n)
		if recursion, ok := n.(*plan.Recursive); ok {
			walk(recursion.Step.Plan, count) // It reads again in each round.
		}
	})
	o.replaceNodes(func(n plan.Node) plan.Node {
		scan, ok := n.(*plan.SharedScan)
		if !ok || readers[scan.Shared] > 1 && !isCheapToRepeat(scan.Shared.Plan) || depthOf(scan.Shared.Plan) > deepestInlined {
			return n
		}
		body := clone(scan.Shared.Branch)
		view := &plan.Project{Input: body.Plan}
		for i, column := range scan.Columns {
			view.Assignments = append(view.Assignments, plan.Assignment{Column: column, Expr: body.Columns[i]})
		}
		return view
	})
	o.findPlans()
}

func depthOf(n plan.Node) (depth int) {
	for _, input := range plan.Inputs(n) {
		depth = max(depth, depthOf(*input))
	}
	return depth + 1
}

func isCheapToRepeat(root plan.Node) bool {
	const mostNodes = 32 // Keeps a chain of queries that each read the last one twice from doubling.
	nodes := 0
	return !anyNode(root, func(n plan.Node) bool {
		switch n.(type) {
		case *plan.Scan, *plan.Values, *plan.Filter, *plan.Project, *plan.UnionAll:
			nodes++
			return nodes > mostNodes || anyExpr(n, plan.IsVolatile)
		}
		return true
	})
}
