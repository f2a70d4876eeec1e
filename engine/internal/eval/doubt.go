package eval

import (
	"math"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// tolerance is the error allowed in an estimate: some 200 units in its last place, or in that of 1.
const tolerance = 5e-14

// judge fills out from estimates. It lists in doubtful, which has room for all, the rows that they
// do not settle, and returns their number. An infinity or NaN settles nothing.
type judge func(estimates []*vector.Vector, out *vector.Vector, doubtful vector.Selection) int

// rounding returns the judge for ROUND or one of its kin, or nil for another function.
func rounding(name string, scale int) judge {
	// Between two steps, a magnitude goes to its whole part or, away from zero, to the next.
	var half float64
	var positiveAway, negativeAway int64
	switch name {
	case "ROUND":
		half = 0.5
	case "CEIL":
		positiveAway = 1
	case "FLOOR":
		negativeAway = 1
	case "TRUNC":
	default:
		return nil
	}
	return func(estimates []*vector.Vector, out *vector.Vector, doubtful vector.Selection) (n int) {
		results, factor := out.MakeInts(len(doubtful), scale), math.Pow10(scale)
		for i, f := range estimates[0].Floats[:len(results)] {
			size, sign := math.Abs(f)*factor+half, int64(math.Float64bits(f))>>63
			whole := int64(size)
			results[i], doubtful[n] = ((whole+positiveAway&^sign+negativeAway&sign)^sign)-sign, uint16(i)
			n += 1 - mem.Bit(math.Abs(size-float64(whole)-0.5) < 0.5-tolerance*(size+factor))
		}
		return n
	}
}

// comparing returns the judge that gives 1 where a comparison holds, and otherwise 0.
func comparing(op plan.CompareOp) judge {
	ifBelow := int64(mem.Bit(op == plan.Less || op == plan.LessOrEqual || op == plan.NotEqual))
	ifAbove := int64(mem.Bit(op == plan.Greater || op == plan.GreaterOrEqual || op == plan.NotEqual))
	return func(estimates []*vector.Vector, out *vector.Vector, doubtful vector.Selection) (n int) {
		results := out.MakeInts(len(doubtful), 0)
		right := estimates[1].Floats[:len(results)]
		for i, left := range estimates[0].Floats[:len(results)] {
			gap := left - right[i]
			below := int64(math.Float64bits(gap)) >> 63
			results[i], doubtful[n] = ifBelow&below|ifAbove&^below, uint16(i)
			n += 1 - mem.Bit(math.Abs(gap) > tolerance*(math.Abs(left)+math.Abs(right[i])+1))
		}
		return n
	}
}
