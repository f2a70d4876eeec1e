package function

import (
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// Insist returns a condition that is true unless its first argument is false. Then it fails, with
// what violation makes of the row's other arguments, whose types are given.
func Insist(others []types.Type, violation func([]types.Value) error) *Scalar {
	kernel := func(args columns, rows int, out *vector.Vector) error {
		for i := range out.MakeInts(rows, 0) {
			if out.Ints[i] = 1; isNull(args[0], i) || args[0].Decimal(i).Sign() != 0 {
				continue
			}
			values := make([]types.Value, len(others))
			for n, t := range others {
				values[n] = args[n+1].Value(i, t.Kind)
			}
			return violation(values)
		}
		return nil
	}
	// It is volatile so that it is never moved to where it would see other rows.
	return &Scalar{Name: "CHECK", Args: append([]types.Type{types.Of(boolean)}, others...), Result: types.Of(boolean), Volatile: true,
		NewKernel: func() Kernel { return kernel }}
}
