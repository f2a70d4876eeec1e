package optimize

import (
	"math"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/types"
)

// A Limit or a RowNumber counts all its rows. In a decorrelated subquery it must count those of
// each outer value apart, which a Window can do once it is partitioned by them.

func limitAsWindow(n *plan.Limit) plan.Node {
	window := &plan.Window{Input: n.Input}
	window.Order = liftOrder(&window.Input)
	number := addWindowCall(window, "ROW_NUMBER")
	var conjuncts []plan.Expr
	if n.Offset > 0 {
		conjuncts = append(conjuncts, compare(number, plan.Greater, integer(n.Offset)))
	}
	if n.Count == 0 {
		conjuncts = append(conjuncts, boolean(false))
	} else if n.Count > 0 {
		if len(n.Ties) > 0 {
			number = addWindowCall(window, "RANK")
		}
		conjuncts = append(conjuncts, compare(number, plan.LessOrEqual, integer(lastRow(n))))
	}
	return sorted(withFilter(window, conjuncts), window.Order)
}

// rowNumberAsWindow needs conjuncts that use no column of the input: then the first number to
// fail them is never taken, and so fails for every later row.
func rowNumberAsWindow(n *plan.RowNumber) plan.Node {
	numbered := &plan.Window{Input: n.Input, Calls: []plan.WindowCall{{AggregateCall: plan.AggregateCall{Column: n.Column, Name: "ROW_NUMBER"}}}}
	numbered.Order = liftOrder(&numbered.Input)
	order := []plan.SortKey{{Expr: n.Column}}
	if len(n.Conjuncts) == 0 {
		return sorted(numbered, order)
	}
	passes := &plan.Case{Whens: []plan.When{{Condition: allOf(n.Conjuncts), Result: integer(1)}}, Else: integer(0), Typ: n.Column.Typ}
	running := &plan.Window{Input: numbered, Order: order}
	allPassed := addWindowCall(running, "MIN", passes)
	running.Calls[0].Frame.End.Kind = plan.CurrentRow
	return sorted(withFilter(running, []plan.Expr{compare(allPassed, plan.Equal, integer(1))}), order)
}

func addWindowCall(window *plan.Window, name string, args ...plan.Expr) *plan.Column {
	column := newColumn(name, types.Of(types.Number))
	window.Calls = append(window.Calls, plan.WindowCall{AggregateCall: plan.AggregateCall{Column: column, Name: name, Args: args}})
	return column
}

func sorted(n plan.Node, keys []plan.SortKey) plan.Node {
	if len(keys) == 0 {
		return n
	}
	return &plan.Sort{Input: n, Keys: slices.Clone(keys)}
}

// liftOrder removes the Sort that orders a plan's rows, if any, and returns its keys, whose
// columns the plan then offers.
func liftOrder(place *plan.Node) []plan.SortKey {
	switch n := (*place).(type) {
	case *plan.Sort:
		*place = n.Input
		return n.Keys
	case *plan.Limit:
		*place = limitAsWindow(n)
		return liftOrder(place)
	case *plan.Filter:
		return liftOrder(&n.Input)
	case *plan.Join:
		if keepsLeftRows(n.Kind) || testsLeftRows(n.Kind) {
			return liftOrder(&n.Left)
		}
	case *plan.Project:
		keys := liftOrder(&n.Input)
		for _, key := range keys {
			needed, _ := partition(n.Input.Output(), func(c *plan.Column) bool { return plan.Uses(key.Expr, c) })
			n.Assignments = passOn(n.Assignments, needed...)
		}
		return keys
	}
	return nil
}

// lastRow returns the number of the last row that a Limit with a Count passes.
func lastRow(n *plan.Limit) int64 { return n.Offset + min(n.Count, math.MaxInt64-n.Offset) }
