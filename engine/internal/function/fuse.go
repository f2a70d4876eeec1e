package function

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/vector"
)

// Fuse returns one function that does the work of outer(inner(a, b), c), and takes a, b and c; or
// nil if that would be no faster. It knows that a quotient about to be rounded does not need
// all its 38 digits.
func Fuse(outer, inner *Scalar) *Scalar {
	mode, rounds := map[string]rounding{"ROUND": halfAway, "TRUNC": towardZero, "FLOOR": down, "CEIL": up}[outer.Name]
	if !rounds || inner.Name != "/" || inner.Result.Kind != number {
		return nil
	}
	fused := *outer
	fused.Args = slices.Concat(inner.Args, outer.Args[1:])
	fused.NewKernel = func() Kernel {
		divide, round, operands := inner.NewKernel(), outer.NewKernel(), columns{{}}
		return func(args columns, rows int, out *vector.Vector) error {
			if (len(args) == 2 || isUniform(args[2])) && mode.quotients(args[0], args[1], intOr(args, 2, 0, 0), out) {
				out.InheritNulls(args...)
				return nil
			}
			if err := divide(args[:2], rows, operands[0]); err != nil {
				return err
			}
			operands = append(operands[:1], args[2:]...)
			return round(operands, rows, out)
		}
	}
	return &fused
}

// quotients divides to a scale in int64, or reports that it could not.
func (mode rounding) quotients(a, b *vector.Vector, scale int, out *vector.Vector) bool {
	shift := scale + b.Scale - a.Scale
	if a.Form != vector.Ints || b.Form != vector.Ints || scale < 0 || max(scale, shift, -shift) > vector.MaxScale {
		return false
	}
	results, factor := out.MakeInts(len(a.Ints), scale), vector.Pow10(max(-shift, 0))
	if !scaleInts(results, a.Ints, vector.Pow10(max(shift, 0))) {
		return false
	}
	for i, y := range b.Ints {
		if y == 0 || !productFits(size(y), size(factor), 62) {
			if !isNull(a, i) && !isNull(b, i) {
				return false
			}
			continue
		}
		x, unit := results[i], uint64(max(y, -y)*factor)
		sign := (x ^ y) >> 63
		positive, negative := mode.biases(unit)
		results[i] = (int64((uint64(max(x, -x))+positive+(negative-positive)&uint64(sign))/unit) ^ sign) - sign
	}
	return true
}
