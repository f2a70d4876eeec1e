package types

import (
	"cmp"
	"math"
	"math/bits"
)

// The limits of a NUMBER.
const (
	DecimalDigits = 38   // Significant digits.
	maxMagnitude  = 126  // A NUMBER is below 1e126 ...
	minMagnitude  = -130 // ... and is zero below 1e-130.
)

// Decimal is an exact number of at most 38 significant digits. Results that need more are
// rounded half away from zero. The zero value is 0.
//
// One number has many representations (1.5 and 1.50): compare with Cmp, or with == after
// Normalize.
type Decimal struct {
	hi, lo   uint64 // The magnitude, below 10^38.
	exponent int32
	negative bool // Never set for zero.
}

// NewDecimal returns coefficient / 10^scale.
func NewDecimal(coefficient int64, scale int) Decimal {
	magnitude := uint64(coefficient)
	if coefficient < 0 {
		magnitude = -magnitude
	}
	return Decimal{lo: magnitude, exponent: int32(-scale), negative: coefficient < 0}
}

// NewDecimal128 is NewDecimal for a 128-bit coefficient in two's complement.
func NewDecimal128(hi int64, lo uint64, scale int) Decimal {
	high := uint64(hi)
	if hi < 0 {
		var borrow uint64
		lo, borrow = bits.Sub64(0, lo, 0)
		high, _ = bits.Sub64(0, high, borrow)
	}
	return DecimalFromParts(high, lo, -scale, hi < 0)
}

// DecimalFromParts is the inverse of Parts.
func DecimalFromParts(hi, lo uint64, exponent int, negative bool) Decimal {
	if hi|lo != 0 && hi < limitHi && minMagnitude <= exponent && exponent <= maxMagnitude {
		return Decimal{hi, lo, int32(exponent), negative}
	}
	return rounded(uint256{lo, hi}, exponent, negative)
}

// Parts returns the 128-bit magnitude, the power of ten that it is multiplied by, and the sign.
func (d Decimal) Parts() (hi, lo uint64, exponent int, negative bool) {
	return d.hi, d.lo, int(d.exponent), d.negative
}

// rounded fits an intermediate result into a Decimal.
func rounded(magnitude uint256, exponent int, negative bool) Decimal {
	if magnitude.isZero() {
		return Decimal{}
	}
	if !magnitude.hasAtMost38Digits() {
		excess := magnitude.digits() - DecimalDigits
		magnitude.dropDigitsRounding(excess)
		exponent += excess
		if !magnitude.hasAtMost38Digits() { // 99...9 was rounded up.
			magnitude.divide(10)
			exponent++
		}
	}
	if exponent < minMagnitude && exponent+magnitude.digits() <= minMagnitude {
		return Decimal{}
	}
	// The cap keeps a number that has overflowed from wrapping round.
	return Decimal{magnitude[1], magnitude[0], int32(min(exponent, math.MaxInt16)), negative}
}

func (d Decimal) magnitude() uint256 { return uint256{d.lo, d.hi} }

func (d Decimal) isZero() bool { return d.hi|d.lo == 0 }

// Magnitude returns the least n for which |d| < 10^n, and 0 for zero.
func (d Decimal) Magnitude() int {
	if d.isZero() {
		return 0
	}
	magnitude := d.magnitude()
	return magnitude.digits() + int(d.exponent)
}

// WholeDigits returns the number of digits before the point.
func (d Decimal) WholeDigits() int { return max(d.Magnitude(), 0) }

// Overflows reports whether d is too large for a NUMBER.
func (d Decimal) Overflows() bool {
	return d.exponent > maxMagnitude-DecimalDigits && d.Magnitude() > maxMagnitude
}

// Sign returns -1, 0 or 1.
func (d Decimal) Sign() int {
	switch {
	case d.negative:
		return -1
	case d.isZero():
		return 0
	}
	return 1
}

// Neg returns -d.
func (d Decimal) Neg() Decimal {
	d.negative = !d.negative && !d.isZero()
	return d
}

// Abs returns |d|.
func (d Decimal) Abs() Decimal {
	d.negative = false
	return d
}

