package vector

import (
	"math"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/types"
)

// MaxScale is the most decimals that Ints can have.
const MaxScale = 18

var powersOfTen = [MaxScale + 1]int64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18,
}

// Pow10 returns 10^n, for n up to MaxScale.
func Pow10(n int) int64 { return powersOfTen[n] }

// Rescale writes src times 10^digits to dst, which may be src. If that would overflow it
// writes nothing, and returns false.
func Rescale(dst, src []int64, digits int) bool {
	factor := Pow10(digits)
	limit := math.MaxInt64 / factor
	for _, n := range src {
		if n > limit || n < -limit {
			return false
		}
	}
	dst = dst[:len(src)]
	for i, n := range src {
		dst[i] = n * factor
	}
	return true
}

// Widen turns an Ints vector that owns its memory into Decimals.
func (v *Vector) Widen() {
	if v.Form != Ints {
		return
	}
	v.Decimals = mem.Resize(v.Decimals, len(v.Ints))
	for i, n := range v.Ints {
		v.Decimals[i] = types.NewDecimal(n, v.Scale)
	}
	v.Form, v.Scale, v.Ints = Decimals, 0, v.Ints[:0]
}

// RaiseScale gives an exact vector that owns its memory at least scale decimals, and
// widens it if its values then fit no int64.
func (v *Vector) RaiseScale(scale int) {
	switch {
	case v.Form != Ints || scale <= v.Scale:
	case scale <= MaxScale && Rescale(v.Ints, v.Ints, scale-v.Scale):
		v.Scale = scale
	default:
		v.Widen()
	}
}

// AtScale returns the flat, exact v as Ints at a scale no lower than its own, using scratch
// if need be. It returns nil if v is Decimals, or a value would overflow.
func (v *Vector) AtScale(scale int, scratch *Vector) *Vector {
	switch {
	case v.Form != Ints:
		return nil
	case v.Scale == scale:
		return v
	case !Rescale(scratch.MakeInts(len(v.Ints), scale), v.Ints, scale-v.Scale):
		return nil
	}
	scratch.InheritNulls(v)
	return scratch
}
