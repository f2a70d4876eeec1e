package agg

import (
	"math"

	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// spread is a variance, a covariance, or what derives from them. It is computed from sums
// that are exact, or have twice a float's digits, so a large mean does not cancel it away.
type spread struct {
	sample     bool // Divide by n - 1.
	zeroForOne bool // A sample of one gives 0, not NULL.
	root       bool
	correlate  bool
}

// The places of a spread's measures.
const (
	pairs = iota
	sumX
	sumY
	sumXY
	sumXX
	sumYY
)

func spreadFormula(call plan.AggregateCall) (Formula, bool) {
	s, ok := map[string]spread{
		"VARIANCE": {sample: true, zeroForOne: true}, "VAR_SAMP": {sample: true}, "VAR_POP": {},
		"STDDEV": {sample: true, zeroForOne: true, root: true}, "STDDEV_SAMP": {sample: true, root: true},
		"STDDEV_POP": {root: true}, "COVAR_SAMP": {sample: true}, "COVAR_POP": {}, "CORR": {correlate: true},
	}[call.Name]
	if !ok {
		return Formula{}, false
	}
	x, y := call.Args[0], call.Args[0]
	if len(call.Args) == 2 {
		x, y = nullWith(x, call.Args[1]), nullWith(call.Args[1], x)
	}
	measures := []Measure{{Kind: Count, Arg: x}, {Kind: Sum, Arg: x}, {Kind: Sum, Arg: y}, productsOf(x, y)}
	if s.correlate {
		measures = append(measures, productsOf(x, x), productsOf(y, y))
	}
	return Formula{measures, func(measured []Measured, out *vector.Vector) (*vector.Vector, error) {
		out.Reset(vector.FormOf(x.Type().Kind))
		for i, n := range measured[pairs].Values.Ints {
			switch {
			case n == 0 || n == 1 && s.sample && !s.zeroForOne:
				out.AppendNull()
			case out.Form == vector.Floats:
				s.appendFloat(out, measured, i, n)
			default:
				s.appendExact(out, measured, i, n)
			}
		}
		return out, nil
	}}, true
}

// nullWith returns e where other is not NULL.
func nullWith(e, other plan.Expr) plan.Expr {
	present := &plan.Not{Arg: &plan.IsNull{Arg: other}}
	return &plan.Case{Whens: []plan.When{{Condition: present, Result: e}}, Else: &plan.Const{Typ: e.Type()}, Typ: e.Type()}
}

func productsOf(x, y plan.Expr) Measure {
	if x.Type().Kind.IsFloat() {
		return Measure{SumOfProducts, x, y}
	}
	return Measure{Kind: Sum, Arg: &plan.Call{Fn: Operator("*", x.Type(), y.Type()), Args: []plan.Expr{x, y}}}
}

// degrees returns what, times n, the centred sum is divided by.
func (s spread) degrees(n int64) int64 {
	if s.sample {
		return max(n-1, 1)
	}
	return n
}

func (s spread) appendFloat(out *vector.Vector, m []Measured, i int, n int64) {
	centred := func(products, a, b int) float64 {
		whole := m[products].float(i).times(Double{High: float64(n)})
		const noise = 1e-30 // What is left of equal values after rounding.
		if c := whole.Minus(m[a].float(i).times(m[b].float(i))).Round(); math.IsNaN(c) || math.Abs(c) > noise*math.Abs(whole.High) {
			return c
		}
		return 0
	}
	divisor := float64(n) * float64(s.degrees(n))
	if s.correlate {
		divisor = math.Sqrt(centred(sumXX, sumX, sumX) * centred(sumYY, sumY, sumY))
	}
	switch result := centred(sumXY, sumX, sumY) / divisor; {
	case divisor == 0:
		out.AppendNull()
	case s.root:
		out.AppendFloat(math.Sqrt(max(result, 0)))
	default:
		out.AppendFloat(result)
	}
}

func (s spread) appendExact(out *vector.Vector, m []Measured, i int, n int64) {
	count := types.NewDecimal(n, 0)
	centred := func(products, a, b int) types.Decimal {
		return count.Mul(m[products].Values.Decimal(i)).Sub(m[a].Values.Decimal(i).Mul(m[b].Values.Decimal(i)))
	}
	divisor := count.Mul(types.NewDecimal(s.degrees(n), 0))
	if s.correlate {
		divisor = squareRoot(centred(sumXX, sumX, sumX).Mul(centred(sumYY, sumY, sumY)))
	}
	if divisor.Sign() == 0 {
		out.AppendNull()
		return
	}
	result := centred(sumXY, sumX, sumY).Quo(divisor)
	if s.root {
		result = squareRoot(result)
	}
	out.AppendDecimal(result)
}

// squareRoot refines the float root twice by Newton's method: 16 digits, 32, then all.
func squareRoot(d types.Decimal) types.Decimal {
	root, err := types.DecimalFromFloat(math.Sqrt(d.Float64()))
	if err != nil || root.Sign() == 0 {
		return types.Decimal{}
	}
	half := types.NewDecimal(5, 1)
	for range 2 {
		root = root.Add(d.Quo(root).Sub(root).Mul(half))
	}
	return root
}
