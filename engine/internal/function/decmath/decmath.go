// Package decmath computes roots, powers, logarithms and angles of decimals.
//
// It works in 38 digits and returns the 35 that are right, so that a result that should be
// exact, such as LOG(2, 8), is. Callers check that arguments are in a function's domain.
package decmath

import (
	"math"

	"github.com/lakebook/lakebook/engine/types"
)

type decimal = types.Decimal

const (
	trustedDigits = 35
	seriesDigits  = types.DecimalDigits + 1
)

func whole(n int) decimal { return types.NewDecimal(int64(n), 0) }

func trusted(d decimal) decimal { return d.Round(trustedDigits - d.Magnitude()).Normalize() }

// estimate returns the first 15 digits of a float, as the start of an iteration.
func estimate(f float64) decimal {
	if f == 0 {
		return decimal{}
	}
	scale := 14 - int(math.Floor(math.Log10(math.Abs(f))))
	return types.NewDecimal(int64(math.Round(f*math.Pow10(scale))), scale)
}

// period is a constant in three parts of 18 digits, whose multiples are each exact.
type period [3]int64

var halfPi = period{1_570796326794896619, 231321691639751442, 98584699687552910}

// reduce returns x less the nearest multiple of the period, and that multiple.
func (p period) reduce(x decimal) (rest, multiple decimal) {
	multiple = x.Quo(types.NewDecimal(p[0], 18)).Round(0)
	for i, part := range p {
		x = x.Sub(multiple.Mul(types.NewDecimal(part, 18*(i+1))))
	}
	return x, multiple
}

// series sums terms, each the one before times factor and divided by the next stride whole numbers.
func series(term, factor decimal, n, stride int) decimal {
	sum := term
	for term.Sign() != 0 && term.Magnitude() > sum.Magnitude()-seriesDigits {
		divisor := 1
		for range stride {
			n++
			divisor *= n
		}
		term = term.Mul(factor).Quo(whole(divisor))
		sum = sum.Add(term)
	}
	return sum
}

// Sqrt returns the square root of x, which is not negative.
func Sqrt(x decimal) decimal { return x.Sqrt(trustedDigits) }

// Power returns x^y, which may overflow. If x is negative y must be whole, and if zero, not negative.
func Power(x, y decimal) decimal {
	n, isWhole := y.Int64(0)
	if !isWhole || n > math.MaxInt16 || n < -math.MaxInt16 {
		if x.Sign() == 0 {
			return x
		}
		power := realPower(x.Abs(), y)
		if x.Sign() < 0 && y.Quo(whole(2)).Scale() > 0 {
			return power.Neg()
		}
		return power
	}
	power := whole(1)
	for bits := max(n, -n); bits > 0; bits, x = bits>>1, x.Mul(x) {
		if bits&1 == 1 {
			power = power.Mul(x)
		}
	}
	switch {
	case n >= 0:
		return power
	case power.Sign() == 0:
		return types.NewDecimal(1, -math.MaxInt16) // The reciprocal of an underflow.
	}
	return whole(1).Quo(power)
}

// Sin returns the sine of x radians.
func Sin(x decimal) decimal { return trusted(sine(x, 0)) }

// Cos returns the cosine of x radians.
func Cos(x decimal) decimal { return trusted(sine(x, 1)) }

// Tan returns the tangent of x radians.
func Tan(x decimal) decimal { return trusted(sine(x, 0).Quo(sine(x, 1))) }

// MaxAngleDigits bounds the arguments of Sin, Cos and Tan: they must be below 10^18.
const MaxAngleDigits = 18

// sine returns the sine of x plus some quarter turns.
func sine(x decimal, quarters int64) decimal {
	x, multiple := halfPi.reduce(x)
	turns, _ := multiple.Int64(0)
	quarters += turns
	first, n := x, 1
	if quarters&1 == 1 {
		first, n = whole(1), 0
	}
	if quarters&2 == 2 {
		first = first.Neg()
	}
	return series(first, x.Mul(x).Neg(), n, 2)
}

// Atan2 returns the angle of the point (x, y), which is not the origin.
func Atan2(y, x decimal) decimal {
	// What is left after turning back by a float's answer is so small that it is its own tangent.
	angle := estimate(math.Atan2(y.Float64(), x.Float64()))
	sin, cos := sine(angle, 0), sine(angle, 1)
	return trusted(angle.Add(y.Mul(cos).Sub(x.Mul(sin)).Quo(x.Mul(cos).Add(y.Mul(sin)))))
}

// Atan returns the angle whose tangent is x.
func Atan(x decimal) decimal { return Atan2(x, whole(1)) }

// Asin returns the angle whose sine is x, from -1 to 1.
func Asin(x decimal) decimal { return Atan2(x, otherLeg(x)) }

// Acos returns the angle whose cosine is x, from -1 to 1.
func Acos(x decimal) decimal { return Atan2(otherLeg(x), x) }

func otherLeg(x decimal) decimal {
	return whole(1).Sub(x).Mul(whole(1).Add(x)).Sqrt(types.DecimalDigits)
}

// Sinh returns the hyperbolic sine.
func Sinh(x decimal) decimal { return trusted(sinh(x)) }

// Cosh returns the hyperbolic cosine.
func Cosh(x decimal) decimal { return trusted(cosh(x)) }

// Tanh returns the hyperbolic tangent.
func Tanh(x decimal) decimal { return trusted(sinh(x).Quo(cosh(x))) }

func sinh(x decimal) decimal {
	if x.Magnitude() <= 0 {
		return series(x, x.Mul(x), 1, 2)
	}
	return exp(x).Sub(exp(x.Neg())).Quo(whole(2))
}

func cosh(x decimal) decimal { return exp(x).Add(exp(x.Neg())).Quo(whole(2)) }
