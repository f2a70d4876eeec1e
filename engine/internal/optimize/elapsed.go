package optimize

import (
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/types"
)

// scaleElapsedTimes computes (a - b) * 24, and the like, from the whole seconds between two dates.
// A third of a day is rounded to 38 digits, so 24 times that would be just under 8.
func scaleElapsedTimes(o *optimizer) {
	day := integer(types.SecondsPerDay)
	scaled := map[plan.Expr]elapsed{}
	scale := func(e plan.Expr) plan.Expr {
		product, ok := e.(*plan.Call)
		if !ok || product.Fn.Name != "*" || product.Type().Kind != types.Number {
			return e
		}
		for i, operand := range product.Args {
			factor, fixed := product.Args[1-i].(*plan.Const)
			time, known := scaled[operand]
			if call, ok := operand.(*plan.Call); ok && call.IsDateDifference() {
				time, known = elapsed{plan.Apply("ROUND", plan.Apply("*", call, day)), types.NewDecimal(1, 0)}, true
			}
			if !known || !fixed || isNull(factor) {
				continue
			}
			time.factor = time.factor.Mul(factor.Value.Exact)
			e = plan.Apply("/", plan.Apply("*", time.seconds, plan.NewConst(types.NewExact(types.Number, time.factor))), day)
			scaled[e] = time
		}
		return e
	}
	o.eachNode(func(n plan.Node) {
		for _, e := range plan.Exprs(n) {
			*e = plan.Rewrite(*e, scale)
		}
	})
}

// elapsed is a number of days, as seconds, and what it is multiplied by.
type elapsed struct {
	seconds plan.Expr
	factor  types.Decimal
}
