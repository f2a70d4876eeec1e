package optimize

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/function"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/types"
)

// joinWholePartitions computes aggregates over whole partitions by grouping a second reading of
// the table and joining the groups back, which stores and sorts no rows. Each row matches just
// its own group, since NULL keys match too. It is done only where reading twice is cheap, and
// must give the same rows.
func joinWholePartitions(o *optimizer) {
	o.replaceNodes(func(n plan.Node) plan.Node {
		w, ok := n.(*plan.Window)
		if !ok || slices.ContainsFunc(w.Calls, func(call plan.WindowCall) bool { return !aggregatesWholePartition(w, call) }) ||
			anyExpr(w, plan.IsVolatile) || anyNode(w.Input, isUnfitToRepeat) {
			return n
		}
		columns := w.Input.Output()
		again := clone(plan.Branch{Plan: w.Input, Columns: columns})
		groups := &plan.Aggregate{Input: again.Plan}
		j := &plan.Join{Left: w.Input, Right: groups}
		for _, e := range w.Partition {
			groups.Keys = append(groups.Keys, plan.Assignment{Column: &plan.Column{Name: "PARTITION", Typ: e.Type()}, Expr: e})
			j.On = append(j.On, compare(e, plan.Same, groups.Keys[len(groups.Keys)-1].Column))
		}
		result := &plan.Project{Input: j, Assignments: passOn(nil, w.Output()...)}
		for _, call := range w.Calls {
			call.Args, call.OrderBy = slices.Clone(call.Args), slices.Clone(call.OrderBy)
			if call.Name == "RATIO_TO_REPORT" {
				ratio := &result.Assignments[slices.Index(w.Output(), call.Column)]
				call.Name, call.Column = "SUM", twin(call.Column)
				ratio.Expr = shareOf(call.Args[0], call.Column)
			}
			groups.Calls = append(groups.Calls, call.AggregateCall)
		}
		plan.Substituting(columns, again.Columns).InNode(groups)
		return result
	})
}

// shareOf is NULL where the total is 0.
func shareOf(value, total plan.Expr) plan.Expr {
	t := total.Type()
	isZero := compare(total, plan.Equal, &plan.Const{Value: types.Value{Kind: t.Kind}, Typ: t})
	return plan.Apply("/", value, &plan.Case{Whens: []plan.When{{Condition: isZero, Result: &plan.Const{Typ: t}}}, Else: total, Typ: t})
}

func aggregatesWholePartition(w *plan.Window, call plan.WindowCall) bool {
	return call.Name == "RATIO_TO_REPORT" || w.SeesWholePartition(call.Frame) && function.Lookup(call.Name).Class == function.AggregateClass
}

func isUnfitToRepeat(n plan.Node) bool {
	scan, isScan := n.(*plan.Scan)
	return anyExpr(n, plan.IsVolatile) || !is[*plan.Project](n) && !is[*plan.Filter](n) && (!isScan || scan.Sample != nil)
}
