package optimize

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/plan"
)

// aggregateBelowJoins groups the streaming side of a join before it is joined, where that leaves
// far fewer rows. The partial groups are by every column that is still needed, so the rows of one
// would all have met the same right rows and gone to the same real groups.
func aggregateBelowJoins(o *optimizer) {
	if o.estimated {
		o.replaceNodes(o.aggregateEarly)
	}
}

func (o *optimizer) aggregateEarly(n plan.Node) plan.Node {
	aggregate, ok := n.(*plan.Aggregate)
	if !ok {
		return n
	}
	input, definitions := aggregate.Input, plan.Substitution{}
	if project, ok := input.(*plan.Project); ok && !anyExpr(project, plan.IsVolatile) {
		input, definitions = project.Input, inlining(project.Assignments)
	}
	j, ok := input.(*plan.Join)
	if !ok || j.Kind != plan.Inner && j.Kind != plan.LeftOuter && j.Kind != plan.RightOuter ||
		anyExpr(j, plan.IsVolatile) || anyExpr(aggregate, plan.IsVolatile) {
		return n
	}
	s := splitAtJoin(aggregate, definitions, j)
	if s == nil || !o.partialPays(s.partial, j) {
		return n
	}
	j.Left = o.aggregateEarly(s.partial)
	o.estimate(j)
	o.estimate(s.final)
	result := extended(s.final, s.results...)
	o.estimate(result)
	return result
}

// splitAtJoin splits an aggregate around a join, changing neither; or returns nil if it cannot.
func splitAtJoin(aggregate *plan.Aggregate, definitions plan.Substitution, j *plan.Join) *split {
	s := &split{partial: &plan.Aggregate{Input: j.Left}, final: &plan.Aggregate{Input: j}, padded: j.Kind == plan.RightOuter}
	left := j.Left.Output()
	// Below the join, an expression meets rows that have no match, and never meets padding.
	computable := func(e plan.Expr) bool {
		return plan.UsesOnly(e, left) && !mayFail(e) && (!s.padded || isNull(ifNull(e, left)))
	}
	s.keep(allOf(j.On))
	for _, key := range aggregate.Keys {
		if key.Expr = definitions.In(key.Expr); usesColumns(key.Expr) && computable(key.Expr) {
			key.Expr = s.key(key.Expr)
		} else {
			s.keep(key.Expr)
		}
		s.final.Keys = append(s.final.Keys, key)
	}
	for _, call := range aggregate.Calls {
		if call.Args = mapped(call.Args, definitions.In); !s.stage(call, computable) {
			return nil
		}
	}
	if len(s.partial.Keys) == 0 {
		return nil // It would give a row even if there were none.
	}
	return s
}

// partialPays estimates a partial aggregate, and reports whether it is worth its extra pass.
func (o *optimizer) partialPays(partial *plan.Aggregate, j *plan.Join) bool {
	o.estimate(partial)
	keys, rest := splitCondition(j)
	if slices.ContainsFunc(rest, using(j.Left.Output())) {
		return false // It would group by a measure, whose values estimates badly undercount.
	}
	rows, passed := j.Left.Stats().EstimatedRows, 1.0
	profiles := mapped(partial.Keys, func(key plan.Assignment) *profile {
		p := *o.profileOf(key.Expr)
		for i, pair := range o.pairs(keys) {
			if keys[i].Left == key.Expr { // The other side may know more of the key's values.
				p.Distinct = min(p.Distinct, keyDomain(pair.left, pair.right))
				if needsLeftMatch(j.Kind) && p.table != nil {
					passed *= pair.matchedShare(j.Right.Stats().EstimatedRows)
				}
			}
		}
		return &p
	})
	// A join filter thins the rows and the groups alike.
	groups := o.groups(profiles, rows)
	partial.EstimatedRows = groups
	return groups*passed*leastReduction < min(rows*passed, j.Stats().EstimatedRows)
}
