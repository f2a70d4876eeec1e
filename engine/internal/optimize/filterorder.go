package optimize

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/plan"
)

// orderFilters puts first the conjuncts that drop most rows for least work, counting the columns
// that each makes a scan decode. One that may fail stays behind all that were written before it,
// as x / y > 1 does behind y <> 0.
func orderFilters(o *optimizer) {
	o.eachNode(func(n plan.Node) {
		switch n := n.(type) {
		case *plan.Scan:
			n.Filter = o.ordered(n.Filter, decodeCost)
		case *plan.Filter:
			n.Conjuncts = o.ordered(n.Conjuncts, 0)
		}
	})
}

func (o *optimizer) ordered(conjuncts []plan.Expr, byteCost float64) []plan.Expr {
	const mostToOrder = 64
	if len(conjuncts) < 2 || len(conjuncts) > mostToOrder {
		return conjuncts
	}
	type term struct {
		expr          plan.Expr
		columns       []*plan.Column
		dropped, cost float64
		stays         bool
	}
	terms := mapped(conjuncts, func(e plan.Expr) term {
		columns := plan.AddColumns(nil, e)
		// Once its columns are decoded, their other tests come nearly free.
		together, _ := partition(conjuncts, within(columns))
		return term{e, columns, 1 - o.share(together), exprCost(e), mayFail(e) || plan.IsVolatile(e)}
	})
	var ordered []plan.Expr
	var decoded []*plan.Column
	for len(terms) > 0 {
		best, most := 0, 0.0
		for i, t := range terms {
			_, fresh := partition(t.columns, func(c *plan.Column) bool { return slices.Contains(decoded, c) })
			if gain := t.dropped / (t.cost + byteCost*o.width(fresh)); gain > most && (i == 0 || !t.stays) {
				best, most = i, gain
			}
		}
		ordered, decoded = append(ordered, terms[best].expr), append(decoded, terms[best].columns...)
		terms = slices.Delete(terms, best, best+1)
	}
	return ordered
}
