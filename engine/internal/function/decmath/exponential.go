package decmath

import (
	"math"
	"sync"
)

const (
	beyondRange = 400 // No NUMBER has a logarithm this large.
	levelBits   = 8
)

// exponentials give e^x as a product: of an entry for each of x's first three bytes of fraction,
// the first with the whole part too, and of a short series for the rest.
type exponentials struct {
	levels      [3][]fixed
	reciprocals [7]fixed // Of the factorials.
}

var tables = sync.OnceValue(func() *exponentials {
	t, one := &exponentials{}, fixed{whole: 1}
	for level, entries := range [...]int{3 << levelBits, 1 << levelBits, 1 << levelBits} {
		x, step := fixed{high: 1 << (64 - levelBits*(level+1))}, fixed{}
		for term, n := one, uint64(1); term != (fixed{}); term, n = term.mul(x).quo(n), n+1 {
			step = step.add(term)
		}
		for power := one; len(t.levels[level]) < entries; power = power.mul(step) {
			t.levels[level] = append(t.levels[level], power)
		}
	}
	for n := range t.reciprocals {
		t.reciprocals[n], one = one, one.quo(uint64(n+1))
	}
	return t
})

// exp returns e^x to 52 decimals, for x from 0 up to 3.
func (t *exponentials) exp(x fixed) fixed {
	const restBits = 64 - 3*levelBits
	rest, power := fixed{0, x.high & (1<<restBits - 1), x.middle, x.low}, t.reciprocals[len(t.reciprocals)-1]
	for n := len(t.reciprocals) - 2; n >= 0; n-- {
		power = power.mul(rest).add(t.reciprocals[n])
	}
	power = power.mul(t.levels[2][uint8(x.high>>restBits)]).mul(t.levels[1][uint8(x.high>>(restBits+levelBits))])
	return power.mul(t.levels[0][x.whole<<levelBits|x.high>>(64-levelBits)])
}

// Exp returns e^x. The result may overflow.
func Exp(x decimal) decimal { return trusted(exp(x)) }

func exp(x decimal) decimal {
	if x.Magnitude() > 3 {
		x = whole(beyondRange * x.Sign())
	}
	return expOfFixed(fixedOf(x, 0))
}

func expOfFixed(x fixed) decimal {
	if x.abs().whole > beyondRange {
		x = fixed{whole: beyondRange}.negatedIf(x.isNegative())
	}
	const margin = 1e-9 // Keeps the rest positive, whatever the float's error.
	tens := int(math.Floor(x.float()/math.Ln10 - margin))
	return tables().exp(x.sub(lnOfPowerOfTen(tens))).decimal(tens)
}

// realPower returns x^y for a positive x.
func realPower(x, y decimal) decimal {
	const mostWholeDigits = 9 // So that the product fits, and keeps enough right decimals.
	if y.Magnitude() > mostWholeDigits {
		return Exp(y.Mul(ln(x)))
	}
	return trusted(expOfFixed(fixedOf(y, 0).signedMul(lnAsFixed(x))))
}