// Cmp returns -1, 0 or 1 as d is less than, equal to or greater than e.
func (d Decimal) Cmp(e Decimal) int {
	sign := d.Sign()
	if other := e.Sign(); sign != other || sign == 0 {
		return cmp.Compare(sign, other)
	}
	if d.exponent < e.exponent {
		return -e.Cmp(d)
	}
	gap := int(d.exponent - e.exponent)
	if gap > DecimalDigits {
		return sign
	}
	lo, hi, above, top := multiplyWide(d.hi, d.lo, widePowersOfTen[gap][1], widePowersOfTen[gap][0])
	lo, borrow := bits.Sub64(lo, e.lo, 0)
	hi, borrow = bits.Sub64(hi, e.hi, borrow)
	_, less := bits.Sub64(above|top, 0, borrow)
	return sign * (int(nonZero(lo|hi|above|top)) - 2*int(less))
}

// Round rounds half away from zero to scale decimals. A negative scale rounds to tens, hundreds
// and so on.
func (d Decimal) Round(scale int) Decimal {
	excess := -int(d.exponent) - scale
	if excess <= 0 {
		return d
	}
	if excess <= wordDigits {
		hi, lo := dropDigitsRounding(0, d.hi, d.lo, excess)
		return DecimalFromParts(hi, lo, -scale, d.negative)
	}
	magnitude := d.magnitude()
	magnitude.dropDigitsRounding(min(excess, DecimalDigits+1))
	return rounded(magnitude, -scale, d.negative)
}

// Trunc drops the digits after scale decimals.
func (d Decimal) Trunc(scale int) Decimal {
	excess := -int(d.exponent) - scale
	if excess <= 0 {
		return d
	}
	magnitude := d.magnitude()
	magnitude.dropDigits(min(excess, DecimalDigits))
	return rounded(magnitude, -scale, d.negative)
}

// Normalize returns the one representation of d that has no trailing zeros.
func (d Decimal) Normalize() Decimal {
	if d.isZero() {
		return Decimal{}
	}
	for d.hi != 0 {
		// 2^64 ends in 6, so the last digit can be had without a wide division.
		if (d.hi%10*6+d.lo%10)%10 != 0 {
			return d
		}
		for _, zeros := range [...]int{19, 8, 3, 1} {
			if quotient := d.magnitude(); quotient.divide(powersOfTen[zeros]) == 0 {
				d.hi, d.lo, d.exponent = quotient[1], quotient[0], d.exponent+int32(zeros)
				break
			}
		}
	}
	for d.lo%10000 == 0 {
		d.lo /= 10000
		d.exponent += 4
	}
	for d.lo%10 == 0 {
		d.lo /= 10
		d.exponent++
	}
	return d
}

// Scale returns the fewest decimals that hold d exactly.
func (d Decimal) Scale() int {
	if d.exponent >= 0 {
		return 0
	}
	return max(0, -int(d.Normalize().exponent))
}

// Int64 returns d * 10^scale, if that is a whole number that fits.
func (d Decimal) Int64(scale int) (int64, bool) {
	if d.hi != 0 || int(d.exponent)+scale < 0 {
		d = d.Normalize()
	}
	if d.isZero() {
		return 0, true
	}
	zeros := int(d.exponent) + scale
	if d.hi != 0 || zeros < 0 || zeros >= len(powersOfTen) {
		return 0, false
	}
	carry, magnitude := bits.Mul64(d.lo, powersOfTen[zeros])
	switch {
	case carry == 0 && d.negative && magnitude <= 1<<63:
		return int64(-magnitude), true
	case carry == 0 && magnitude <= math.MaxInt64:
		return int64(magnitude), true
	}
	return 0, false
}

// Int128 is Int64 for a coefficient of up to 38 digits, in two's complement.
func (d Decimal) Int128(scale int) (hi int64, lo uint64, ok bool) {
	if int(d.exponent)+scale < 0 {
		d = d.Normalize()
	}
	zeros := int(d.exponent) + scale
	if d.isZero() || zeros < 0 || d.Magnitude()+scale > DecimalDigits {
		return 0, 0, d.isZero()
	}
	magnitude := d.magnitude()
	if magnitude.appendZeros(zeros); d.negative {
		magnitude.negateBy(math.MaxUint64)
	}
	return int64(magnitude[1]), magnitude[0], true
}
