package agg

import (
	"context"
	"math/bits"
	"slices"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/compute"
	"github.com/lakebook/lakebook/engine/internal/eval"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/parallel"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

func isPercentile(name string) bool { return strings.HasPrefix(name, "PERCENTILE_") }

// percentile is MEDIAN, PERCENTILE_CONT or PERCENTILE_DISC.
type percentile struct {
	fraction types.Value
	discrete bool
	kind     types.Kind
}

func (o *Ordered) percentile() (p percentile, err error) {
	p = percentile{types.NewExact(types.Number, types.NewDecimal(5, 1)), o.call.Name == "PERCENTILE_DISC", o.call.Column.Typ.Kind}
	if isPercentile(o.call.Name) {
		p.fraction, err = eval.Constant(o.call.Args[0])
	}
	return p, err
}

// locate returns the place among n ordered values, and how far to go on toward the next.
func (p percentile) locate(n int) (place int, weight types.Decimal) {
	exact := p.fraction.Exact.Mul(types.NewDecimal(int64(n-mem.Bit(!p.discrete)), 0))
	whole, _ := exact.Trunc(0).Int64(0)
	if weight = exact.Sub(exact.Trunc(0)); p.discrete {
		return max(0, int(whole)+weight.Sign()-1), types.Decimal{}
	}
	return int(whole), weight
}

// appendOf adds the percentile of n ordered values to out. The one at a place is in row at(place).
func (p percentile) appendOf(out, values *vector.Vector, n int, at func(place int) int) {
	if n == 0 || p.fraction.IsNull() {
		out.AppendNull()
		return
	}
	place, weight := p.locate(n)
	if weight.Sign() == 0 || vector.Compare(values, at(place), values, at(place+1)) == 0 {
		out.AppendRow(values, at(place))
		return
	}
	if values.Form == vector.Floats {
		w := weight.Float64()
		out.AppendFloat(float64((1-w)*values.Floats[at(place)]) + float64(w*values.Floats[at(place+1)]))
		return
	}
	low := values.Decimal(at(place))
	between := low.Add(values.Decimal(at(place + 1)).Sub(low).Mul(weight))
	switch p.kind {
	case types.Date:
		between = between.Round(0)
	case types.Timestamp, types.IntervalDS:
		between = between.Round(9)
	}
	out.AppendDecimal(between)
}

func (p percentile) ofSorted(s *sorted, groups int) *vector.Vector {
	values, out := s.keys[0].Values, vector.New(p.kind)
	for g := 0; g < groups && !s.interrupted(); g++ {
		rows := withoutNulls(s.group(g), values)
		p.appendOf(out, values, len(rows), func(place int) int { return int(rows[place]) })
	}
	return out
}

// bySelection finds the percentiles of integers or floats without sorting them.
func (p percentile) bySelection(ctx context.Context, values *vector.Vector, descending bool, numbers []int64, groups, workers int) (*vector.Vector, error) {
	flip := -int64(mem.Bit(descending))
	keys, starts := keysByGroup(values, flip, numbers, groups)
	const groupsPerTask = 256
	step := 1 + (groupsPerTask-1)*mem.Bit(groups > groupsPerTask*workers)
	if err := parallel.For(ctx, workers, (groups+step-1)/step, func(_, task int) error {
		for g := task * step; g < min(groups, (task+1)*step); g++ {
			group := keys[starts[g]:starts[g+1]]
			if len(group) == 0 {
				continue
			}
			place, _ := p.locate(len(group))
			if selectNth(group, place); place+1 < len(group) {
				group[place+1] = slices.Min(group[place+1:])
			}
		}
		return nil
	}); err != nil {
		return nil, err
	}
	out, pair := vector.New(p.kind), &vector.Vector{Form: values.Form, Scale: values.Scale, Ints: make([]int64, 2), Floats: make([]float64, 2)}
	for g := range groups {
		if g%parallel.StepRows == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		p.appendOf(out, pair, starts[g+1]-starts[g], func(place int) int {
			key := keys[starts[g]+place] ^ flip
			pair.Ints[place%2], pair.Floats[place%2] = key, compute.KeyFloat(key)
			return place % 2
		})
	}
	return out, nil
}

// keysByGroup returns the values that are not NULL as integers, with each group's together.
func keysByGroup(values *vector.Vector, flip int64, numbers []int64, groups int) (keys []int64, starts []int) {
	next, nulls := make([]int, groups+2), values.Nulls
	for row, number := range numbers {
		next[number+2] += mem.Bit(len(nulls) == 0 || !nulls[row])
	}
	for g := 2; g < len(next); g++ {
		next[g] += next[g-1]
	}
	keys = make([]int64, next[groups+1])
	for row, number := range numbers {
		switch {
		case len(nulls) > 0 && nulls[row]:
			continue
		case values.Form == vector.Floats:
			keys[next[number+1]] = compute.FloatKey(values.Floats[row]) ^ flip
		default:
			keys[next[number+1]] = values.Ints[row] ^ flip
		}
		next[number+1]++
	}
	return keys, next[:groups+1]
}

// selectNth puts the nth least key in its place, with none greater before it or less after it.
func selectNth(keys []int64, n int) {
	const small = 16
	for rounds := 4 * bits.Len(uint(len(keys))); len(keys) > small && rounds > 0; rounds-- {
		a, b, c := keys[0], keys[len(keys)/2], keys[len(keys)-1]
		pivot := max(min(a, b), min(max(a, b), c))
		below := moveToFront(keys, pivot, 0)
		if n < below {
			keys = keys[:below]
			continue
		}
		if below == 0 { // The pivot is the least, so set its equals aside.
			if below = moveToFront(keys, pivot, 1); n < below {
				return
			}
		}
		keys, n = keys[below:], n-below
	}
	slices.Sort(keys)
}

// moveToFront gathers the keys below the pivot, or also those equal to it, without branching.
func moveToFront(keys []int64, pivot int64, alsoEqual int) (moved int) {
	for i, key := range keys {
		keys[i], keys[moved] = keys[moved], key
		moved += mem.Bit(key < pivot) | alsoEqual&mem.Bit(key == pivot)
	}
	return moved
}
