package function

import (
	"math"

	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// rounding is a way to choose between the two neighbours of a number.
type rounding uint8

const (
	halfAway rounding = iota
	towardZero
	down
	up
	halfEven
)

// justUnderHalf, added to a float that is then truncated, rounds it half away from zero.
const justUnderHalf = 0.49999999999999994

func (mode rounding) decimal(d types.Decimal, scale int) types.Decimal {
	const beyondAnyDigit = 200
	scale = max(-beyondAnyDigit, min(scale, beyondAnyDigit))
	if mode == halfAway {
		return d.Round(scale)
	}
	kept := d.Trunc(scale)
	if mode == towardZero || mode == down && d.Sign() > 0 || mode == up && d.Sign() < 0 || kept.Cmp(d) == 0 {
		return kept
	}
	if mode == halfEven {
		half := types.NewDecimal(5, 1)
		if isTie := d.Sub(kept).Abs().Cmp(types.NewDecimal(5, scale+1)) == 0; !isTie {
			return d.Round(scale)
		}
		return d.Mul(half).Round(scale).Quo(half)
	}
	return kept.Add(types.NewDecimal(int64(d.Sign()), scale))
}

// biases returns what to add to the magnitude of a positive or a negative number, so that
// dividing it by a unit rounds it.
func (mode rounding) biases(unit uint64) (positive, negative uint64) {
	switch mode {
	case halfAway:
		return unit / 2, unit / 2
	case down:
		return 0, unit - 1
	case up:
		return unit - 1, 0
	}
	return 0, 0
}

// divide divides integers by a positive unit.
func (mode rounding) divide(dst, src []int64, unit int64) {
	positive, negative := mode.biases(uint64(unit))
	by := newDivisor(uint64(unit))
	for i, n := range src[:len(dst)] {
		sign := n >> 63
		magnitude := uint64((n^sign)-sign) + positive + (negative-positive)&uint64(sign)
		dst[i] = (int64(by.divide(magnitude)) ^ sign) - sign
	}
}

// exact rounds an exact vector to a scale.
func (mode rounding) exact(v *vector.Vector, scale int, out *vector.Vector) error {
	switch {
	case v.Form == vector.Ints && v.Scale <= scale:
		return identity(columns{v}, v.Len(), out)
	case v.Form == vector.Ints && mode != halfEven && v.Scale-scale <= vector.MaxScale:
		results := out.MakeInts(len(v.Ints), max(scale, 0))
		if mode.divide(results, v.Ints, vector.Pow10(v.Scale-scale)); scale >= 0 || scaleInts(results, results, vector.Pow10(-scale)) {
			out.InheritNulls(v)
			return nil
		}
	}
	return eachRow(columns{v}, v.Len(), out, vector.Ints, func(i int) error { return appendNumber(out, mode.decimal(v.Decimal(i), scale)) })
}

// scaledFloat gives the digits that are left when a float is rounded to some decimals. ROUND follows
// Oracle's formula, which scales the float and then rounds it to a whole number. TRUNC cuts the digits
// that the float is shown with, so it leaves 4.35d as it is, although 100 times that is below 435.
func (mode rounding) scaledFloat(f, factor float64) (coefficient int64, ok bool) {
	scaled := f * factor
	if mode == halfAway {
		scaled = float64(scaled) + math.Copysign(justUnderHalf, f)
	} else if scaled = math.RoundToEven(scaled); math.Abs(scaled/factor) > math.Abs(f) {
		scaled -= math.Copysign(1, f)
	}
	return int64(scaled), math.Abs(scaled) < 1e15
}

func (mode rounding) scalesFloats(scale int) bool {
	return 0 <= scale && scale <= vector.MaxScale && (mode == halfAway || mode == towardZero)
}

// floats rounds floats to a NUMBER of some decimals, or reports that one is too large.
func (mode rounding) floats(v *vector.Vector, scale int, out *vector.Vector) bool {
	results, factor := out.MakeInts(len(v.Floats), scale), math.Pow10(scale)
	for i, f := range v.Floats {
		var ok bool
		if results[i], ok = mode.scaledFloat(f, factor); !ok && !isNull(v, i) {
			return false
		}
	}
	out.InheritNulls(v)
	return true
}

// float is floats for one value of any size.
func (mode rounding) float(f float64, scale int) (types.Decimal, error) {
	if n, ok := mode.scaledFloat(f, math.Pow10(scale)); ok && mode.scalesFloats(scale) {
		return types.NewDecimal(n, scale), nil
	}
	d, err := floatAsNumber(f)
	return mode.decimal(d, scale), err
}

// toDecimals makes the kernel of ROUND(x [, decimals]) or one of its kin, with a NUMBER result.
func (mode rounding) toDecimals(r *request) Kernel {
	if mode != towardZero || r.Args[0].Kind != float {
		return mode.numbersToDecimals(r)
	}
	var digits vector.Vector // A BINARY_FLOAT is shown with fewer than the double that holds it.
	convert, cut := floatToNumber(r), mode.numbersToDecimals(r)
	return func(args columns, rows int, out *vector.Vector) error {
		if err := convert(args[:1], rows, &digits); err != nil {
			return err
		}
		return cut(append(columns{&digits}, args[1:]...), rows, out)
	}
}

func (mode rounding) numbersToDecimals(r *request) Kernel {
	var wholes vector.Vector
	return func(args columns, rows int, out *vector.Vector) error {
		v := args[0]
		if !r.NoFastPaths && (len(args) == 1 || isUniform(args[1])) {
			if scale := intOr(args, 1, 0, 0); v.Form != vector.Floats {
				return mode.exact(v, scale, out)
			} else if mode.scalesFloats(scale) && mode.floats(v, scale, out) {
				return nil
			} else if scale < 0 && mode.scalesFloats(0) && towardZero.floats(v, 0, &wholes) { // No fraction can tip tens.
				return mode.exact(&wholes, scale, out)
			}
		}
		return eachRow(args, rows, out, vector.Ints, func(i int) error {
			if v.Form != vector.Floats {
				return appendNumber(out, mode.decimal(v.Decimal(i), intOr(args, 1, i, 0)))
			}
			d, err := mode.float(v.Floats[i], intOr(args, 1, i, 0))
			if err != nil {
				return err
			}
			return appendNumber(out, d)
		})
	}
}

// toWholeFloat rounds floats to whole floats. Adding 0 turns -0 into 0.
func (mode rounding) toWholeFloat(args columns, rows int, out *vector.Vector) error {
	switch results := out.MakeFloats(rows); mode {
	case halfAway:
		for i, f := range args[0].Floats {
			results[i] = math.Trunc(f+math.Copysign(justUnderHalf, f)) + 0
		}
	case down:
		for i, f := range args[0].Floats {
			results[i] = math.Floor(f)
		}
	case up:
		for i, f := range args[0].Floats {
			results[i] = math.Ceil(f) + 0
		}
	default:
		for i, f := range args[0].Floats {
			results[i] = math.Trunc(f) + 0
		}
	}
	out.InheritNulls(args[0])
	return nil
}
