package types

import (
	"math"
	"math/bits"
)

// Sqrt returns the square root of d, which is not negative, rounded to 20 digits or more.
func (d Decimal) Sqrt(digits int) Decimal {
	if d.isZero() {
		return d
	}
	square := d.magnitude()
	zeros := 2*digits - square.digits()
	zeros -= (zeros - int(d.exponent)) & 1
	square.appendZeros(zeros)

	// A float has 52 bits of the root, and each step of Newton's method adds as many.
	estimate := math.Sqrt(square.float())
	slope := 0.5 / estimate
	hi, lo := wordsOfFloat(estimate)
	var doubt float64 // How far the last step was from a whole one.
	for range 2 {
		var rest uint256
		rest.setProduct(hi, lo, hi, lo)
		rest.subtract(&square)
		sign := ^uint64(int64(rest[3]) >> 63) // Of the step.
		rest.negateBy(^sign)
		step := rest.float() * slope
		stepHi, stepLo := wordsOfFloat(step + 0.5)
		lo, stepLo = bits.Add64(lo, stepLo^sign, sign&1)
		hi, doubt = hi+(stepHi^sign)+stepLo, math.Abs(step-math.RoundToEven(step))
	}
	if doubt > 0.49 {
		hi, lo = nearestRoot(hi, lo, &square)
	}
	root := DecimalFromParts(hi, lo, (int(d.exponent)-zeros)/2, false)
	if doubt < 1e-6 { // Likely exact, and so ending in zeros.
		return root.Normalize()
	}
	return root
}

// nearestRoot corrects a root that is within one of the nearest: the r for which r(r-1) < square <= r(r+1).
func nearestRoot(hi, lo uint64, square *uint256) (uint64, uint64) {
	root, one := uint256{lo, hi}, uint256{1}
	for root.subtract(&one); ; root.add(&one) {
		var limit uint256
		limit.setProduct(root[1], root[0], root[1], root[0])
		if limit.add(&root); square.compare(&limit) <= 0 {
			return root[1], root[0]
		}
	}
}

// float returns u to within two units in the last place.
func (u *uint256) float() float64 {
	word := func(w uint64) float64 { return float64(int64(w>>32))*0x1p32 + float64(int64(uint32(w))) } // With no branch on the top bit.
	return ((word(u[3])*0x1p64+word(u[2]))*0x1p64+word(u[1]))*0x1p64 + word(u[0])
}

// wordsOfFloat returns the whole part of a float from 0 up to 2^127.
func wordsOfFloat(f float64) (hi, lo uint64) {
	const fractionBits, bias = 52, 1023
	raw := math.Float64bits(f)
	mantissa, shift := raw&(1<<fractionBits-1)|1<<fractionBits, uint(int(raw>>fractionBits)-bias-fractionBits)
	return mantissa<<(shift-64) | mantissa>>(64-shift), mantissa<<shift | mantissa>>-shift // A shift past 63 gives 0.
}
