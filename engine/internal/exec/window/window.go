// Package window computes analytic functions over rows that are stored and sorted.
//
// The rows are cut into slices of whole partitions, which workers take as morsels. Within a
// slice each function is computed a column at a time: first every row's frame, and then the
// values over those frames, at a cost that does not depend on their width.
package window

import (
	"cmp"
	"context"
	"slices"
	stdsort "sort"
	"sync/atomic"

	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/exec/agg"
	"github.com/lakebook/lakebook/engine/internal/exec/sort"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

const batchesPerSlice = 8

// Window is one run of a window node.
type Window struct {
	Inputs agg.Inputs     // What to store of each row.
	Order  []plan.SortKey // How to sort the rows.

	node     *plan.Window
	settings config.Settings
	outputs  []output
	operands int // The first so many inputs are keys and arguments.
}

// output is a wanted column: an input passed on, or a function.
type output struct {
	input   int
	compute function
}

// function computes a value for each row of a slice. It may use out for them. Once the
// statement is interrupted, it may return any vector.
type function func(s *slice, out *vector.Vector) (*vector.Vector, error)

// New prepares a window that gives the wanted columns.
func New(n *plan.Window, want []*plan.Column, settings config.Settings) *Window {
	w := &Window{node: n, settings: settings}
	for _, e := range n.Partition {
		w.Order = append(w.Order, plan.SortKey{Expr: e})
	}
	w.Order = append(w.Order, n.Order...)
	for _, key := range w.Order {
		w.Inputs.Place(key.Expr)
	}
	w.outputs = make([]output, len(want))
	for i, column := range want {
		if at := slices.IndexFunc(n.Calls, func(c plan.WindowCall) bool { return c.Column == column }); at >= 0 {
			w.outputs[i].compute = w.prepare(n.Calls[at])
		}
	}
	w.operands = len(w.Inputs)
	for i, column := range want {
		if w.outputs[i].compute == nil {
			w.outputs[i].input = w.Inputs.Place(column)
		}
	}
	return w
}

func (w *Window) prepare(call plan.WindowCall) function {
	switch call.Name {
	case "ROW_NUMBER", "RANK", "DENSE_RANK", "PERCENT_RANK", "CUME_DIST":
		return ranking(call.Name)
	case "NTILE":
		return ntile(w.Inputs.Place(call.Args[0]))
	case "LAG", "LEAD":
		return w.neighbour(call)
	case "FIRST_VALUE", "LAST_VALUE", "NTH_VALUE":
		return w.nthValue(call)
	case "RATIO_TO_REPORT":
		return w.ratio(call)
	}
	return w.aggregate(call)
}

// Scan returns a scan of the wanted columns, given the inputs and their sorted order.
func (w *Window) Scan(ctx context.Context, rows *vector.Batch, order []uint32) source.Scan {
	s := &scan{Window: w, ctx: ctx, stored: rows}
	var partition []sort.Key
	for _, e := range w.node.Partition {
		partition = append(partition, sort.Key{Values: rows.Columns[w.Inputs.Place(e)]})
	}
	for len(order) > 0 {
		end := min(len(order), batchesPerSlice*w.settings.BatchSize())
		last, rest := int(order[end-1]), order[end:]
		end += stdsort.Search(len(rest), func(i int) bool { return !sort.Tie(partition, last, int(rest[i])) })
		s.slices, order = append(s.slices, order[:end]), order[end:]
	}
	return s
}

type scan struct {
	*Window
	ctx     context.Context
	stored  *vector.Batch
	slices  [][]uint32
	claimed atomic.Int64
}

func (s *scan) Close() {}

func (s *scan) NewReader() source.Reader {
	return &reader{
		slice:   slice{scan: s, gathered: make([]vector.Vector, len(s.Inputs)), isGathered: make([]bool, len(s.Inputs))},
		results: make([]*vector.Vector, len(s.outputs)), buffers: make([]vector.Vector, len(s.outputs)), out: vector.NewBatch(len(s.outputs)),
	}
}

type reader struct {
	slice
	left, batch, places []uint32 // Positions in the slice: those to come, and the current ones.
	results             []*vector.Vector
	buffers             []vector.Vector
	out                 *vector.Batch
	positions           []uint32
}

func (r *reader) NextMorsel() (int, bool, error) {
	number := int(r.claimed.Add(1) - 1)
	if number >= len(r.slices) {
		return 0, false, nil
	}
	if err := r.start(r.slices[number]); err != nil {
		return 0, false, err
	}
	clear(r.results)
	r.positions = r.needed(r.positions[:0])
	r.left = r.positions
	return number, true, nil
}

func (r *reader) Bounds(int) source.Bounds { return source.Bounds{} }

func (r *reader) NextBatch() (int, error) {
	n := min(len(r.left), r.settings.BatchSize())
	r.batch, r.left = r.left[:n], r.left[n:]
	return n, nil
}

func (r *reader) Column(column int, selection vector.Selection) (_ *vector.Vector, err error) {
	if selection == nil {
		selection = vector.All(len(r.batch))
	}
	r.places = mem.Resize(r.places, len(selection))
	vector.Pick(r.places, r.batch, selection)
	o, values := r.outputs[column], r.results[column]
	switch {
	case o.compute == nil:
		vector.Pick(r.places, r.rows, r.places)
		values = r.stored.Columns[o.input]
	case values == nil:
		values, err = o.compute(&r.slice, &r.buffers[column])
		if err = cmp.Or(r.ctx.Err(), err); err != nil {
			return nil, err
		}
		r.results[column] = values
	}
	vector.Gather(r.out.Columns[column], values, r.places)
	return r.out.Columns[column], nil
}
