package types

import (
	"cmp"
	"math/bits"
)

// uint256 holds intermediate results of up to 77 digits, least significant word first.
type uint256 [4]uint64

const wordDigits = 19 // The largest power of ten in a word.

var powersOfTen = [wordDigits + 1]uint64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9,
	1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
}

var widePowersOfTen = func() (powers [78]uint256) {
	power := uint256{1}
	for i := range powers {
		powers[i] = power
		power.multiply(10)
	}
	return powers
}()

func (u *uint256) isZero() bool { return u[0]|u[1]|u[2]|u[3] == 0 }

// The two words of 10^38.
const (
	limit   = 100_000_000_000_000_000_000_000_000_000_000_000_000
	limitHi = limit >> 64
	limitLo = limit & (1<<64 - 1)
)

func (u *uint256) hasAtMost38Digits() bool {
	return u[2]|u[3] == 0 && (u[1] < limitHi || u[1] == limitHi && u[0] < limitLo)
}

// top returns the index of the most significant word in use.
func (u *uint256) top() int {
	i := len(u) - 1
	for i > 0 && u[i] == 0 {
		i--
	}
	return i
}

// digits returns the number of decimal digits, which is 0 for zero.
func (u *uint256) digits() int {
	top := u.top()
	if top == 0 {
		return wordLength(u[0])
	}
	n := digitsOfBits(64*top + bits.Len64(u[top]))
	if u.compare(&widePowersOfTen[n]) >= 0 {
		n++
	}
	return n
}

func wordLength(u uint64) int {
	n := digitsOfBits(bits.Len64(u))
	_, less := bits.Sub64(u, powersOfTen[n], 0)
	return n + 1 - int(less)
}

// nonZero returns 1 or 0 by arithmetic. The compiler would branch for a result that is to be an index.
func nonZero(u uint64) uint64 { return (u | -u) >> 63 }

// digitsOfBits multiplies by log10(2). The result is right, or one short.
func digitsOfBits(bits int) int { return bits * 1233 >> 12 }

func (u *uint256) compare(v *uint256) int {
	i := len(u) - 1
	for i > 0 && u[i] == v[i] {
		i--
	}
	return cmp.Compare(u[i], v[i])
}

func (u *uint256) add(v *uint256) {
	var carry uint64
	u[0], carry = bits.Add64(u[0], v[0], 0)
	u[1], carry = bits.Add64(u[1], v[1], carry)
	u[2], carry = bits.Add64(u[2], v[2], carry)
	u[3] += v[3] + carry
}

func (u *uint256) subtract(v *uint256) {
	var borrow uint64
	u[0], borrow = bits.Sub64(u[0], v[0], 0)
	u[1], borrow = bits.Sub64(u[1], v[1], borrow)
	u[2], borrow = bits.Sub64(u[2], v[2], borrow)
	u[3] -= v[3] + borrow
}

func (u *uint256) multiply(factor uint64) {
	high0, low0 := bits.Mul64(u[0], factor)
	high1, low1 := bits.Mul64(u[1], factor)
	high2, low2 := bits.Mul64(u[2], factor)
	var carry uint64
	u[0] = low0
	u[1], carry = bits.Add64(low1, high0, 0)
	u[2], carry = bits.Add64(low2, high1, carry)
	u[3] = u[3]*factor + high2 + carry
}

// multiplyWide returns the product of two numbers of two words, least significant word first. As
// a uint256 that would go through memory, which takes longer than the arithmetic.
func multiplyWide(aHi, aLo, bHi, bLo uint64) (p0, p1, p2, p3 uint64) {
	p1, p0 = bits.Mul64(aLo, bLo)
	p3, p2 = bits.Mul64(aHi, bHi)
	high, low := bits.Mul64(aHi, bLo)
	p1, carry := bits.Add64(p1, low, 0)
	p2, carry = bits.Add64(p2, high, carry)
	p3 += carry
	high, low = bits.Mul64(aLo, bHi)
	p1, carry = bits.Add64(p1, low, 0)
	p2, carry = bits.Add64(p2, high, carry)
	return p0, p1, p2, p3 + carry
}

