package function

import (
	"math"
	"strconv"

	"github.com/lakebook/lakebook/engine/internal/mem"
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

// floats rounds floats to a NUMBER of some decimals, or reports that one is not within reach.
func (mode rounding) floats(v *vector.Vector, scale int, out *vector.Vector) bool {
	if scale < 0 || scale > vector.MaxScale || mode != halfAway && mode != towardZero {
		return false
	}
	bias := 0.5
	if mode == towardZero {
		bias = 0
	}
	results, factor := out.MakeInts(len(v.Floats), scale), math.Pow10(scale)
	for i, f := range v.Floats {
		x := math.Abs(f)*factor + bias
		if !(x < 1e14) && !isNull(v, i) {
			return false
		}
		// The product is a little inexact, which matters only if it is next to a step.
		n := int64(x)
		if fraction, doubt := x-float64(n), x*1e-15; x < 1e14 && (fraction < doubt || fraction >= 1-doubt) {
			n = int64(x + 0.5)
			n -= int64(mem.Bit(fallsShort(math.Abs(f), factor, n, bias)))
		}
		sign := int64(math.Float64bits(f)) >> 63
		results[i] = (n ^ sign) - sign
	}
	out.InheritNulls(v)
	return true
}

// fallsShort reports whether the 17 digits of x, times factor, are below step - bias, which they
// are very near.
func fallsShort(x, factor float64, step int64, bias float64) bool {
	product := float64(x * factor)
	shortfall := (float64(step) - bias - product) - math.FMA(x, factor, -product)
	return shortfall > math.Pow10(types.NewDecimal(step-1, 0).Magnitude()-17)/2
}

// allDigits returns the 17 digits of a float that Oracle rounds from.
func allDigits(f float64) (types.Decimal, error) {
	if size := math.Abs(f); !(size < 1e126) || size < 1<<53 && f == math.Trunc(f) {
		return floatAsNumber(f)
	}
	var buffer [32]byte
	d, _ := types.ScanDecimal(strconv.AppendFloat(buffer[:0], f, 'e', 16, 64))
	return d, nil
}

// toDecimals makes the kernel of ROUND(x [, decimals]) or one of its kin, with a NUMBER result.
func (mode rounding) toDecimals(r *request) Kernel {
	return func(args columns, rows int, out *vector.Vector) error {
		v := args[0]
		if !r.NoFastPaths && (len(args) == 1 || isUniform(args[1])) {
			if scale := intOr(args, 1, 0, 0); v.Form != vector.Floats {
				return mode.exact(v, scale, out)
			} else if mode.floats(v, scale, out) {
				return nil
			}
		}
		return eachRow(args, rows, out, vector.Ints, func(i int) (err error) {
			var d types.Decimal
			if v.Form != vector.Floats {
				d = v.Decimal(i)
			} else if d, err = allDigits(v.Floats[i]); err != nil {
				return err
			}
			return appendNumber(out, mode.decimal(d, intOr(args, 1, i, 0)))
		})
	}
}

// toWholeFloat rounds floats to whole floats. Adding 0 turns -0 into 0.
func (mode rounding) toWholeFloat(args columns, rows int, out *vector.Vector) error {
	const justUnderHalf = 0.49999999999999994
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
