package decmath

import (
	"math"
	"math/bits"

	"github.com/lakebook/lakebook/engine/types"
)

// fixed is a binary number in two's complement: a whole word and 192 bits of fraction, which
// is 57 decimals. Its arithmetic needs no division, unlike that of a decimal.
type fixed struct{ whole, high, middle, low uint64 }

const wordDigits = 19

func powerOfTen(n int) uint64 { return uint64(math.Pow10(n)) } // Exact up to 22.

// fixedOf returns d / 10^shift, which must be below 10^18.
func fixedOf(d decimal, shift int) fixed {
	hi, lo, exponent, negative := d.Parts()
	words := [...]uint64{hi, lo, 0, 0, 0}
	for exponent -= shift; exponent < 0; exponent += wordDigits {
		divisor, rest := powerOfTen(min(-exponent, wordDigits)), uint64(0)
		for i, word := range words {
			words[i], rest = bits.Div64(rest, word, divisor)
		}
		if -exponent <= wordDigits {
			return fixed{words[1], words[2], words[3], words[4]}.negatedIf(negative)
		}
	}
	return fixed{whole: lo * powerOfTen(min(exponent, wordDigits))}.negatedIf(negative)
}

// decimal returns the first 38 digits of a * 10^shift. Those beyond are dropped, so that
// rounding the result rounds a only once.
func (a fixed) decimal(shift int) decimal {
	negative := a.isNegative()
	a = a.negatedIf(negative)
	size := a.float() * (1 - 1e-9) // Errs toward a digit too many.
	tens := int(math.Floor(float64(int(math.Float64bits(size)>>52)-1023) * (math.Ln2 / math.Ln10)))
	if size >= math.Pow10(tens+1) {
		tens++
	}
	scale := types.DecimalDigits - 1 - tens
	words := [...]uint64{a.low, a.middle, a.high, a.whole, 0}
	for left := scale; left > 0; left -= wordDigits {
		factor, carry := powerOfTen(min(left, wordDigits)), uint64(0)
		for i, word := range words {
			carry, words[i] = multiplyAdd(word, factor, carry, 0)
		}
	}
	return types.DecimalFromParts(words[4], words[3], shift-scale, negative)
}

func (a fixed) float() float64 {
	return float64(int64(a.whole)) + float64(a.high)*0x1p-64 + float64(a.middle)*0x1p-128
}

func (a fixed) isNegative() bool { return int64(a.whole) < 0 }

func (a fixed) negatedIf(negate bool) fixed {
	if negate {
		return fixed{}.sub(a)
	}
	return a
}

func (a fixed) abs() fixed { return a.negatedIf(a.isNegative()) }

func (a fixed) add(b fixed) fixed {
	low, carry := bits.Add64(a.low, b.low, 0)
	middle, carry := bits.Add64(a.middle, b.middle, carry)
	high, carry := bits.Add64(a.high, b.high, carry)
	return fixed{a.whole + b.whole + carry, high, middle, low}
}

func (a fixed) sub(b fixed) fixed {
	low, borrow := bits.Sub64(a.low, b.low, 0)
	middle, borrow := bits.Sub64(a.middle, b.middle, borrow)
	high, borrow := bits.Sub64(a.high, b.high, borrow)
	return fixed{a.whole - b.whole - borrow, high, middle, low}
}

// multiplyAdd returns a*b + c + d, which always fits two words.
func multiplyAdd(a, b, c, d uint64) (hi, lo uint64) {
	hi, lo = bits.Mul64(a, b)
	lo, carry := bits.Add64(lo, c, 0)
	hi, _ = bits.Add64(hi, 0, carry)
	lo, carry = bits.Add64(lo, d, 0)
	hi, _ = bits.Add64(hi, 0, carry)
	return hi, lo
}

// mul multiplies numbers that are not negative. It skips the products that lie below the last word.
func (a fixed) mul(b fixed) fixed {
	var guard, carry uint64
	var p fixed
	carry, guard = bits.Mul64(a.low, b.high)
	p.middle, p.low = multiplyAdd(a.low, b.whole, carry, 0)

	carry, guard = multiplyAdd(a.middle, b.middle, guard, 0)
	carry, p.low = multiplyAdd(a.middle, b.high, p.low, carry)
	p.high, p.middle = multiplyAdd(a.middle, b.whole, p.middle, carry)

	carry, _ = multiplyAdd(a.high, b.low, guard, 0)
	carry, p.low = multiplyAdd(a.high, b.middle, p.low, carry)
	carry, p.middle = multiplyAdd(a.high, b.high, p.middle, carry)
	p.whole, p.high = multiplyAdd(a.high, b.whole, p.high, carry)

	carry, p.low = multiplyAdd(a.whole, b.low, p.low, 0)
	carry, p.middle = multiplyAdd(a.whole, b.middle, p.middle, carry)
	carry, p.high = multiplyAdd(a.whole, b.high, p.high, carry)
	p.whole += a.whole*b.whole + carry
	return p
}

// times multiplies a number that is not negative by a whole one.
func (a fixed) times(n uint64) (p fixed) {
	var carry uint64
	carry, p.low = bits.Mul64(a.low, n)
	carry, p.middle = multiplyAdd(a.middle, n, carry, 0)
	carry, p.high = multiplyAdd(a.high, n, carry, 0)
	p.whole = a.whole*n + carry
	return p
}

// timesFraction multiplies a number that is not negative by n / 2^64, and rounds up.
func (a fixed) timesFraction(n uint64) (p fixed) {
	carry, _ := multiplyAdd(a.low, n, math.MaxUint64, 0)
	carry, p.low = multiplyAdd(a.middle, n, carry, 0)
	carry, p.middle = multiplyAdd(a.high, n, carry, 0)
	p.whole, p.high = multiplyAdd(a.whole, n, carry, 0)
	return p
}

// signedMul is mul for any signs.
func (a fixed) signedMul(b fixed) fixed {
	return a.abs().mul(b.abs()).negatedIf(a.isNegative() != b.isNegative())
}

// quo divides a number that is not negative.
func (a fixed) quo(divisor uint64) (q fixed) {
	var rest uint64
	q.whole, rest = a.whole/divisor, a.whole%divisor
	q.high, rest = bits.Div64(rest, a.high, divisor)
	q.middle, rest = bits.Div64(rest, a.middle, divisor)
	q.low, _ = bits.Div64(rest, a.low, divisor)
	return q
}
