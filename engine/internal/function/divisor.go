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

// floorDivide divides integers by a positive unit, rounding down.
func floorDivide(dst, src []int64, unit int64) {
	by := newDivisor(uint64(unit))
	for i, n := range src[:len(dst)] {
		sign := n >> 63
		dst[i] = int64(by.divide(uint64(n^sign))) ^ sign
	}
}
