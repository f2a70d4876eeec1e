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

// Add adds d to t.
func (t *Total) Add(d Decimal) {
	gap := uint(d.exponent - t.exponent)
	if gap > wordDigits || d.negative != t.negative || !t.hasRoom() {
		*t = t.Plus(TotalOf(d))
		return
	}
	middle, low := bits.Mul64(d.lo, powersOfTen[gap])
	high, overlap := bits.Mul64(d.hi, powersOfTen[gap])
	middle, carry := bits.Add64(middle, overlap, 0)
	t.magnitude.add(&uint256{low, middle, high + carry})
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
