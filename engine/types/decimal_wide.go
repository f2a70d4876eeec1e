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

func (u *uint256) isZero() bool { return u[0]|u[1]|u[2]|u[3] == 0 }

func (u *uint256) hasAtMost38Digits() bool {
	const limit = 100_000_000_000_000_000_000_000_000_000_000_000_000
	const hi, lo = limit >> 64, limit & (1<<64 - 1)
	return u[2]|u[3] == 0 && (u[1] < hi || u[1] == hi && u[0] < lo)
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
	n := (64*top + bits.Len64(u[top])) * 1233 >> 12 // Times log10(2): right, or one short.
	if top == 0 {
		if u[0] >= powersOfTen[n] {
			n++
		}
		return n
	}
	power := uint256{powersOfTen[wordDigits]}
	power.appendZeros(n - wordDigits)
	if u.compare(&power) >= 0 {
		n++
	}
	return n
}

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

// divide divides in place and returns the remainder.
func (u *uint256) divide(divisor uint64) (remainder uint64) {
	for i := u.top(); i >= 0; i-- {
		u[i], remainder = bits.Div64(remainder, u[i], divisor)
	}
	return remainder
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
