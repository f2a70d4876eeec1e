package function

import (
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// NextValue returns a function of no arguments whose values come from draw, which fills a slice.
func NextValue(name string, draw func([]int64) error) *Scalar {
	kernel := func(_ columns, rows int, out *vector.Vector) error { return draw(out.MakeInts(rows, 0)) }
	return &Scalar{Name: name, Result: types.Of(number), Volatile: true, NewKernel: func() Kernel { return kernel }}
}
