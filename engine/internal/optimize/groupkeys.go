package optimize

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/plan"
)

// groupByKeys uses enforced keys to group less. If no two rows agree on the keys, each is a group
// and nothing need be hashed. And columns of a table whose primary key is among the keys follow
// from it, so any value of them will do.
func groupByKeys(o *optimizer) {
	o.replaceNodes(func(n plan.Node) plan.Node {
		aggregate, ok := n.(*plan.Aggregate)
		if !ok || len(aggregate.Keys) == 0 {
			return n
		}
		var columns []*plan.Column
		for _, key := range aggregate.Keys {
			if column, ok := key.Expr.(*plan.Column); ok {
				columns = append(columns, column)
			}
		}
		if row := groupsOfOne(aggregate); row != nil && isUnique(aggregate.Input, columns, true) {
			row.EstimatedRows, row.Cost = aggregate.EstimatedRows, aggregate.Cost
			return row
		}
		dropDependentKeys(aggregate, columns)
		return n
	})
}

// groupsOfOne returns what an aggregate computes if each group has one row, or nil.
func groupsOfOne(n *plan.Aggregate) *plan.Project {
	row := &plan.Project{Input: n.Input, Assignments: slices.Clone(n.Keys)}
	for _, call := range n.Calls {
		var value plan.Expr = integer(1)
		switch {
		case !isBasic(call):
			return nil
		case call.Name != "COUNT":
			value = call.Args[0]
		case len(call.Args) > 0:
			value = &plan.Case{Whens: []plan.When{{Condition: notNull(call.Args[0]), Result: value}}, Else: integer(0), Typ: value.Type()}
		}
		row.Assignments = append(row.Assignments, plan.Assignment{Column: call.Column, Expr: value})
	}
	return row
}

func dropDependentKeys(n *plan.Aggregate, columns []*plan.Column) {
	if len(n.Keys) < 2 {
		return
	}
	for _, scan := range joinedScans(n.Input) {
		primary := enforcedKey(scan, columns, true)
		if primary == nil {
			continue
		}
		var dependent []plan.Assignment
		dependent, n.Keys = partition(n.Keys, func(key plan.Assignment) bool {
			column, ok := key.Expr.(*plan.Column)
			return ok && offers(scan, column) && !slices.Contains(primary, column)
		})
		for _, key := range dependent {
			n.Calls = append(n.Calls, plan.AggregateCall{Column: key.Column, Name: "ANY_VALUE", Args: []plan.Expr{key.Expr}})
		}
	}
}

// joinedScans returns the scans whose rows reach n whole, or wholly replaced by NULLs.
func joinedScans(n plan.Node) (scans []*plan.Scan) {
	switch n := n.(type) {
	case *plan.Scan:
		return []*plan.Scan{n}
	case *plan.Join, *plan.Filter, *plan.Project:
		for _, input := range plan.Inputs(n) {
			scans = append(scans, joinedScans(*input)...)
		}
	}
	return scans
}
