package types

import (
	"math/bits"

	"github.com/lakebook/lakebook/engine/internal/simd"
)

// Add returns d + e.
func (d Decimal) Add(e Decimal) Decimal {
	switch {
	case d.exponent == e.exponent && d.negative == e.negative && d.hi|e.hi < 1<<60:
		var carry uint64
		d.lo, carry = bits.Add64(d.lo, e.lo, 0)
		d.hi += e.hi + carry
		return d
	case d.isZero():
		return e
	case e.isZero():
		return d
	case d.exponent < e.exponent:
		d, e = e, d
	}
	gap := int(d.exponent - e.exponent)
	if gap > DecimalDigits {
		return d.addFarSmaller(e, gap)
	}
	lo, hi, above, top := multiplyWide(d.hi, d.lo, widePowersOfTen[gap][1], widePowersOfTen[gap][0])
	var opposed uint64
	if d.negative != e.negative {
		opposed = ^opposed
	}
	lo, carry := bits.Add64(lo, e.lo^opposed, opposed&1)
	hi, carry = bits.Add64(hi, e.hi^opposed, carry)
	above, carry = bits.Add64(above, opposed, carry)
	top += opposed + carry
	below := uint64(int64(top) >> 63)
	lo, carry = bits.Add64(lo^below, 0, below&1)
	hi, carry = bits.Add64(hi^below, 0, carry)
	above, carry = bits.Add64(above^below, 0, carry)
	return roundedWords(lo, hi, above, (top^below)+carry, int(e.exponent), d.negative != (below != 0))
}

// addFarSmaller cuts from e what lies far below the last digit kept. That matters only as a borrow.
func (d Decimal) addFarSmaller(e Decimal, gap int) Decimal {
	a, b := d.magnitude(), e.magnitude()
	zeros := min(gap, 2*DecimalDigits-a.digits())
	if inexact := b.dropDigits(min(gap-zeros, DecimalDigits)); inexact && d.negative != e.negative {
		b.add(&uint256{1})
	}
	a.appendZeros(zeros)
	if d.negative == e.negative {
		a.add(&b)
	} else {
		a.subtract(&b)
	}
	return rounded(a, int(d.exponent)-zeros, d.negative)
}

// Sub returns d - e.
func (d Decimal) Sub(e Decimal) Decimal { return d.Add(e.Neg()) }

// Mul returns d * e.
func (d Decimal) Mul(e Decimal) Decimal {
	lo, hi, above, top := multiplyWide(d.hi, d.lo, e.hi, e.lo)
	return roundedWords(lo, hi, above, top, int(d.exponent+e.exponent), d.negative != e.negative)
}

// roundedWords is rounded, with the usual cases kept in registers.
func roundedWords(lo, hi, above, top uint64, exponent int, negative bool) Decimal {
	if top != 0 || above >= 1<<60 {
		return rounded(uint256{lo, hi, above, top}, exponent, negative)
	}
	if above != 0 || hi > limitHi {
		length := 128 + bits.Len64(above)
		if above == 0 {
			length = 64 + bits.Len64(hi)
		}
		digits := digitsOfBits(length)
		power := &widePowersOfTen[digits]
		_, less := bits.Sub64(lo, power[0], 0)
		_, less = bits.Sub64(hi, power[1], less)
		_, less = bits.Sub64(above, power[2], less)
		excess := digits + 1 - int(less) - DecimalDigits
		hi, lo = dropDigitsRounding(above, hi, lo, excess)
		exponent += excess
	}
	return DecimalFromParts(hi, lo, exponent, negative)
}

