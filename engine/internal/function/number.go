package function

import (
	"math"

	"github.com/lakebook/lakebook/engine/internal/function/decmath"
	"github.com/lakebook/lakebook/engine/types"
)

func numberFunctions() []Declaration {
	const (
		withDecimals = "x [, decimals]"
		orDate       = " Of a datetime, the second argument is a unit such as 'MM' or 'HH24'."
	)
	special := func(name string, kind types.Kind, f float64) Declaration {
		value := constant(func(*request) types.Value { return types.Value{Kind: kind, Float: f} })
		return Declaration{Name: name, Bare: true, forms: []form{takes().gives(kind, value)}, Summary: "A constant.", Example: name}
	}
	bitwise := func(operation func(a, b uint64) uint64) []form {
		return []form{takes(number, number).gives(number, exactly(nil, onBits(operation)))}
	}
	return []Declaration{
		{Name: "ABS", Params: "x", forms: signForms(pure(absolute)), Summary: "The absolute value.", Example: "ABS(-1.5)"},
		{Name: "SIGN", Params: "x", forms: []form{takes(number).gives(number, pure(sign)), takes(double).gives(number, pure(sign))},
			Summary: "-1, 0 or 1. Of a binary float it is never 0.", Example: "SIGN(-7)"},
		{Name: "ROUND", Params: withDecimals, forms: halfAway.forms(),
			Summary: "Rounds half away from zero. With `decimals`, the result is a NUMBER." + orDate, Example: "ROUND(1.005, 2)"},
		{Name: "TRUNC", Params: withDecimals, forms: towardZero.forms(), Summary: "Rounds toward zero." + orDate, Example: "TRUNC(DATE '2024-05-17', 'Q')"},
		{Name: "FLOOR", Params: withDecimals, forms: down.forms(), Summary: "Rounds down." + orDate, Example: "FLOOR(-1.5)"},
		{Name: "CEIL", Aliases: "CEILING", Params: withDecimals, forms: up.forms(), Summary: "Rounds up." + orDate, Example: "CEIL(-1.5)"},
		{Name: "ROUND_TIES_TO_EVEN", Params: withDecimals, forms: []form{takes(number, number).gives(number, halfEven.toDecimals)},
			Summary: "Rounds a half to the even neighbour.", Example: "ROUND_TIES_TO_EVEN(2.5)"},
		{Name: "MOD", Params: "a, b", Summary: "The remainder of a / b, with the sign of a; a itself if b is 0.", Example: "MOD(-11, 4)",
			forms: []form{takes(number, number).gives(number, exactly(moduloInts, decimalModulo)), onDoubles(floatModulo)}},
		{Name: "REMAINDER", Params: "a, b", Summary: "a less the nearest multiple of b.", Example: "REMAINDER(11, 4)",
			forms: []form{takes(number, number).gives(number, exactly(nil, decimalRemainder)), onDoubles(math.Remainder)}},
		{Name: "POWER", Aliases: "POW", Params: "x, y", Summary: "x to the power y.", Example: "POWER(2, 100)",
			forms: []form{takes(number, number).gives(number, exactly(powerInts, decimalPower)), onDoubles(floatPower)}},
		{Name: "SQRT", Params: "x", forms: realForms(decmath.Sqrt, math.Sqrt, notNegative), Summary: "The square root.", Example: "SQRT(2)"},
		{Name: "EXP", Params: "x", forms: realForms(decmath.Exp, math.Exp, nil), Summary: "e to the power x.", Example: "EXP(1)"},
		{Name: "LN", Params: "x", forms: realForms(decmath.Ln, math.Log, positive), Summary: "The natural logarithm.", Example: "LN(10)"},
		{Name: "LOG", Params: "base, x", Summary: "The logarithm to a base.", Example: "LOG(2, 1024)",
			forms: []form{takes(number, number).gives(number, exactly(nil, decimalLog)), onDoubles(floatLog)}},
		{Name: "SIN", Params: "x", forms: realForms(decmath.Sin, math.Sin, isAngle), Summary: "The sine of x radians.", Example: "SIN(1)"},
		{Name: "COS", Params: "x", forms: realForms(decmath.Cos, math.Cos, isAngle), Summary: "The cosine.", Example: "COS(0)"},
		{Name: "TAN", Params: "x", forms: realForms(decmath.Tan, math.Tan, isAngle), Summary: "The tangent.", Example: "TAN(1)"},
		{Name: "ASIN", Params: "x", forms: realForms(decmath.Asin, math.Asin, withinOne), Summary: "The arc sine.", Example: "ASIN(1)"},
		{Name: "ACOS", Params: "x", forms: realForms(decmath.Acos, math.Acos, withinOne), Summary: "The arc cosine.", Example: "ACOS(-1)"},
		{Name: "ATAN", Params: "x", forms: realForms(decmath.Atan, math.Atan, nil), Summary: "The arc tangent.", Example: "ATAN(1)"},
		{Name: "ATAN2", Params: "y, x", Summary: "The angle of the point (x, y).", Example: "ATAN2(1, -1)",
			forms: []form{takes(number, number).gives(number, exactly(nil, decimalAtan2)), onDoubles(math.Atan2)}},
		{Name: "SINH", Params: "x", forms: realForms(decmath.Sinh, math.Sinh, nil), Summary: "The hyperbolic sine.", Example: "SINH(1)"},
		{Name: "COSH", Params: "x", forms: realForms(decmath.Cosh, math.Cosh, nil), Summary: "The hyperbolic cosine.", Example: "COSH(0)"},
		{Name: "TANH", Params: "x", forms: realForms(decmath.Tanh, math.Tanh, nil), Summary: "The hyperbolic tangent.", Example: "TANH(0.5)"},
		{Name: "BITAND", Params: "a, b", forms: bitwise(func(a, b uint64) uint64 { return a & b }),
			Summary: "The bits set in both, of 128 in two's complement.", Example: "BITAND(6, 3)"},
		{Name: "BITOR", Params: "a, b", forms: bitwise(func(a, b uint64) uint64 { return a | b }), Summary: "The bits set in either.", Example: "BITOR(6, 3)"},
		{Name: "BITXOR", Params: "a, b", forms: bitwise(func(a, b uint64) uint64 { return a ^ b }), Summary: "The bits set in just one.", Example: "BITXOR(6, 3)"},
		special("BINARY_DOUBLE_NAN", double, math.NaN()),
		special("BINARY_DOUBLE_INFINITY", double, math.Inf(1)),
		special("BINARY_FLOAT_NAN", float, math.NaN()),
		special("BINARY_FLOAT_INFINITY", float, math.Inf(1)),
		{Name: "WIDTH_BUCKET", Params: "x, low, high, buckets",
			Summary: "The bucket of a histogram that x falls in: 0 below it, and buckets + 1 above.", Example: "WIDTH_BUCKET(35, 0, 100, 10)",
			forms: []form{
				takes(number, number, number, number).gives(number, widthBucket),
				takes(double, double, double, number).gives(number, widthBucket),
				takes(timestamp, timestamp, timestamp, number).gives(number, widthBucket),
			}},
	}
}

func (mode rounding) forms() []form {
	return []form{
		takes(number, number).gives(number, mode.toDecimals),
		takes(float).gives(float, pure(mode.toWholeFloat)),
		takes(double).gives(double, pure(mode.toWholeFloat)),
		takes(float, number).gives(number, mode.toDecimals),
		takes(double, number).gives(number, mode.toDecimals),
		takes(date, varchar).gives(date, mode.toUnit),
	}
}
