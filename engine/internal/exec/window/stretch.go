package window

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/exec/pile"
	"github.com/lakebook/lakebook/engine/internal/exec/sort"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// A partition that does not fit in memory lies in sorted blocks, and is computed a stretch at a
// time. The slice then holds the wanted blocks, a margin of their neighbours, and two positions
// of padding for each block that is left out:
//
//	| padding | margin | wanted | margin | padding |
//
// Padding repeats the nearest real row. A function with an unbounded frame puts its digest of each
// block there instead, and goes on as usual. Whatever else reaches the padding needs a wider margin.

// ErrNarrowMargin says that a stretch must be tried again, with more blocks around it.
var ErrNarrowMargin = errors.New("a window function reaches beyond the rows in memory")

const paddingPerBlock = 2

// Blocks is the blocks numbered From up to To.
type Blocks struct{ From, To int }

// digester returns, for each of some blocks, two values that together stand for all of its rows.
type digester func(s *slice, starts []uint32) (*vector.Vector, error)

// digest registers a digester, and returns its number.
func (w *Window) digest(d digester) int {
	w.digesters = append(w.digesters, d)
	return len(w.digesters) - 1
}

// Stretcher computes one partition in stretches.
type Stretcher struct {
	*Window
	ctx     context.Context
	starts  []int // The first row of each block, and the end.
	digests []vector.Vector
	runs    int // Of peers, that start in the stretches so far.
}

// NewStretcher takes the first row of each block of a sorted partition, and the end.
func (w *Window) NewStretcher(ctx context.Context, starts []int) *Stretcher {
	return &Stretcher{Window: w, ctx: ctx, starts: starts, digests: make([]vector.Vector, len(w.digesters))}
}

// NeedsDigests reports whether Digest must first see every block, in order.
func (t *Stretcher) NeedsDigests() bool { return len(t.digests) > 0 }

// Digest sums up the rows of some blocks.
func (t *Stretcher) Digest(rows *pile.Pile, order sort.Order, blocks Blocks) error {
	s := t.newScan(t.ctx, rows).newSlice()
	s.Order = order
	var starts []uint32
	for _, start := range t.starts[blocks.From : blocks.To+1] {
		starts = append(starts, uint32(start-t.starts[blocks.From]))
	}
	for i, digest := range t.digesters {
		values, err := digest(s, starts)
		if err = cmp.Or(t.ctx.Err(), err); err != nil {
			return err
		}
		t.digests[i].Append(values)
	}
	return nil
}

// Scan returns a scan of the next wanted blocks, given the rows of those and their margins.
func (t *Stretcher) Scan(rows *pile.Pile, order sort.Order, loaded, wanted Blocks) (source.Scan, error) {
	blocks, scan := len(t.starts)-1, t.newScan(t.ctx, rows)
	s := scan.newSlice()
	s.stretch = stretch{digests: t.digests, front: paddingPerBlock * loaded.From, back: paddingPerBlock * (blocks - loaded.To)}
	s.rowsBefore, s.rowsAfter = t.starts[loaded.From]-s.front, t.starts[blocks]-t.starts[loaded.To]-s.back
	if err := s.start(padOrder(order, s.front, s.back, len(t.Keys))); err != nil {
		return nil, err
	}
	from, to := t.starts[wanted.From]-s.rowsBefore, t.starts[wanted.To]-s.rowsBefore
	s.runsBefore = t.runs - s.runsStartingBefore(from)
	for i := range s.evaluators {
		if err := s.computeAhead(i, from, to); err != nil {
			return nil, err
		}
	}
	t.runs = s.runsBefore + s.runsStartingBefore(to)
	scan.addPieces(s.Order, func() (*slice, error) { return s, nil }, from, to)
	return scan, nil
}

func padOrder(order sort.Order, front, back, keys int) sort.Order {
	first, last, tie := order.Places[:1], order.Places[len(order.Places)-1:], []uint16{uint16(keys)}
	return sort.Order{
		Places: slices.Concat(slices.Repeat(first, front), order.Places, slices.Repeat(last, back)),
		Shared: slices.Concat(slices.Repeat(tie, front+1), order.Shared[1:], slices.Repeat(tie, back)),
	}
}

// stretch is where a slice lies in its partition. The zero value is for whole partitions.
type stretch struct {
	digests               []vector.Vector
	front, back           int // Positions of padding.
	rowsBefore, rowsAfter int // How many more the partition has than the slice, at each end.
	runsBefore            int // Likewise, of peers.
}

func (t *stretch) isPadded() bool { return t.front+t.back > 0 }

// outerBounds returns the positions that a partition would start and end at, if the slice had it all.
func (t *stretch) outerBounds(o overlap) (start, end int) {
	return o.start - t.rowsBefore, o.end + t.rowsAfter
}

func (s *slice) runsStartingBefore(position int) int {
	runs, _ := slices.BinarySearch(s.peers(), uint32(position))
	return runs
}

// checkMargin fails if one of some edges touches the padding, and so may belong beyond it.
func (s *slice) checkMargin(edges ...uint32) error {
	if s.front > 0 && int(slices.Min(edges)) <= s.front || s.back > 0 && int(slices.Max(edges)) >= s.rows()-s.back {
		return ErrNarrowMargin
	}
	return nil
}

// withDigests returns a column of the slice with the ends of another as its padding.
func (s *slice) withDigests(column, digests *vector.Vector) *vector.Vector {
	var padded, part vector.Vector
	add := func(v *vector.Vector, from, to int) {
		part.View(v, from, to)
		padded.Append(&part)
	}
	add(digests, 0, s.front)
	add(column, s.front, s.rows()-s.back)
	add(digests, digests.Len()-s.back, digests.Len())
	return &padded
}

// computeAhead replaces an output's evaluator by its results, so that a narrow margin shows
// before any row is given out.
func (s *slice) computeAhead(output, from, to int) error {
	evaluate, p, results := s.evaluators[output], &piece{slice: s}, new(vector.Vector)
	if evaluate == nil {
		return nil
	}
	for p.from = from; p.from < to; p.from = p.to {
		p.to = min(to, p.from+s.pieceRows())
		values, err := evaluate(p)
		if err = cmp.Or(s.ctx.Err(), err); err != nil {
			return err
		}
		results.Append(values)
	}
	s.evaluators[output] = func(p *piece) (*vector.Vector, error) {
		p.out.View(results, p.from-from, p.to-from)
		return &p.out, nil
	}
	return nil
}
