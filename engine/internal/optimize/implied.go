package optimize

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/plan"
)

// impliedWithin returns what the ORs among some conjuncts imply about the given columns alone:
// (a = 1 AND b = 2) OR (a = 3 AND b = 4) implies a IN (1, 3).
func impliedWithin(columns []*plan.Column, conjuncts []plan.Expr) (implied []plan.Expr) {
	for _, conjunct := range conjuncts {
		if is[*plan.Or](conjunct) {
			implied = conjoin(implied, weaken(conjunct, columns))
		}
	}
	return implied
}

// weaken returns a predicate of the columns that is true whenever e is.
func weaken(e plan.Expr, columns []*plan.Column) plan.Expr {
	each := func(term plan.Expr) plan.Expr { return weaken(term, columns) }
	switch e := e.(type) {
	case *plan.And:
		return simplifyAnd(mapped(e.Terms, each))
	case *plan.Or:
		return simplifyOr(mapped(e.Terms, each))
	}
	if plan.UsesOnly(e, columns) && !mayFail(e) && !plan.IsVolatile(e) {
		return e
	}
	return boolean(true)
}

// carriedOver returns what a join's equalities imply about the target columns, given what is
// known of its other side and what is about to be tested there: a.x = b.x AND a.x < 5 implies b.x < 5.
func carriedOver(on []plan.Expr, side plan.Node, pending []plan.Expr, target []*plan.Column) (carried []plan.Expr) {
	const mostCarried, mostSteps = 16, 24 // Or each of many joins would search and copy from all the others.
	for _, conjunct := range on {
		for _, sides := range equatedSides(conjunct) {
			from, isColumn := sides[0].(*plan.Column)
			to, _ := sides[1].(*plan.Column)
			if isColumn && slices.Contains(target, to) && offers(side, from) {
				carried = conjoin(carried, boundsAs(to, from, pending)...)
				for n, steps := side, 0; n != nil && len(carried) < mostCarried && steps < mostSteps; steps++ {
					carried = conjoin(carried, boundsAs(to, from, ownPredicates(n))...)
					n, from = sourceOf(n, from)
				}
			}
		}
	}
	return carried[:min(len(carried), mostCarried)]
}

// boundsAs returns the conjuncts that bound a column by constants, restated for an equal one.
func boundsAs(equal, column *plan.Column, conjuncts []plan.Expr) (bounds []plan.Expr) {
	for _, conjunct := range conjuncts {
		if !is[*plan.Compare](conjunct) && !is[*plan.In](conjunct) {
			continue
		}
		if subject, _, ok := plan.DomainOf(conjunct); ok && subject == column {
			bounds = append(bounds, plan.Substitution{column: equal}.In(conjunct))
		}
	}
	return bounds
}
