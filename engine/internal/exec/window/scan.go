package window

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"

	"github.com/lakebook/lakebook/engine/internal/exec/pile"
	"github.com/lakebook/lakebook/engine/internal/exec/sort"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

const batchesPerPiece = 4

// Scan returns a scan of the wanted columns, given the inputs and their sorted order.
func (w *Window) Scan(ctx context.Context, rows *pile.Pile, order sort.Order) source.Scan {
	s := w.newScan(ctx, rows)
	for from, to := 0, 0; from < rows.Rows; from = to {
		for to = min(rows.Rows, from+w.pieceRows()); to < rows.Rows && int(order.Shared[to]) >= len(w.node.Partition); to++ {
		}
		part := order.Part(from, to)
		var shared func() (*slice, error)
		if to-from >= 2*w.pieceRows() {
			shared = sync.OnceValues(func() (*slice, error) {
				long := s.newSlice()
				return long, long.start(part)
			})
		}
		s.addPieces(part, shared, 0, to-from)
	}
	return s
}

func (w *Window) pieceRows() int { return batchesPerPiece * w.settings.BatchSize() }

func (w *Window) newScan(ctx context.Context, rows *pile.Pile) *scan {
	return &scan{Window: w, ctx: ctx, stored: rows}
}

// addPieces adds morsels for positions [from, to) of a slice.
func (s *scan) addPieces(order sort.Order, shared func() (*slice, error), from, to int) {
	pieces := max(1, (to-from)/s.pieceRows())
	for i := range pieces {
		s.morsels = append(s.morsels, morsel{order, shared, from + i*(to-from)/pieces, from + (i+1)*(to-from)/pieces})
	}
}

type scan struct {
	*Window
	ctx     context.Context
	stored  *pile.Pile
	morsels []morsel
	claimed atomic.Int64
}

// morsel is a piece of a slice.
type morsel struct {
	order    sort.Order
	shared   func() (*slice, error) // Nil if the piece is all of it.
	from, to int
}

func (s *scan) Close() {}

func (s *scan) NewReader() source.Reader {
	n := len(s.outputs)
	return &reader{scan: s, own: s.newSlice(), pieces: make([]piece, n), results: make([]*vector.Vector, n), out: vector.NewBatch(n)}
}

type reader struct {
	*scan
	own     *slice
	current piece
	pieces  []piece // The same, with working memory for each output.
	results []*vector.Vector
	out     *vector.Batch

	needed, left, batch, selected []uint32 // Rows of the piece.
	places                        []pile.Place
}

func (r *reader) NextMorsel() (number int, ok bool, err error) {
	if number = int(r.claimed.Add(1) - 1); number >= len(r.morsels) {
		return 0, false, nil
	}
	m := r.morsels[number]
	r.morsels[number], r.current = morsel{}, piece{slice: r.own, from: m.from, to: m.to} // A finished slice can be collected.
	if m.shared != nil {
		r.current.slice, err = m.shared()
	} else {
		err = r.own.start(m.order)
	}
	if err != nil {
		return 0, false, err
	}
	clear(r.results)
	r.needed = r.current.needed(r.needed[:0])
	r.left = r.needed
	return number, true, nil
}

func (r *reader) Bounds(int) source.Bounds { return source.Bounds{} }

func (r *reader) NextBatch() (int, error) {
	n := min(len(r.left), r.settings.BatchSize())
	r.batch, r.left = r.left[:n], r.left[n:]
	return n, nil
}

func (r *reader) Column(column int, selection vector.Selection) (_ *vector.Vector, err error) {
	rows, out := r.batch, r.out.Columns[column]
	if selection != nil {
		r.selected = mem.Resize(r.selected, len(selection))
		vector.Pick(r.selected, rows, selection)
		rows = r.selected
	}
	if o := r.outputs[column]; o.prepare == nil {
		r.places = mem.Resize(r.places, len(rows))
		vector.Pick(r.places, r.current.Places[r.current.from:], rows)
		r.stored.Columns[o.input].Gather(out, r.places)
		return out, nil
	}
	if r.results[column] == nil {
		p := &r.pieces[column]
		p.slice, p.from, p.to = r.current.slice, r.current.from, r.current.to
		r.results[column], err = p.evaluators[column](p)
		if err = cmp.Or(r.ctx.Err(), err); err != nil {
			return nil, err
		}
	}
	vector.Gather(out, r.results[column], rows)
	return out, nil
}