// setProduct sets u to what multiplyWide gives.
func (u *uint256) setProduct(aHi, aLo, bHi, bLo uint64) {
	u[0], u[1], u[2], u[3] = multiplyWide(aHi, aLo, bHi, bLo)
}

// negateBy negates in two's complement if every bit of sign is set, and does nothing if none is.
func (u *uint256) negateBy(sign uint64) {
	var carry uint64
	u[0], carry = bits.Add64(u[0]^sign, 0, sign&1)
	u[1], carry = bits.Add64(u[1]^sign, 0, carry)
	u[2], carry = bits.Add64(u[2]^sign, 0, carry)
	u[3] = (u[3] ^ sign) + carry
}

// divide divides in place and returns the remainder.
func (u *uint256) divide(divisor uint64) (remainder uint64) {
	top := u.top()
	if u[top] < divisor { // Saves a division, which is most of the cost.
		remainder, u[top], top = u[top], 0, top-1
	}
	for i := top; i >= 0; i-- {
		u[i], remainder = bits.Div64(remainder, u[i], divisor)
	}
	return remainder
}

// divideWide is divide for a divisor of up to 127 bits, by Knuth's algorithm D.
func (u *uint256) divideWide(hi, lo uint64) (remainder uint256) {
	if hi == 0 {
		return uint256{u.divide(lo)}
	}
	shift := uint(bits.LeadingZeros64(hi))
	hi, lo = hi<<shift|lo>>(64-shift), lo<<shift
	upper, lower := u[3]>>(64-shift), u[3]<<shift|u[2]>>(64-shift)
	for i := 2; i >= 0; i-- {
		next := u[i] << shift
		if i > 0 {
			next |= u[i-1] >> (64 - shift)
		}
		// The guess from the leading words is at most two too large.
		guess := ^uint64(0)
		if upper < hi {
			guess, _ = bits.Div64(upper, lower, hi)
		}
		part, product := uint256{next, lower, upper}, uint256{lo, hi}
		for product.multiply(guess); product.compare(&part) > 0; guess-- {
			product.subtract(&uint256{lo, hi})
		}
		part.subtract(&product)
		u[i], upper, lower = guess, part[1], part[0]
	}
	u[3] = 0
	return uint256{lower>>shift | upper<<(64-shift), upper >> shift}
}

// appendZeros multiplies by 10^n.
func (u *uint256) appendZeros(n int) {
	for ; n > 0; n -= wordDigits {
		u.multiply(powersOfTen[min(n, wordDigits)])
	}
}

// dropDigits divides by 10^n and reports whether anything was lost.
func (u *uint256) dropDigits(n int) (inexact bool) {
	for ; n > 0; n -= wordDigits {
		inexact = u.divide(powersOfTen[min(n, wordDigits)]) != 0 || inexact
	}
	return inexact
}

// dropDigitsRounding divides by 10^n, for a positive n, rounding half up.
func (u *uint256) dropDigitsRounding(n int) {
	last := min(n, wordDigits)
	u.dropDigits(n - last)
	if u.divide(powersOfTen[last]) >= powersOfTen[last]/2 {
		u.add(&uint256{1})
	}
}

// dropDigitsRounding is the method of that name in registers, for a number of three words, a
// quotient of two, and up to 19 digits.
func dropDigitsRounding(top, hi, lo uint64, n int) (uint64, uint64) {
	unit := powersOfTen[n]
	lo, carry := bits.Add64(lo, unit/2, 0)
	hi, carry = bits.Add64(hi, 0, carry)
	hi, rest := bits.Div64(top+carry, hi, unit)
	lo, _ = bits.Div64(rest, lo, unit)
	return hi, lo
}
