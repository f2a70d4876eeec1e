package function

import (
	"math"
	"math/bits"

	"github.com/lakebook/lakebook/engine/internal/function/decmath"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

func whole(n int) types.Decimal { return types.NewDecimal(int64(n), 0) }

func absolute(args columns, rows int, out *vector.Vector) error {
	v := args[0]
	switch v.Form {
	case vector.Floats:
		results := out.MakeFloats(rows)
		for i, x := range v.Floats {
			results[i] = math.Abs(x)
		}
		out.InheritNulls(v)
		return nil
	case vector.Ints:
		results, signs := out.MakeInts(rows, v.Scale), int64(0)
		for i, x := range v.Ints {
			results[i] = max(x, -x)
			signs |= results[i]
		}
		if out.InheritNulls(v); signs >= 0 { // The least int64 has no opposite.
			return nil
		}
	}
	return eachRow(args, rows, out, vector.Ints, func(i int) error { return appendNumber(out, v.Decimal(i).Abs()) })
}

func sign(args columns, rows int, out *vector.Vector) error {
	v, results := args[0], out.MakeInts(rows, 0)
	for i := range results {
		if v.Form == vector.Floats {
			results[i] = 1 - 2*int64(mem.Bit(v.Floats[i] < 0))
		} else {
			results[i] = int64(v.Decimal(i).Sign())
		}
	}
	out.InheritNulls(v)
	return nil
}

func moduloInts(a, b, out *vector.Vector) bool {
	scale := max(a.Scale, b.Scale)
	results, factor := out.MakeInts(len(a.Ints), scale), vector.Pow10(scale-b.Scale)
	if !vector.Rescale(results, a.Ints, scale-a.Scale) {
		return false
	}
	if y := b.Ints[:min(1, len(b.Ints))]; isUniform(b) && y[0] > 0 && productFits(size(y[0]), size(factor), 62) {
		by := newDivisor(uint64(y[0] * factor))
		for i, x := range results {
			sign := x >> 63
			magnitude := uint64((x ^ sign) - sign)
			results[i] = (int64(magnitude-by.divide(magnitude)*by.value) ^ sign) - sign
		}
		return true
	}
	for i, y := range b.Ints {
		if !productFits(size(y), size(factor), 62) {
			return false
		}
		if y != 0 {
			results[i] %= y * factor
		}
	}
	return true
}

func decimalModulo(a, b types.Decimal) (types.Decimal, error) {
	if b.Sign() == 0 {
		return a, nil
	}
	return a.Rem(b), nil
}

func decimalRemainder(a, b types.Decimal) (types.Decimal, error) {
	if b.Sign() == 0 {
		return b, divisorIsZero()
	}
	return a.Sub(b.Mul(halfEven.decimal(a.Quo(b), 0))), nil
}

func floatModulo(a, b float64) float64 {
	if b == 0 {
		return a
	}
	// A quotient that was rounded up to a whole number gives the wrong sign. Any other is exact.
	q := math.Trunc(a / b)
	if rest := math.FMA(-q, b, a); math.Abs(q) < 1<<52 && (rest == 0 || math.Abs(rest) < math.Abs(b) && math.Signbit(rest) == math.Signbit(a)) {
		return math.Copysign(rest, a)
	}
	return math.Mod(a, b)
}

// powerInts computes whole powers that fit.
func powerInts(a, b, out *vector.Vector) bool {
	if !isUniform(b) || b.Scale != 0 || b.Ints[0] < 1 || b.Ints[0] > 62 || a.Scale*int(b.Ints[0]) > vector.MaxScale {
		return false
	}
	n := int(b.Ints[0])
	results, sizes := out.MakeInts(len(a.Ints), a.Scale*n), uint64(0)
	for i, x := range a.Ints {
		power := x
		for range n - 1 {
			power *= x
		}
		results[i], sizes = power, sizes|size(x)
	}
	return bits.Len64(sizes)*n <= 62
}

func decimalPower(x, y types.Decimal) (types.Decimal, error) {
	switch {
	case x.Sign() == 0 && y.Sign() < 0:
		return x, divisorIsZero()
	case x.Sign() < 0 && y.Scale() > 0:
		return x, outOfRange(x)
	}
	return decmath.Power(x, y), nil
}

func floatPower(x, y float64) float64 {
	if y == 2 {
		return x * x
	}
	return math.Pow(x, y)
}

func decimalLog(base, x types.Decimal) (types.Decimal, error) {
	switch {
	case !positive(base) || base.Cmp(whole(1)) == 0:
		return x, outOfRange(base)
	case !positive(x):
		return x, outOfRange(x)
	}
	return decmath.Log(base, x), nil
}

func floatLog(base, x float64) float64 {
	logarithm := math.Log(x) / math.Log(base)
	if n := math.Round(logarithm); math.Abs(logarithm-n) < 1e-12 && math.Pow(base, n) == x {
		return n
	}
	return logarithm
}

func decimalAtan2(y, x types.Decimal) (types.Decimal, error) {
	if y.Sign() == 0 && x.Sign() == 0 {
		return x, outOfRange(x)
	}
	return decmath.Atan2(y, x), nil
}

func positive(x types.Decimal) bool    { return x.Sign() > 0 }
func notNegative(x types.Decimal) bool { return x.Sign() >= 0 }
func withinOne(x types.Decimal) bool   { return x.Abs().Cmp(whole(1)) <= 0 }
func isAngle(x types.Decimal) bool     { return x.Magnitude() <= decmath.MaxAngleDigits }

// realForms are the forms of a function of one real number. Outside its domain a NUMBER is
// refused, and a float gives NaN.
func realForms(exact func(types.Decimal) types.Decimal, approximate func(float64) float64, domain func(types.Decimal) bool) []form {
	return []form{
		takes(number).gives(number, pure(func(args columns, rows int, out *vector.Vector) error {
			return eachRow(args, rows, out, vector.Ints, func(i int) error {
				x := args[0].Decimal(i)
				if domain != nil && !domain(x) {
					return outOfRange(x)
				}
				return appendNumber(out, exact(x))
			})
		})),
		takes(double).gives(double, pure(func(args columns, rows int, out *vector.Vector) error {
			results := out.MakeFloats(rows)
			for i, x := range args[0].Floats {
				results[i] = approximate(x)
			}
			out.InheritNulls(args[0])
			return nil
		})),
	}
}

func onDoubles(operation func(a, b float64) float64) form {
	return takes(double, double).gives(double, pure(func(args columns, rows int, out *vector.Vector) error {
		results, a, b := floatOperands(args, rows, out)
		for i := range results {
			results[i] = operation(a[i], b[i])
		}
		return nil
	}))
}

// onBits applies an operation to two whole numbers in 128-bit two's complement.
func onBits(operation func(a, b uint64) uint64) decimalOperation {
	return func(a, b types.Decimal) (types.Decimal, error) {
		var words [2][2]uint64
		for i, d := range [2]types.Decimal{a, b} {
			hi, lo, fits := d.Trunc(0).Int128(0)
			if words[i] = [2]uint64{uint64(hi), lo}; !fits {
				return d, outOfRange(d)
			}
		}
		return types.NewDecimal128(int64(operation(words[0][0], words[1][0])), operation(words[0][1], words[1][1]), 0), nil
	}
}
