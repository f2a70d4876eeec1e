package optimize

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/plan"
)

// asSemiJoin recognises a join and a conjunct above it that together only ask whether each left
// row has a match. It returns the semi or anti join that does so, with the columns that the old
// join added now constants, and the other conjuncts; or nil.
func asSemiJoin(j *plan.Join, above []plan.Expr) (plan.Node, []plan.Expr) {
	for i, conjunct := range above {
		var constants []plan.Assignment
		switch j.Kind {
		case plan.Mark:
			constants = dropMark(j, conjunct)
		case plan.LeftOuter:
			constants = dropPadding(j, conjunct)
		}
		if constants != nil {
			return extended(j, constants...), slices.Concat(above[:i], above[i+1:])
		}
	}
	return nil, nil
}

func dropMark(j *plan.Join, conjunct plan.Expr) []plan.Assignment {
	mark := j.Mark
	switch negation, _ := conjunct.(*plan.Not); {
	case conjunct == plan.Expr(mark):
		j.Kind = plan.Semi
		if j.Test != nil {
			j.On = conjoin(j.On, j.Test)
		}
	case negation != nil && negation.Arg == plan.Expr(mark):
		if j.Test != nil {
			refutes := notFalse(j)
			if refutes == nil {
				return nil
			}
			j.On = conjoin(j.On, refutes)
		}
		j.Kind = plan.Anti
	default:
		return nil
	}
	j.Mark, j.Test = nil, nil
	return []plan.Assignment{{Column: mark, Expr: boolean(j.Kind == plan.Semi)}}
}

// notFalse returns the condition under which a right row makes NOT IN fail: that the test is
// true or unknown. It returns nil if that would leave the join nothing to hash.
func notFalse(j *plan.Join) plan.Expr {
	var certain, uncertain []plan.Expr
	for _, term := range plan.Conjuncts(j.Test) {
		if c, ok := term.(*plan.Compare); ok && neverNull(j.Left, c.Left) && neverNull(j.Right, c.Right) {
			certain = append(certain, term)
		} else {
			uncertain = append(uncertain, &plan.Or{Terms: []plan.Expr{term, &plan.IsNull{Arg: term}}})
		}
	}
	if len(certain)+len(j.On) == 0 || plan.IsVolatile(j.Test) {
		return nil
	}
	return allOf(append(certain, uncertain...))
}

// dropPadding recognises LEFT JOIN ... WHERE key IS NULL, where a matching row always has that key.
func dropPadding(j *plan.Join, conjunct plan.Expr) []plan.Assignment {
	test, ok := conjunct.(*plan.IsNull)
	if !ok {
		return nil
	}
	column, ok := test.Arg.(*plan.Column)
	if !ok || !offers(j.Right, column) || !rejectsNulls(j.On, column) && !neverNull(j.Right, column) {
		return nil
	}
	j.Kind = plan.Anti
	return asNulls(j.Right.Output())
}

func asNulls(columns []*plan.Column) []plan.Assignment {
	return mapped(columns, func(c *plan.Column) plan.Assignment { return plan.Assignment{Column: c, Expr: null(c.Typ)} })
}
