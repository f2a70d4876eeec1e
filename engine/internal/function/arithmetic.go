package function

import (
	"math"
	"math/bits"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// intsOperation computes a batch in int64, or reports that it could not. It may ignore NULLs.
type intsOperation func(a, b, out *vector.Vector) bool

type decimalOperation func(a, b types.Decimal) (types.Decimal, error)

// exactly makes the kernel of an operation on two exact values. A batch that overflows int64 is
// done again in decimals.
func exactly(fast intsOperation, slow decimalOperation) maker {
	return func(r *request) Kernel {
		return func(args columns, rows int, out *vector.Vector) error {
			a, b := args[0], args[1]
			if fast != nil && !r.NoFastPaths && a.Form == vector.Ints && b.Form == vector.Ints && fast(a, b, out) {
				out.InheritNulls(a, b)
				return nil
			}
			results := out.MakeDecimals(rows)
			out.InheritNulls(a, b)
			for i := range results {
				var err error
				if isNull(out, i) {
					results[i] = types.Decimal{}
				} else if results[i], err = slow(a.Decimal(i), b.Decimal(i)); err != nil {
					return err
				} else if results[i].Overflows() {
					return overflow()
				}
			}
			narrow(out)
			return nil
		}
	}
}

// narrow turns Decimals into Ints, if they all fit at one scale.
func narrow(v *vector.Vector) {
	scale := 0
	for i, d := range v.Decimals {
		if isNull(v, i) {
			v.Decimals[i] = types.Decimal{}
		} else if scale = max(scale, d.Scale()); scale > vector.MaxScale {
			return
		}
	}
	v.Ints = mem.Resize(v.Ints, len(v.Decimals))
	for i, d := range v.Decimals {
		var fits bool
		if v.Ints[i], fits = d.Int64(scale); !fits {
			v.Ints = v.Ints[:0]
			return
		}
	}
	v.Form, v.Scale, v.Decimals = vector.Ints, scale, v.Decimals[:0]
}

func appendNumber(out *vector.Vector, d types.Decimal) error {
	if d.Overflows() {
		return overflow()
	}
	out.AppendDecimal(d)
	return nil
}

func overflow() error {
	return sqlerr.New(sqlerr.NumericOverflow, "numeric overflow").WithHint("A NUMBER is less than 1e126; BINARY_DOUBLE reaches 1e308.")
}

func divisorIsZero() error {
	return sqlerr.New(sqlerr.DivisorIsZero, "divisor is equal to zero").WithHint("To get NULL instead, divide by NULLIF(divisor, 0).")
}

func decimalSum(a, b types.Decimal) (types.Decimal, error)        { return a.Add(b), nil }
func decimalDifference(a, b types.Decimal) (types.Decimal, error) { return a.Sub(b), nil }
func decimalProduct(a, b types.Decimal) (types.Decimal, error)    { return a.Mul(b), nil }

func decimalQuotient(a, b types.Decimal) (types.Decimal, error) {
	if b.Sign() == 0 {
		return b, divisorIsZero()
	}
	return a.Quo(b), nil
}

// size returns a number as long in bits as |n|, or one bit shorter. ORed together, sizes bound a
// whole batch with no branch in its loop.
func size(n int64) uint64 { return uint64(n ^ n>>63) }

// productFits reports whether the product of two numbers of these sizes is at most 2^limit.
func productFits(a, b uint64, limit int) bool { return bits.Len64(a)+bits.Len64(b) <= limit }

func addInts(a, b, out *vector.Vector) bool      { return addMultiple(a, b, 1, out) }
func subtractInts(a, b, out *vector.Vector) bool { return addMultiple(a, b, -1, out) }

// addMultiple computes a + b*multiple, aligning the scales in the same pass.
func addMultiple(a, b *vector.Vector, multiple int64, out *vector.Vector) bool {
	scale := max(a.Scale, b.Scale)
	factorA, factorB := vector.Pow10(scale-a.Scale), vector.Pow10(scale-b.Scale)
	if !productFits(size(factorB), size(multiple), 62) {
		return false
	}
	factorB *= multiple
	sums := out.MakeInts(len(a.Ints), scale)
	as, bs := a.Ints[:len(sums)], b.Ints[:len(sums)]
	var sizeA, sizeB uint64
	for i, x := range as {
		y := bs[i]
		sums[i] = x*factorA + y*factorB
		sizeA, sizeB = sizeA|size(x), sizeB|size(y)
	}
	return productFits(sizeA, size(factorA), 62) && productFits(sizeB, size(max(factorB, -factorB)), 62)
}

func multiplyInts(a, b, out *vector.Vector) bool {
	if a.Scale+b.Scale > vector.MaxScale {
		return false
	}
	products := out.MakeInts(len(a.Ints), a.Scale+b.Scale)
	as, bs := a.Ints[:len(products)], b.Ints[:len(products)]
	var sizeA, sizeB uint64
	for i, x := range as {
		y := bs[i]
		products[i] = x * y
		sizeA, sizeB = sizeA|size(x), sizeB|size(y)
	}
	if productFits(sizeA, sizeB, 62) {
		return true
	}
	for i, x := range as {
		if math.Abs(float64(x)*float64(bs[i])) > 9e18 && !isNull(a, i) && !isNull(b, i) {
			return false
		}
	}
	return true
}

// divideInts fails only if a divisor is zero.
func divideInts(a, b, out *vector.Vector) bool {
	if shortQuotients(a, b, out) {
		return true
	}
	quotients, undefined := out.MakeDecimals(len(a.Ints)), 0
	out.InheritNulls(a, b)
	for i, y := range b.Ints {
		undefined |= mem.Bit(y == 0) &^ mem.Bit(isNull(out, i))
	}
	if undefined != 0 {
		return false
	}
	types.Quotients(quotients, a.Ints, b.Ints, b.Scale-a.Scale)
	narrow(out)
	return true
}

// shortQuotients succeeds when every quotient ends within a few decimals: when a constant divisor
// has no factors but 2 and 5, or when nothing is left over.
func shortQuotients(a, b, out *vector.Vector) bool {
	if isUniform(b) && b.Ints[0] != 0 {
		reciprocal := types.NewDecimal(1, 0).Quo(b.Decimal(0))
		scale := reciprocal.Scale()
		if factor, fits := reciprocal.Int64(scale); fits && a.Scale+scale <= vector.MaxScale {
			return scaleInts(out.MakeInts(len(a.Ints), a.Scale+scale), a.Ints, factor)
		}
	}
	return wholeQuotients(a, b, max(0, a.Scale-b.Scale), out) || a.Scale > 0 && b.Scale > 0 && wholeQuotients(a, b, a.Scale, out)
}

// wholeQuotients succeeds if every quotient ends at a scale.
func wholeQuotients(a, b *vector.Vector, scale int, out *vector.Vector) bool {
	quotients := out.MakeInts(len(a.Ints), scale)
	if !scaleInts(quotients, a.Ints, vector.Pow10(scale+b.Scale-a.Scale)) {
		return false
	}
	for i, y := range b.Ints {
		if y != 0 && quotients[i]%y == 0 {
			quotients[i] /= y
		} else if !isNull(a, i) && !isNull(b, i) {
			return false
		}
	}
	return true
}

// scaleInts multiplies by a constant, and reports whether the products are sure to be right.
func scaleInts(dst, src []int64, factor int64) bool {
	var sizes uint64
	for i, x := range src[:len(dst)] {
		dst[i] = x * factor
		sizes |= size(x)
	}
	return productFits(sizes, size(factor), 62)
}

func negate(args columns, rows int, out *vector.Vector) error {
	switch v := args[0]; {
	case v.Form == vector.Floats:
		results := out.MakeFloats(rows)
		for i, x := range v.Floats {
			results[i] = -x
		}
	case v.Form == vector.Ints && scaleInts(out.MakeInts(rows, v.Scale), v.Ints, -1):
	default:
		results := out.MakeDecimals(rows)
		for i := range results {
			results[i] = v.Decimal(i).Neg()
		}
	}
	out.InheritNulls(args[0])
	return nil
}

// floatOperands readies out for an operation on two floats.
func floatOperands(args columns, rows int, out *vector.Vector) (results, a, b []float64) {
	results = out.MakeFloats(rows)
	out.InheritNulls(args...)
	return results, args[0].Floats[:len(results)], args[1].Floats[:len(results)]
}

func addFloats(args columns, rows int, out *vector.Vector) error {
	results, a, b := floatOperands(args, rows, out)
	for i := range results {
		results[i] = a[i] + b[i]
	}
	return nil
}

func subtractFloats(args columns, rows int, out *vector.Vector) error {
	results, a, b := floatOperands(args, rows, out)
	for i := range results {
		results[i] = a[i] - b[i]
	}
	return nil
}

func multiplyFloats(args columns, rows int, out *vector.Vector) error {
	results, a, b := floatOperands(args, rows, out)
	for i := range results {
		results[i] = a[i] * b[i]
	}
	return nil
}

func divideFloats(args columns, rows int, out *vector.Vector) error {
	results, a, b := floatOperands(args, rows, out)
	for i := range results {
		results[i] = a[i] / b[i]
	}
	return nil
}

// single makes a kernel that rounds another's results to BINARY_FLOAT.
func single(kernel Kernel) maker {
	return pure(func(args columns, rows int, out *vector.Vector) error {
		err := kernel(args, rows, out)
		for i, x := range out.Floats {
			out.Floats[i] = float64(float32(x))
		}
		return err
	})
}

func isNaN(args columns, rows int, out *vector.Vector) error {
	results := out.MakeInts(rows, 0)
	for i, x := range args[0].Floats {
		results[i] = int64(mem.Bit(math.IsNaN(x)))
	}
	out.InheritNulls(args[0])
	return nil
}

func isInfinite(args columns, rows int, out *vector.Vector) error {
	results := out.MakeInts(rows, 0)
	for i, x := range args[0].Floats {
		results[i] = int64(mem.Bit(math.IsInf(x, 0)))
	}
	out.InheritNulls(args[0])
	return nil
}
