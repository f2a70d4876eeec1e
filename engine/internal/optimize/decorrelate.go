package optimize

import "github.com/lakebook/lakebook/engine/internal/plan"

// decorrelate turns each dependent join into an ordinary one, innermost first, so that a
// subquery runs once and not once a row. The usual shapes have direct forms, which are here.
// Everything else goes through a domain, which is also all that runs with NoRewrites.
func decorrelate(o *optimizer) {
	o.replaceNodes(func(n plan.Node) plan.Node {
		j, ok := n.(*plan.Join)
		if !ok || !j.Dependent {
			return n
		}
		j.Dependent = false
		if !isCorrelated(j.Right, j.Left.Output()) {
			return j
		}
		o.decorrelated = true
		if !o.settings.NoRewrites {
			if direct := o.joinDirectly(j); direct != nil {
				return direct
			}
		}
		d := o.newDomain(j)
		d.connect(d.bind(j.Right))
		return j
	})
	if o.decorrelated {
		o.findPlans()
	}
}

func isCorrelated(n plan.Node, outer []*plan.Column) bool {
	return anyNode(n, func(n plan.Node) bool { return anyExpr(n, using(outer)) })
}

func (o *optimizer) joinDirectly(j *plan.Join) plan.Node {
	if hasExactlyOneRow(j.Right) && (j.Kind == plan.Inner || !testsLeftRows(j.Kind) && len(j.On) == 0) {
		on := j.On
		j.Kind, j.On = plan.Inner, nil
		return withFilter(o.joinOneRow(j), on)
	}
	if testsLeftRows(j.Kind) {
		unwrapTested(j)
	}
	outer := j.Left.Output()
	if canHoist(j.Right, outer) && (!isCorrelated(j.Right, outer) || isSafeForAllRows(j.Right)) {
		j.On = conjoin(hoist(&j.Right, outer), j.On...)
		return j
	}
	return nil
}

// isSafeForAllRows reports whether a subquery can be run for rows that the outer query does not
// ask about, without raising an error that the statement as written would not.
func isSafeForAllRows(root plan.Node) bool {
	return !anyNode(root, func(n plan.Node) bool {
		if j, ok := n.(*plan.Join); ok {
			return j.Kind == plan.Single
		}
		return !is[*plan.Scan](n) && !is[*plan.Filter](n) && anyExpr(n, mayFail)
	})
}

// joinOneRow joins a subquery that has exactly one row for each outer one. Its select list is
// computed after the join. Its aggregate is grouped by the outer values and outer-joined, since
// a value with no rows has no group, yet COUNT must give 0 for it.
func (o *optimizer) joinOneRow(j *plan.Join) plan.Node {
	outer := j.Left.Output()
	if !isCorrelated(j.Right, outer) {
		return j
	}
	switch right := j.Right.(type) {
	case *plan.Project:
		j.Right = right.Input
		right.Input, right.Assignments = o.joinOneRow(j), passOn(right.Assignments, outer...)
		return right
	case *plan.Aggregate:
		d := o.newDomain(j)
		j.Kind = plan.LeftOuter
		d.connect(d.group(right))
		return withEmptyCounts(j, right)
	}
	row := j.Right.(*plan.Values)
	return &plan.Expand{Input: j.Left, Columns: row.Columns, Tuples: row.Tuples}
}

// withEmptyCounts puts 0 where an outer join has padded the counts of an aggregate.
func withEmptyCounts(j *plan.Join, aggregate *plan.Aggregate) plan.Node {
	var counts []plan.Assignment
	for i, call := range aggregate.Calls {
		if call.Name == "COUNT" || call.Name == "APPROX_COUNT_DISTINCT" {
			aggregate.Calls[i].Column = twin(call.Column)
			counts = append(counts, plan.Assignment{Column: call.Column, Expr: coalesce(aggregate.Calls[i].Column, integer(0))})
		}
	}
	return extended(j, counts...)
}

// unwrapTested takes off the top of a subquery what cannot matter to EXISTS, IN or ANY.
func unwrapTested(j *plan.Join) {
	for {
		var assignments []plan.Assignment
		switch n := j.Right.(type) {
		case *plan.Sort:
		case *plan.Project:
			assignments = n.Assignments
		case *plan.Aggregate:
			if assignments = n.Keys; len(n.Calls) > 0 || len(n.Keys) == 0 {
				return
			}
		case *plan.Limit:
			if n.Offset > 0 || n.Count == 0 || len(j.On) > 0 || j.Test != nil {
				return
			}
		default:
			return
		}
		definitions := inlining(assignments)
		if anyExpr(j, func(e plan.Expr) bool { _, ok := inline(definitions, e); return !ok }) {
			return
		}
		definitions.InNode(j)
		j.Right = *plan.Inputs(j.Right)[0]
	}
}

// canHoist reports whether outer columns are used only in conjuncts that could as well be
// tested above n.
func canHoist(n plan.Node, outer []*plan.Column) bool {
	switch n := n.(type) {
	case *plan.Filter:
		return canHoist(n.Input, outer)
	case *plan.Project, *plan.Sort:
		return !anyExpr(n, using(outer)) && canHoist(*plan.Inputs(n)[0], outer)
	case *plan.Join:
		if n.Kind == plan.Inner {
			return canHoist(n.Left, outer) && canHoist(n.Right, outer)
		}
		if n.Kind != plan.FullOuter {
			return !anyExpr(n, using(outer)) && !isCorrelated(n.Right, outer) && canHoist(n.Left, outer)
		}
	}
	return !isCorrelated(n, outer)
}

// hoist takes the conjuncts that use outer columns out of a plan that canHoist accepts.
func hoist(place *plan.Node, outer []*plan.Column) (hoisted []plan.Expr) {
	for _, input := range plan.Inputs(*place) {
		hoisted = append(hoisted, hoist(input, outer)...)
	}
	var own []plan.Expr
	switch n := (*place).(type) {
	case *plan.Filter:
		own, n.Conjuncts = partition(n.Conjuncts, using(outer))
		*place = withFilter(n.Input, n.Conjuncts)
	case *plan.Join:
		own, n.On = partition(n.On, using(outer))
	case *plan.Project:
		needed, _ := partition(n.Input.Output(), func(c *plan.Column) bool { return plan.Uses(allOf(hoisted), c) })
		n.Assignments = passOn(n.Assignments, needed...)
	}
	return append(hoisted, own...)
}
