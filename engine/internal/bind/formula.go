package bind

import (
	"strings"

	"github.com/lakebook/lakebook/engine/internal/function"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/syntax"
)

// formula binds a call of an aggregate that is declared in terms of others.
func (c *clause) formula(formula string, call *syntax.Call) (plan.Expr, error) {
	e, err := syntax.ParseExpr(formula)
	if err != nil {
		return nil, err
	}
	return c.expr(instantiate(e, call))
}

// takesOrder reports whether an aggregate takes WITHIN GROUP.
func takesOrder(d *function.Declaration) bool {
	return isOrdered(d.Name) || strings.Contains(d.Formula, "LISTAGG") || strings.Contains(d.Formula, "PERCENTILE")
}

// instantiate puts call's arguments in a formula, and gives its clauses to the formula's aggregates.
func instantiate(formula syntax.Expr, call *syntax.Call) syntax.Expr {
	switch e := formula.(type) {
	case *syntax.Bind:
		return call.Args[e.Name[0]-'1'].Value
	case *syntax.Literal:
		e.Place = call.Place
	case *syntax.Binary:
		e.Place, e.Left, e.Right = call.Place, instantiate(e.Left, call), instantiate(e.Right, call)
	case *syntax.Call:
		e.Place = call.Place
		for i, arg := range e.Args {
			e.Args[i].Value = instantiate(arg.Value, call)
		}
		d := function.Lookup(dotted(e.Name))
		if d.Class == function.AggregateClass {
			e.Keep, e.Filter, e.Over = call.Keep, call.Filter, call.Over
		}
		if takesOrder(d) {
			e.WithinGroup = call.WithinGroup
		}
		if e.JSON != nil && call.JSON != nil {
			e.JSON.OnNull = call.JSON.OnNull
		}
	}
	return formula
}
