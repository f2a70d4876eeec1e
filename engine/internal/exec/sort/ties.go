package sort

import (
	"context"
	"math/bits"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/exec/pile"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/simd"
)

// worker settles ties. It takes many runs through each stage together, so that a run of two rows
// costs no call of its own, and the cache misses of all of them overlap.
type worker struct {
	reader
	stage             stage
	runs, going, done []run // Those of this stage; then those within a text that goes on, and the rest.
	items             []pile.Place
	starts            []uint32
}

// finish completes a stretch that is sorted by a stage.
func (w *worker) finish(ctx context.Context, s *sorter, stretch run, st *stage) error {
	w.going, w.done = w.going[:0], w.done[:0]
	for w.findTies(s, stretch, st); ; {
		at := st.more
		if w.runs, w.going = w.going, w.runs[:0]; len(w.runs) == 0 {
			w.runs, w.done, at = w.done, w.runs, st.next
		}
		if len(w.runs) == 0 || at.field == len(s.fields) {
			return nil
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		st = &w.stage
		s.plan(st, at)
		w.load(s)
		for _, r := range w.runs {
			if items := s.Places[r.from:r.to]; len(items) <= taskRows || !slices.IsSorted(items) {
				simd.Sort(items)
			}
			w.findTies(s, r, st)
		}
	}
}

// load gives the items of all the runs the bits of the worker's stage.
func (w *worker) load(s *sorter) {
	items := w.items[:0]
	for _, r := range w.runs {
		items = append(items, s.Places[r.from:r.to]...)
	}
	w.items = items
	for batch := range slices.Chunk(items, taskRows) {
		w.stage.load(batch, &w.reader, s.rows.PlaceBits)
	}
	for _, r := range w.runs {
		items = items[copy(s.Places[r.from:r.to], items):]
	}
}

// findTies notes what each row of a sorted range shares with the one before, and lists its runs.
func (w *worker) findTies(s *sorter, r run, st *stage) {
	items, shared, keyMask := s.Places[r.from:r.to], s.Shared[r.from:r.to], ^uint64(0)<<s.rows.PlaceBits
	if st.next.field == len(s.fields) && st.goesOn == 0 { // Nothing is left to settle ties by.
		for i := 1; i < len(items); i++ {
			shared[i] = st.keyAt[bits.LeadingZeros64((items[i-1]^items[i])&keyMask)]
		}
		return
	}
	w.starts = mem.Resize(w.starts, len(items)+1)
	edges, n, tied := w.starts, 0, 0 // Where runs start and end, in turn.
	for i := 1; i < len(items); i++ {
		difference := (items[i-1] ^ items[i]) & keyMask
		shared[i] = st.keyAt[bits.LeadingZeros64(difference)]
		ties := mem.Bit(difference == 0)
		edges[n] = uint32(i - ties)
		n, tied = n+(ties^tied), ties
	}
	edges[n] = uint32(len(items))
	for i := 0; i < n; i += 2 {
		if tie := (run{r.from + int(edges[i]), r.from + int(edges[i+1])}); st.continues(items[edges[i]]) {
			w.going = append(w.going, tie)
		} else {
			w.done = append(w.done, tie)
		}
	}
}
