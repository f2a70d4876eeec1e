package agg

import (
	"math"
	"slices"
	"strings"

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
	name, ofSums := strings.CutSuffix(call.Name, plan.OfSums)
	s, ok := map[string]spread{
		"VARIANCE": {sample: true, zeroForOne: true}, "VAR_SAMP": {sample: true}, "VAR_POP": {},
		"STDDEV": {sample: true, zeroForOne: true, root: true}, "STDDEV_SAMP": {sample: true, root: true},
		"STDDEV_POP": {root: true}, "COVAR_SAMP": {sample: true}, "COVAR_POP": {}, "CORR": {correlate: true},
	}[name]
	if !ok {
		return Formula{}, false
	}
	f := Formula{Finish: s.finish}
	if ofSums {
		for _, part := range call.Args {
			f.Measures = append(f.Measures, sumOf(part))
		}
		if call.Column.Typ.Kind.IsFloat() {
			f.Finish = s.finishHalves
		}
		return f, true
	}
	sums := plan.SpreadSums(call)
	f.Measures = []Measure{{Kind: Count, Arg: sums[0][0]}}
	for _, factors := range sums {
		f.Measures = append(f.Measures, sumOf(factors...))
	}
	return f, true
}

func sumOf(factors ...plan.Expr) Measure {
	if len(factors) == 2 {
		return Measure{SumOfProducts, factors[0], factors[1]}
	}
	return Measure{Kind: Sum, Arg: factors[0]}
}

func lowOfSum(measured []Measured, out *vector.Vector) (*vector.Vector, error) {
	copy(out.MakeFloats(len(measured[0].Low)), measured[0].Low)
	return out, nil
}

func (s spread) finish(measured []Measured, out *vector.Vector) (*vector.Vector, error) {
	floats := measured[sumX].Values.Form == vector.Floats
	if out.Reset(vector.Ints); floats {
		out.Reset(vector.Floats)
	}
	for i, n := range measured[pairs].Values.Ints {
		switch {
		case n == 0 || n == 1 && s.sample && !s.zeroForOne:
			out.AppendNull()
		case floats:
			s.appendFloat(out, measured, i, n)
		default:
			s.appendExact(out, measured, i, n)
		}
	}
	return out, nil
}

// finishHalves is finish for sums that each come as the total of their highs, and that of their lows.
func (s spread) finishHalves(halves []Measured, out *vector.Vector) (*vector.Vector, error) {
	measured := []Measured{halves[pairs]}
	for pair := range slices.Chunk(halves[sumX:], 2) {
		for i, low := range pair[1].Values.Floats {
			pair[0].Low[i] += low
		}
		measured = append(measured, pair[0])
	}
	return s.finish(measured, out)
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
		if c := whole.minus(m[a].float(i).times(m[b].float(i))).Round(); math.IsNaN(c) || math.Abs(c) > noise*math.Abs(whole.High) {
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

// squareRoot takes a negative number, which only rounding can have left, for zero.
func squareRoot(d types.Decimal) types.Decimal {
	if d.Sign() < 0 {
		return types.Decimal{}
	}
	return d.Sqrt(types.DecimalDigits)
}
