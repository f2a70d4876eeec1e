package agg

import (
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// MeasureKind is one of the few things that are accumulated over rows.
type MeasureKind uint8

// The kinds. All skip NULLs.
const (
	Count    MeasureKind = iota // Of rows, if there is no argument.
	Presence                    // Any count that is 0 just when there is no value.
	Sum
	SumOfProducts // Of two floats, without rounding each product.
	Min
	Max
)

// Measure is something to accumulate.
type Measure struct {
	Kind       MeasureKind
	Arg, Other plan.Expr
}

// Measured is a measure's value for some groups or frames.
type Measured struct {
	Values vector.Vector
	Low    []float64 // Of a float sum: what rounding left out of each value.
}

// Formula is an aggregate function in terms of measures. Grouping and windows accumulate
// those in their own ways, and share the rest.
type Formula struct {
	Measures []Measure
	// Finish may change the measured values, and returns one of them or out.
	Finish func(measured []Measured, out *vector.Vector) (*vector.Vector, error)
}

// FormulaOf returns a function's formula. It has none if the function needs its rows in order.
func FormulaOf(call plan.AggregateCall) (formula Formula, ok bool) {
	var arg plan.Expr
	if len(call.Args) > 0 {
		arg = call.Args[0]
	}
	switch call.Name {
	case "COUNT", "APPROX_COUNT_DISTINCT":
		return Formula{[]Measure{{Kind: Count, Arg: arg}}, asMeasured}, true
	case "MIN", "ANY_VALUE":
		return Formula{[]Measure{{Kind: Min, Arg: arg}}, asMeasured}, true
	case "MAX":
		return Formula{[]Measure{{Kind: Max, Arg: arg}}, asMeasured}, true
	case "SUM":
		return Formula{[]Measure{{Kind: Sum, Arg: arg}, {Kind: Presence, Arg: arg}}, total}, true
	case "AVG":
		return Formula{[]Measure{{Kind: Sum, Arg: arg}, {Kind: Count, Arg: arg}}, mean(arg.Type())}, true
	case plan.HighSum:
		return Formula{[]Measure{sumOf(call.Args...)}, asMeasured}, true
	case plan.LowSum:
		return Formula{[]Measure{sumOf(call.Args...)}, lowOfSum}, true
	}
	return spreadFormula(call)
}

// IsDistinct reports whether a call sees each value of its argument once.
func IsDistinct(call plan.AggregateCall) bool {
	return call.Name == "APPROX_COUNT_DISTINCT" || call.Distinct && call.Name != "MIN" && call.Name != "MAX"
}

func asMeasured(measured []Measured, _ *vector.Vector) (*vector.Vector, error) {
	return &measured[0].Values, nil
}

func total(measured []Measured, _ *vector.Vector) (*vector.Vector, error) {
	sums := &measured[0].Values
	for i := range sums.Floats {
		sums.Floats[i] = measured[0].float(i).Round()
	}
	for i, count := range measured[1].Values.Ints {
		if count == 0 {
			sums.NullFlags()[i] = true
		}
	}
	return sums, nil
}

func (m *Measured) float(i int) Double { return Double{m.Values.Floats[i], m.Low[i]} }

func mean(of types.Type) func([]Measured, *vector.Vector) (*vector.Vector, error) {
	return func(measured []Measured, out *vector.Vector) (*vector.Vector, error) {
		sums, _ := total(measured, nil)
		counts := &measured[1].Values
		if sums.Form != vector.Floats {
			divide := plan.Apply("/", &plan.Column{Typ: of}, &plan.Column{Typ: types.Of(types.Number)}).Fn.NewKernel()
			return out, divide([]*vector.Vector{sums, counts}, counts.Len(), out)
		}
		for i, count := range counts.Ints {
			sums.Floats[i] /= float64(count)
		}
		return sums, nil
	}
}
