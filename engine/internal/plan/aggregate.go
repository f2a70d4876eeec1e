package plan

// Aggregate gives a row for each distinct combination of its keys, in order of first
// appearance; with no keys, exactly one row. With no calls it is DISTINCT.
type Aggregate struct {
	Figures
	Input Node
	Keys  []Assignment
	Calls []AggregateCall
}

// AggregateCall computes Column, whose type is the function's result.
//
// COUNT(*) is COUNT with no arguments. LISTAGG takes its text and, if any, a constant
// separator. PERCENTILE_CONT and PERCENTILE_DISC take a constant fraction, and their values
// from OrderBy.
type AggregateCall struct {
	Column   *Column
	Name     string // As package function declares it.
	Args     []Expr
	Distinct bool
	OrderBy  []SortKey // Of WITHIN GROUP, or of KEEP.
	Keep     Keep
}

// Keep restricts an aggregate to the rows that come first or last in its OrderBy.
type Keep uint8

// The forms of KEEP (DENSE_RANK ...).
const (
	KeepAll Keep = iota
	KeepFirst
	KeepLast
)

// Window adds a column for each analytic call. All share one partitioning and order. It
// does not keep its input's order.
type Window struct {
	Figures
	Input     Node
	Partition []Expr
	Order     []SortKey
	Calls     []WindowCall

	// Top is the optimizer's: if above 0, rows whose RANK in their partition is greater are
	// not needed, and every call is ROW_NUMBER or RANK. A filter above still decides.
	Top int64
}

// SeesWholePartition reports whether a frame is the same for every row: all of its partition.
func (w *Window) SeesWholePartition(f Frame) bool {
	reaches := func(b FrameBound) bool {
		return b.Kind == Unbounded || b.Kind == CurrentRow && f.Unit != Rows && len(w.Order) == 0
	}
	return reaches(f.Start) && reaches(f.End)
}

// WindowCall is an aggregate over a frame, or one of ROW_NUMBER, RANK, DENSE_RANK,
// PERCENT_RANK, CUME_DIST, NTILE, LAG, LEAD, FIRST_VALUE, LAST_VALUE, NTH_VALUE and
// RATIO_TO_REPORT, with the arguments that SQL gives them.
type WindowCall struct {
	AggregateCall
	Frame       Frame // The binder fills in the default.
	IgnoreNulls bool
	FromLast    bool
}

// Frame is the rows of its partition that a call sees from the current one.
type Frame struct {
	Unit       FrameUnit
	Start, End FrameBound
}

// FrameUnit is what a frame's offsets count.
type FrameUnit uint8

// The units.
const (
	Rows FrameUnit = iota
	Range
	Groups
)

// FrameBound is one end of a frame. The zero value is unbounded.
type FrameBound struct {
	Kind BoundKind
	// Offset is, in Rows and Groups, their number. In Range it is the value of the ordering
	// key at the bound, such as key - 7, and has the key's type.
	Offset Expr
}

// BoundKind is where a FrameBound lies.
type BoundKind uint8

// The kinds of bound.
const (
	Unbounded BoundKind = iota
	Preceding
	CurrentRow
	Following
)
