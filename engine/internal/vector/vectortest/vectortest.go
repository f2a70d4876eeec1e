// Package vectortest makes random columns, in every form that the same values can take.
package vectortest

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// Source draws the values of one column.
type Source struct {
	Kind types.Kind
	Next func() types.Value
}

// NewSource picks a kind of column: ascending, narrow, wide, fractional, float or text, with
// few or many distinct values, and perhaps NULLs.
func NewSource(r *rand.Rand) Source {
	spread, nulls, last := int64(1)<<r.IntN(16), r.IntN(3) == 0, int64(0)
	number := func(n int64, scale int) types.Value { return types.NewExact(types.Number, types.NewDecimal(n, scale)) }
	specials := []float64{math.NaN(), -math.NaN(), math.Inf(1), math.Inf(-1), 0, math.Copysign(0, -1)}
	sources := []Source{
		{types.Number, func() types.Value { last += r.Int64N(2); return number(last, 0) }},
		{types.Number, func() types.Value { return number(r.Int64N(spread)-spread/2, 0) }},
		{types.Number, func() types.Value { return number((r.Int64N(spread)-spread/2)*(1<<61-1), 0) }},
		{types.Number, func() types.Value { return number(r.Int64N(spread), r.IntN(3)*r.IntN(12)) }},
		{types.Number, func() types.Value { return number((r.Int64N(spread)-spread/2)*86400+r.Int64N(500)/499*60, 0) }},
		{types.BinaryDouble, func() types.Value { return types.NewDouble(float64(r.Int64N(spread)-spread/2) / 8) }},
		{types.BinaryDouble, func() types.Value { return types.NewDouble(specials[r.IntN(len(specials))]) }},
		{types.Varchar, func() types.Value {
			n := r.Int64N(spread)
			return types.NewText(strconv.FormatInt(n*n*n, 7) + strings.Repeat("\x00", mem.Bit(n%1000 == 999)))
		}},
		{types.Varchar, func() types.Value {
			n := r.Int64N(spread)
			return types.NewText(strings.Repeat("\x00a", int(n%11)) + string(rune('a'+n/11)))
		}},
	}
	s := sources[r.IntN(len(sources))]
	return Source{s.Kind, func() types.Value {
		if nulls && r.IntN(50) == 0 {
			return types.Value{}
		}
		return s.Next()
	}}
}

// Values draws n values.
func (s Source) Values(n int) []types.Value {
	values := make([]types.Value, n)
	for i := range values {
		values[i] = s.Next()
	}
	return values
}

// InAnyForm returns the values as a vector that may be rescaled, widened or coded.
func InAnyForm(r *rand.Rand, kind types.Kind, values []types.Value) *vector.Vector {
	v := vector.FromValues(kind, values...)
	switch r.IntN(12) {
	case 0:
		v.RaiseScale(v.Scale + r.IntN(4))
	case 1:
		v.Widen()
	case 2, 3:
		dict, entries, coded := vector.New(kind), map[string]uint32{}, new(vector.Vector)
		codes := coded.MakeCodes(len(values), dict)
		for i, value := range values {
			if _, known := entries[Key(value)]; !known {
				entries[Key(value)] = uint32(dict.Len())
				dict.AppendValue(value)
			}
			codes[i] = entries[Key(value)]
		}
		return coded
	}
	return v
}

// Key returns text that is the same for values that group together.
func Key(values ...types.Value) string {
	var key strings.Builder
	for _, value := range values {
		if value.Kind.IsFloat() && value.Float == 0 {
			value.Float = 0
		}
		key.WriteString(value.Kind.String() + value.String() + "|")
	}
	return key.String()
}
