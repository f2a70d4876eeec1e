package simd

// Quotients is the first 38 digits, rounded, of some quotients' magnitudes. Each is
// (Upper * 10^19 + Lower) * 10^Exponent.
type Quotients struct {
	Upper, Lower [quotientRows]uint64
	Exponent     [quotientRows]int64
}

const quotientRows = 128

// DivideBlocks fills q for as many of the first rows as it can, perhaps none, and returns that
// number. It stops at an operand of 16 digits or more. A divisor of 0 counts as 1.
func DivideBlocks(q *Quotients, a, b []int64) (done int) {
	return divideBlocks(q, a[:min(len(a), quotientRows)], b[:len(a)])
}
