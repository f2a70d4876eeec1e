package optimize

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/plan"
)

// planGroupingSets spares grouping sets from repeating every row for each set. If one set has all
// the keys, as in ROLLUP and CUBE, the others can be made from its groups. If none has, those
// groups may be nearly as many as the rows, and each set is better off alone.
func planGroupingSets(o *optimizer) {
	o.replaceNodes(func(n plan.Node) plan.Node {
		aggregate, ok := n.(*plan.Aggregate)
		if !ok {
			return n
		}
		expand, ok := aggregate.Input.(*plan.Expand)
		if !ok || len(expand.Tuples) < 2 || anyExpr(expand, plan.IsVolatile) || anyExpr(aggregate, plan.IsVolatile) {
			return n
		}
		if input := o.repeatable(expand); input != nil && !hasFullTuple(expand) && tupleNumber(aggregate, expand) != nil {
			return aggregateEachTuple(aggregate, expand, input)
		}
		return aggregateBelowExpand(aggregate, expand)
	})
	o.findPlans()
}

// hasFullTuple reports whether one tuple has every expression that any has, constants aside.
func hasFullTuple(expand *plan.Expand) bool {
	varying, _ := partition(slices.Concat(expand.Tuples...), usesColumns)
	return slices.ContainsFunc(expand.Tuples, func(tuple []plan.Expr) bool {
		return all(varying, func(e plan.Expr) bool { return contains(tuple, e) })
	})
}

// aggregateBelowExpand groups rows once by all the keys of their grouping sets, so that it is
// those groups, and not the rows, that are repeated for each set. The argument of a DISTINCT is
// one more key; the combinations of two would be nearly as many as the rows.
func aggregateBelowExpand(aggregate *plan.Aggregate, expand *plan.Expand) plan.Node {
	s := split{partial: &plan.Aggregate{Input: expand.Input}, final: &plan.Aggregate{Input: expand, Keys: aggregate.Keys}}
	for _, key := range aggregate.Keys {
		s.keep(key.Expr)
	}
	keyed, _ := partition(plan.Exprs(expand), func(e *plan.Expr) bool { return usesColumns(*e) })
	columns := mapped(keyed, func(e *plan.Expr) *plan.Column { return s.key(*e) })
	keys, computable := len(s.partial.Keys), within(expand.Input.Output())
	staged := all(aggregate.Calls, func(call plan.AggregateCall) bool { return all(call.Args, computable) && s.stage(call, computable) })
	if !staged || keys == 0 || len(s.partial.Keys) > keys+1 { // With no keys it would give a row even if there were none.
		return aggregate
	}
	for i, e := range keyed {
		*e = columns[i]
	}
	expand.Input = s.partial
	return extended(s.final, s.results...)
}

// repeatable returns a source of copies of an Expand's input: it is read again if that is cheap,
// and otherwise stored. It returns nil for too many tuples, or inside a recursion.
func (o *optimizer) repeatable(expand *plan.Expand) func() plan.Branch {
	const mostScans, mostTuples = 8, 32
	input := plan.Branch{Plan: expand.Input, Columns: expand.Input.Output()}
	switch {
	case len(expand.Tuples) > mostTuples || anyNode(input.Plan, func(n plan.Node) bool { return is[*plan.WorkTable](n) }):
		return nil
	case len(expand.Tuples) <= mostScans && !o.settings.NoCache && !anyNode(input.Plan, isUnfitToRepeat):
		return func() plan.Branch { return clone(input) }
	}
	shared := &plan.Shared{Name: "GROUPING_SETS", Branch: input}
	return func() plan.Branch {
		columns := mapped(input.Columns, twin)
		return plan.Branch{Plan: &plan.SharedScan{Shared: shared, Columns: columns}, Columns: columns}
	}
}

// aggregateEachTuple gives the groups of one tuple after those of another, as the Expand would
// have, each from an aggregate by just the keys that vary in it.
func aggregateEachTuple(aggregate *plan.Aggregate, expand *plan.Expand, input func() plan.Branch) plan.Node {
	union, original := &plan.UnionAll{Columns: aggregate.Output()}, expand.Input.Output()
	for _, tuple := range expand.Tuples {
		rows := input()
		meanings := plan.Substituting(original, rows.Columns)
		for i, column := range expand.Columns {
			meanings[column] = meanings.In(tuple[i])
		}
		one := &plan.Aggregate{Input: rows.Plan}
		for _, key := range aggregate.Keys {
			one.Keys = append(one.Keys, plan.Assignment{Column: twin(key.Column), Expr: key.Expr})
		}
		for _, call := range aggregate.Calls {
			call.Column, call.Args, call.OrderBy = twin(call.Column), slices.Clone(call.Args), slices.Clone(call.OrderBy)
			one.Calls = append(one.Calls, call)
		}
		meanings.InNode(one)
		columns := one.Output()
		var fixed []plan.Assignment
		if one.Keys, fixed = partition(one.Keys, func(key plan.Assignment) bool { return usesColumns(key.Expr) }); len(one.Keys) == 0 {
			one.Keys, fixed = fixed[:1:1], fixed[1:] // With no keys it would give a row even if there were none.
		}
		union.Branches = append(union.Branches, plan.Branch{Plan: extended(one, fixed...), Columns: columns})
	}
	return union
}
