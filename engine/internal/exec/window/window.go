// Package window computes analytic functions over rows that are stored and sorted.
//
// The rows are cut into slices of whole partitions, and a long slice into pieces, which workers
// take as morsels. A function prepares once for a slice, so that it can then compute any piece
// alone, a column at a time: first every row's frame, and then the values over those frames, at
// a cost that does not depend on their width.
package window

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/exec/agg"
	"github.com/lakebook/lakebook/engine/internal/exec/sort"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// BytesPerRow is about what the functions need for each row of a long partition.
const BytesPerRow = 20

// Window is one run of a window node.
type Window struct {
	Inputs agg.Inputs // What to store of each row.
	Keys   []sort.Key // How to sort the rows.
	// NeedsWholePartitions says that some function cannot be computed in stretches.
	NeedsWholePartitions bool

	node      *plan.Window
	settings  config.Settings
	outputs   []output
	digesters []digester
}

// output is a wanted column: an input passed on, or a function.
type output struct {
	input   int
	prepare function
}

// function prepares for a slice. Once the statement is interrupted, it may return anything.
type function func(s *slice) (evaluator, error)

// evaluator computes a value for each row of a piece. Workers call it at once, for different pieces.
type evaluator func(p *piece) (*vector.Vector, error)

// New prepares a window that gives the wanted columns.
func New(n *plan.Window, want []*plan.Column, settings config.Settings) *Window {
	w := &Window{node: n, settings: settings, outputs: make([]output, len(want))}
	for _, e := range n.Partition {
		w.Keys = append(w.Keys, sort.Key{Column: w.Inputs.Place(e)})
	}
	w.Keys = append(w.Keys, w.Inputs.SortKeys(n.Order)...)
	for i, column := range want {
		if at := slices.IndexFunc(n.Calls, func(c plan.WindowCall) bool { return c.Column == column }); at >= 0 {
			w.outputs[i].prepare = w.function(n.Calls[at])
		} else {
			w.outputs[i].input = w.Inputs.Place(column)
		}
	}
	return w
}

func (w *Window) function(call plan.WindowCall) function {
	switch call.Name {
	case "ROW_NUMBER":
		return func(*slice) (evaluator, error) { return rowNumber, nil }
	case "RANK", "DENSE_RANK", "PERCENT_RANK", "CUME_DIST":
		return ranking(call.Name)
	case "NTILE":
		return ntile(w.argument(call.Args[0]))
	case "LAG", "LEAD":
		return w.neighbour(call)
	case "FIRST_VALUE", "LAST_VALUE", "NTH_VALUE":
		return w.nthValue(call)
	case "RATIO_TO_REPORT":
		return w.ratio(call)
	}
	return w.aggregate(call)
}
