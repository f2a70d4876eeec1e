package function

import (
	"math"

	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// Spread is a variance, a covariance, or what derives from them, as computed from sums.
type Spread struct {
	Sample     bool // Divide by n - 1.
	ZeroForOne bool // A sample of one gives 0, not NULL.
	Root       bool
	Correlate  bool
}

// The places of a Spread's sums. Only a correlation has the last two.
const (
	Pairs = iota
	SumX
	SumY
	SumXY
	SumXX
	SumYY
)

// SpreadOf returns the spread that an aggregate function is, if it is one.
func SpreadOf(name string) (s Spread, ok bool) {
	s, ok = map[string]Spread{
		"VARIANCE": {Sample: true, ZeroForOne: true}, "VAR_SAMP": {Sample: true}, "VAR_POP": {},
		"STDDEV": {Sample: true, ZeroForOne: true, Root: true}, "STDDEV_SAMP": {Sample: true, Root: true},
		"STDDEV_POP": {Root: true}, "COVAR_SAMP": {Sample: true}, "COVAR_POP": {}, "CORR": {Correlate: true},
	}[name]
	return s, ok
}

// Degrees returns what, times n, the centred sum is divided by. It is 0 if the result is NULL.
func (s Spread) Degrees(n int64) int64 {
	if s.Sample && n > 0 && (n > 1 || !s.ZeroForOne) {
		return n - 1
	}
	return n
}

// OfSums returns the function that takes exact sums to the spread of that name.
func (s Spread) OfSums(name string, sums []types.Type) *Scalar {
	return &Scalar{Name: name + "_OF_SUMS", Args: sums, Result: types.Of(number), Strict: true, NewKernel: func() Kernel { return s.Exact }}
}

// Exact is the kernel of OfSums.
func (s Spread) Exact(sums columns, rows int, out *vector.Vector) error {
	return eachRow(sums, rows, out, vector.Ints, func(i int) error {
		count := sums[Pairs].Decimal(i)
		centred := func(products, a, b int) types.Decimal {
			return count.Mul(sums[products].Decimal(i)).Sub(sums[a].Decimal(i).Mul(sums[b].Decimal(i)))
		}
		n, _ := count.Int64(0)
		divisor := count.Mul(types.NewDecimal(s.Degrees(n), 0))
		if s.Correlate {
			divisor = squareRoot(centred(SumXX, SumX, SumX).Mul(centred(SumYY, SumY, SumY)))
		}
		if divisor.Sign() == 0 {
			out.AppendNull()
			return nil
		}
		result := centred(SumXY, SumX, SumY).Quo(divisor)
		if s.Root {
			result = squareRoot(result)
		}
		out.AppendDecimal(result)
		return nil
	})
}

// squareRoot refines the float root twice by Newton's method: 16 digits, 32, then all.
func squareRoot(d types.Decimal) types.Decimal {
	root, err := types.DecimalFromFloat(math.Sqrt(d.Float64()))
	if err != nil || root.Sign() == 0 {
		return types.Decimal{}
	}
	half := types.NewDecimal(5, 1)
	for range 2 {
		root = root.Add(d.Quo(root).Sub(root).Mul(half))
	}
	return root
}
