package optimize

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/types"
)

// interleaveExpansions spares an Expand from storing its input, where it feeds an Aggregate with
// a key that tells the tuples apart. Each group then meets its rows in the same order as before,
// and so does each tuple its groups; a stable sort by tuple restores the rest.
func interleaveExpansions(o *optimizer) {
	o.replaceNodes(func(n plan.Node) plan.Node {
		aggregate, ok := n.(*plan.Aggregate)
		if !ok {
			return n
		}
		expand := expandUnder(aggregate)
		if expand == nil || is[*plan.Aggregate](expand.Input) { // Groups are few, and cheaper to store than to sort.
			return n
		}
		number := tupleNumber(aggregate, expand)
		if number == nil {
			return n
		}
		expand.Interleaved = true
		sort := &plan.Sort{Input: n, Keys: []plan.SortKey{{Expr: number}}}
		sort.EstimatedRows, sort.EstimatedBytes, sort.Cost = aggregate.EstimatedRows, aggregate.EstimatedBytes, aggregate.Cost
		return sort
	})
}

// expandUnder returns the Expand whose rows reach n one by one, or nil.
func expandUnder(n plan.Node) *plan.Expand {
	switch input := (*plan.Inputs(n)[0]).(type) {
	case *plan.Expand:
		if !anyExpr(n, plan.IsVolatile) && !anyExpr(input, plan.IsVolatile) {
			return input
		}
	case *plan.Filter, *plan.Project:
		if !anyExpr(n, plan.IsVolatile) {
			return expandUnder(input)
		}
	}
	return nil
}

// tupleNumber returns an expression of a key that ascends with the tuples, or nil if no key tells them apart.
func tupleNumber(aggregate *plan.Aggregate, expand *plan.Expand) plan.Expr {
	for _, key := range slices.Backward(aggregate.Keys) {
		if number := numberOfLabel(expand, key); number != nil {
			return number
		}
	}
	return nil
}

func numberOfLabel(expand *plan.Expand, key plan.Assignment) plan.Expr {
	column, _ := key.Expr.(*plan.Column)
	at := slices.Index(expand.Columns, column)
	if at < 0 {
		return nil
	}
	number, ascending := &plan.Case{Else: integer(-1), Typ: types.Of(types.Number)}, true
	var labels []types.Value
	for i, tuple := range expand.Tuples {
		label, ok := tuple[at].(*plan.Const)
		if !ok || isNull(label) {
			return nil
		}
		place, repeated := slices.BinarySearchFunc(labels, label.Value, types.Compare)
		if repeated {
			return nil
		}
		labels, ascending = slices.Insert(labels, place, label.Value), ascending && place == i
		number.Whens = append(number.Whens, plan.When{Condition: compare(key.Column, plan.Equal, label), Result: integer(int64(i))})
	}
	if ascending {
		return key.Column
	}
	return number
}
