package source

import (
	"math"
	"slices"

	"github.com/lakebook/lakebook/engine/types"
)

// Filter is what the executor will demand of each row. A source may skip rows that fail any
// part of it. Columns are positions in the table's description.
type Filter struct {
	Domains []Domain
	Tests   []Test
	// FirstRows says that the statement will probably stop early, so that a quick estimate is
	// worth more than a good one.
	FirstRows bool
}

// Test is a predicate of any shape, for sources that know its columns to be constant over
// many rows, as partition columns are.
type Test struct {
	Columns []int
	// Passes takes a value for each column. It is safe for concurrent use. It returns true if
	// the predicate fails with an error, which the executor then meets for itself.
	Passes func(values []types.Value) bool
}

// Domain is the values that one column may have. They are held as the column's are. Unless
// OnlyNull is set, NULL is outside the domain; with nothing else set, all else is inside.
type Domain struct {
	Column            int
	OnlyNull          bool
	Values            []types.Value // If not nil, only these, ascending.
	Low, High         types.Value   // NULL for no bound.
	LowOpen, HighOpen bool          // The bound itself is outside.
}

// Bounds is what is known of a column's values in some rows. The zero value knows nothing.
type Bounds struct {
	Min, Max types.Value // No value is outside them, NaN aside. NULL where unknown.
	Attained bool        // Min and Max are values that occur, not just limits.
	NoNaN    bool        // Of floats: NaN is known not to occur.
	NoNulls  bool
	AllNull  bool
}

// Contains reports whether a value is in the domain.
func (d *Domain) Contains(value types.Value) bool {
	if value.IsNull() || d.OnlyNull {
		return value.IsNull() && d.OnlyNull
	}
	return d.overlaps(value, value)
}

// Excludes reports whether no row within the bounds can be in the domain.
func (d *Domain) Excludes(b Bounds) bool {
	switch {
	case d.OnlyNull:
		return b.NoNulls
	case b.AllNull:
		return true
	case b.mayHoldNaN() && d.Contains(types.NewDouble(math.NaN())):
		return false
	}
	return !d.overlaps(b.Min, b.Max)
}

// Covers reports whether every row within the bounds is in the domain.
func (d *Domain) Covers(b Bounds) bool {
	switch {
	case d.OnlyNull:
		return b.AllNull
	case !b.NoNulls:
		return false
	case d.Values == nil && d.Low.IsNull() && d.High.IsNull():
		return true
	case b.mayHoldNaN() || !d.Contains(b.Min) || !d.Contains(b.Max):
		return false
	}
	return d.Values == nil || types.Compare(b.Min, b.Max) == 0
}

func (b Bounds) mayHoldNaN() bool { return !b.NoNaN && (b.Min.Kind.IsFloat() || b.Max.Kind.IsFloat()) }

// overlaps reports whether the domain may have a value in [low, high]; a NULL is no bound.
func (d *Domain) overlaps(low, high types.Value) bool {
	if isBeyond(d.Low, high, d.LowOpen) || isBeyond(low, d.High, d.HighOpen) {
		return false
	}
	if d.Values == nil {
		return true
	}
	first := 0
	if !low.IsNull() {
		first, _ = slices.BinarySearchFunc(d.Values, low, types.Compare)
	}
	return first < len(d.Values) && !isBeyond(d.Values[first], high, false)
}

func isBeyond(low, high types.Value, open bool) bool {
	if low.IsNull() || high.IsNull() {
		return false
	}
	order := types.Compare(low, high)
	return order > 0 || order == 0 && open
}

// Excludes reports whether some domain rules out every row, given each column's bounds.
func (f Filter) Excludes(bounds func(column int) Bounds) bool {
	for i := range f.Domains {
		if d := &f.Domains[i]; d.Excludes(bounds(d.Column)) {
			return true
		}
	}
	return false
}
