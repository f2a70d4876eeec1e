package function

import (
	"math"
	"math/bits"
)

// divisor divides by a number that is fixed for a batch, with a multiplication.
type divisor struct{ value, reciprocal uint64 }

func newDivisor(value uint64) divisor { return divisor{value, math.MaxUint64 / value} }

func (d divisor) divide(n uint64) uint64 {
	quotient, _ := bits.Mul64(n, d.reciprocal) // Right, or one short.
	_, short := bits.Sub64(n-quotient*d.value, d.value, 0)
	return quotient + 1 - short
}
