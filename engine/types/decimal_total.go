package types

import "math/bits"

// Total is a sum of decimals. It has room for 75 digits, so that adding quotients rounds nothing,
// and gives the same result in any order. The zero value is 0.
type Total struct {
	magnitude uint256
	exponent  int32
	negative  bool
}

const totalDigits = 75

// TotalOf returns the sum of just d.
func TotalOf(d Decimal) Total { return Total{d.magnitude(), d.exponent, d.negative} }

// Add adds d to t. It does not branch on the sign of d or on its being zero, which are often unforeseeable.
func (t *Total) Add(d Decimal) {
	gap := uint64(d.exponent-t.exponent) * nonZero(d.hi|d.lo)
	if gap > totalDigits-DecimalDigits || !t.hasRoom() {
		*t = t.Plus(TotalOf(d))
		return
	}
	var opposed uint64
	if d.negative != t.negative {
		opposed = ^opposed
	}
	p0, p1, p2, p3 := multiplyWide(d.hi, d.lo, widePowersOfTen[gap][1], widePowersOfTen[gap][0])
	sum := &t.magnitude
	p0, p1, p2, p3 = p0^opposed, p1^opposed, p2^opposed, p3^opposed
	p0, carry := bits.Add64(sum[0], p0, opposed&1)
	p1, carry = bits.Add64(sum[1], p1, carry)
	p2, carry = bits.Add64(sum[2], p2, carry)
	p3, _ = bits.Add64(sum[3], p3, carry)
	if sum[0], sum[1], sum[2], sum[3] = p0, p1, p2, p3; int64(p3) < 0 {
		sum.negateBy(^uint64(0))
		t.negative = !t.negative
	}
}

func (t *Total) hasRoom() bool { return t.magnitude[3] < 1<<61 }

// Plus returns t + u.
func (t Total) Plus(u Total) Total {
	switch {
	case u.magnitude.isZero():
		return t
	case t.magnitude.isZero():
		return u
	case t.exponent < u.exponent:
		t, u = u, t
	}
	if gap := int(t.exponent - u.exponent); gap > 0 {
		top := t.magnitude.top()
		zeros := max(0, min(gap, totalDigits-1-digitsOfBits(64*top+bits.Len64(t.magnitude[top]))))
		t.magnitude.appendZeros(zeros)
		t.exponent -= int32(zeros)
		u.magnitude.dropDigits(min(gap-zeros, len(widePowersOfTen)))
	}
	switch {
	case t.negative == u.negative:
		t.magnitude.add(&u.magnitude)
	case t.magnitude.compare(&u.magnitude) >= 0:
		t.magnitude.subtract(&u.magnitude)
	default:
		u.magnitude.subtract(&t.magnitude)
		t.magnitude, t.negative = u.magnitude, u.negative
	}
	if !t.hasRoom() {
		t.magnitude.divide(10)
		t.exponent++
	}
	return t
}

// Round returns the sum to 38 digits.
func (t Total) Round() Decimal { return rounded(t.magnitude, int(t.exponent), t.negative) }
