package decmath

import (
	"math"
	"math/bits"
	"sync"
)

// reducer takes a byte off the fraction of a number just over 1, by multiplying it.
type reducer struct {
	factor    uint64 // Over 2^63: the reciprocal of 1 + that byte, rounded up.
	logarithm fixed  // Of the factor's reciprocal.
}

// reducers has a level for each of the first bytes. Rounding up can leave a byte of 256.
var reducers = sync.OnceValue(func() *[5][1<<levelBits + 1]reducer {
	var levels [5][1<<levelBits + 1]reducer
	for level := range levels {
		for i := range levels[level] {
			one := uint64(1) << (levelBits * (level + 1))
			factor, rest := bits.Div64(one>>1, 0, one+uint64(i))
			factor += min(rest, 1)
			levels[level][i] = reducer{factor, lnOfRatio(1<<63, factor)}
		}
	}
	return &levels
})

// lnOfRatio returns ln(a/b), for a ratio from 1 to 2, as twice the series for atanh((a-b)/(a+b)).
func lnOfRatio(a, b uint64) (sum fixed) {
	if a == b {
		return sum
	}
	z := fixed{whole: a - b}.quo(a + b)
	square := z.mul(z)
	for n := uint64(1); z != (fixed{}); z, n = z.mul(square), n+2 {
		sum = sum.add(z.quo(n))
	}
	return sum.add(sum)
}

// lnOfPowerOfTen returns the logarithm of 10^n.
func lnOfPowerOfTen(n int) fixed {
	return fixed{2, 0x4d763776aaa2b05b, 0xa95b58ae0b4c28a3, 0x8a3fb3e76977e43a}.times(uint64(max(n, -n))).negatedIf(n < 0)
}

// Ln returns the natural logarithm of a positive x.
func Ln(x decimal) decimal { return trusted(ln(x)) }

func ln(x decimal) decimal {
	const fewestBits = 1 << 24 // A logarithm below 2^-40 has too few right digits as a fixed.
	y := lnAsFixed(x)
	if size := y.abs(); size.whole > 0 || size.high >= fewestBits {
		return y.decimal(0)
	}
	t, sum := x.Sub(whole(1)), decimal{}
	for n := 4; n > 0; n-- {
		sum = whole(1).Quo(whole(n)).Sub(sum).Mul(t)
	}
	return sum
}

// lnAsFixed takes x as m * 2^twos * 10^tens, with m from 1 up to 2. The reducers bring m to 1 + t
// for a tiny t, whose logarithm is a short series.
func lnAsFixed(x decimal) fixed {
	hi, lo, tens, _ := x.Parts()
	twos := 64
	if hi == 0 {
		hi, lo, twos = lo, 0, 0
	}
	shift := uint(bits.LeadingZeros64(hi) + 1)
	m := fixed{1, hi<<shift | lo>>(64-shift), lo << shift, 0}
	lnOfTwo := fixed{0, 0xb17217f7d1cf79ab, 0xc9e3b39803f2f6af, 0x40f343267298b62e}
	sum, levels := lnOfTwo.times(uint64(twos+64-int(shift))).add(lnOfPowerOfTen(tens)), reducers()
	for level := range levels {
		r := &levels[level][m.high>>(64-levelBits*(level+1))]
		m, sum = m.add(m).timesFraction(r.factor), sum.add(r.logarithm)
	}
	const third = math.MaxUint64 / 3
	t := fixed{0, m.high, m.middle, m.low}
	square := t.mul(t)
	tail := fixed{high: 1 << 63}.sub(t.timesFraction(third)).add(square.timesFraction(1 << 62))
	return sum.add(t).sub(square.mul(tail))
}

// Log returns the logarithm of a positive x to a positive base other than 1.
func Log(base, x decimal) decimal { return trusted(ln(x).Quo(ln(base))) }