// Quo returns d / e. The divisor must not be zero.
func (d Decimal) Quo(e Decimal) Decimal {
	exponent, negative := int(d.exponent-e.exponent), d.negative != e.negative
	if d.isZero() || d.hi|e.hi == 0 && d.lo%e.lo == 0 {
		return rounded(uint256{d.lo / max(e.lo, 1)}, exponent, negative)
	}
	if d.hi|e.hi == 0 && max(d.lo, e.lo) < powersOfTen[wordDigits] {
		hi, lo, shift := wordQuotient(d.lo, e.lo)
		return DecimalFromParts(hi, lo, exponent+shift, negative).Normalize()
	}
	// Scale the dividend so that the quotient has 38 digits, or 39 if the first is large.
	quotient, divisor := d.magnitude(), e.magnitude()
	zeros := DecimalDigits + divisor.digits() - quotient.digits()
	quotient.appendZeros(zeros)
	remainder := quotient.divideWide(e.hi, e.lo)
	if remainder.isZero() {
		return rounded(quotient, exponent-zeros, negative).Normalize()
	}
	if remainder.add(&remainder); quotient.hasAtMost38Digits() && remainder.compare(&divisor) >= 0 {
		quotient.add(&uint256{1})
	}
	return rounded(quotient, exponent-zeros, negative)
}

// Quotients sets each of dst to a[i] / b[i] * 10^exponent, or to anything where b[i] is 0. Unlike
// Quo it always gives 38 digits, zeros included, and so has no branch to mispredict.
func Quotients(dst []Decimal, a, b []int64, exponent int) {
	var block simd.Quotients
	a, b = a[:len(dst)], b[:len(dst)]
	for len(dst) > 0 {
		done := simd.DivideBlocks(&block, a, b)
		for i := range dst[:done] {
			hi, lo := bits.Mul64(block.Upper[i], powersOfTen[wordDigits])
			lo, carry := bits.Add64(lo, block.Lower[i], 0)
			dst[i].setQuotient(hi+carry, lo, exponent+int(block.Exponent[i]), a[i]^b[i])
		}
		if done == 0 {
			done = min(len(dst), len(block.Upper))
			divideWords(dst[:done], a, b, exponent)
		}
		dst, a, b = dst[done:], a[done:], b[done:]
	}
}

func divideWords(dst []Decimal, a, b []int64, exponent int) {
	for i, x := range a[:len(dst)] {
		y := b[i]
		signX, signY := x>>63, y>>63
		hi, lo, shift := wordQuotient(uint64((x^signX)-signX), uint64((y^signY)-signY)+1-nonZero(uint64(y)))
		dst[i].setQuotient(hi, lo, exponent+shift, x^y)
	}
}

// setQuotient takes its sign from that of a word.
func (d *Decimal) setQuotient(hi, lo uint64, exponent int, sign int64) {
	d.hi, d.lo, d.exponent, d.negative = hi, lo, int32(exponent), uint64(sign>>63)&(hi|lo) != 0
}

// wordQuotient returns 38 digits of a / b, which have at most 19, and the power of ten that those
// are multiplied by. It finds 19 digits with each division.
func wordQuotient(a, b uint64) (hi, lo uint64, exponent int) {
	digitsA, digitsB := wordLength(a), wordLength(b)
	a, b = a*powersOfTen[wordDigits-digitsA], b*powersOfTen[wordDigits-digitsB]
	_, less := bits.Sub64(a, b, 0)
	zeros := wordDigits - 1 + int(less)
	hi, lo = bits.Mul64(a, powersOfTen[zeros])
	upper, remainder := bits.Div64(hi, lo, b)
	hi, lo = bits.Mul64(remainder, powersOfTen[wordDigits])
	lower, remainder := bits.Div64(hi, lo, b)
	_, belowHalf := bits.Sub64(remainder, b-remainder, 0)
	hi, lo = bits.Mul64(upper, powersOfTen[wordDigits])
	lo, carry := bits.Add64(lo, lower, 1-belowHalf)
	return hi + carry, lo, digitsA - digitsB - zeros - wordDigits
}

// Rem returns what is left of d after taking away whole multiples of e, which must not be zero.
// It has the sign of d.
func (d Decimal) Rem(e Decimal) Decimal {
	if d.Abs().Cmp(e.Abs()) < 0 {
		return d
	}
	rest, divisor := d.magnitude(), e.magnitude()
	divisor.appendZeros(int(e.exponent - d.exponent)) // It stays within the 38 digits of d.
	for zeros := int(d.exponent - e.exponent); ; zeros -= DecimalDigits {
		rest.appendZeros(min(zeros, DecimalDigits))
		if rest = rest.divideWide(divisor[1], divisor[0]); zeros <= DecimalDigits {
			return rounded(rest, int(min(d.exponent, e.exponent)), d.negative)
		}
	}
}
