// Package sort orders the rows of a pile, stably, without comparing values.
//
// A row's keys make one string of bits that orders as they do. As much of it as fits is put in a
// word above the row's place, and the words are sorted as integers. Rows that tie get the next
// stretch of their strings, and so on, so later keys are read only where they matter.
package sort

import (
	"context"
	"math/bits"
	"slices"
	stdsort "sort"

	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/exec/pile"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/parallel"
	"github.com/lakebook/lakebook/engine/internal/simd"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// Key is a column to order by.
type Key struct {
	Column                 int
	Descending, NullsFirst bool
}

// Order is rows in sorted order.
type Order struct {
	Places []pile.Place
	Shared []uint16 // How many leading keys each row has in common with the one before.
}

// Part returns positions [from, to) of the order.
func (o Order) Part(from, to int) Order { return Order{o.Places[from:to], o.Shared[from:to]} }

// BytesPerRow is the memory of a sort.
const BytesPerRow = 10

const (
	taskRows    = 2 * config.MaxBatchRows // Few enough that their keys stay in cache from stage to stage.
	leastShared = 1 << 14                 // Fewer rows are never worth sharing between workers,
	mostAlone   = 1 << 18                 // and more would keep one from an interrupt for too long.
)

type sorter struct {
	Order
	rows    *pile.Pile
	keys    int
	fields  []field
	workers []worker
	alone   int // The most rows that one worker sorts.
}

// run is positions whose rows tie so far.
type run struct{ from, to int }

// Pile sorts a pile's rows.
func Pile(ctx context.Context, rows *pile.Pile, keys []Key, workers int) (Order, error) {
	s := &sorter{rows: rows, keys: len(keys), workers: make([]worker, parallel.WorkersFor(rows.Rows, workers))}
	s.alone = max(leastShared, min(rows.Rows/(4*len(s.workers)), mostAlone))
	for i, key := range keys {
		if err := s.addFields(ctx, i, key); err != nil {
			return Order{}, err
		}
	}
	s.Order = Order{mem.Make[pile.Place](rows.Rows, rows.Rows), mem.Make[uint16](rows.Rows, rows.Rows)}
	starts := make([]int, len(rows.Blocks)+1)
	for b, block := range rows.Blocks {
		starts[b+1] = starts[b] + block.Rows
	}
	if err := parallel.For(ctx, len(s.workers), len(rows.Blocks), func(_, b int) error {
		places, first := s.Places[starts[b]:starts[b+1]], rows.First(b)
		for row := range places {
			places[row] = first + pile.Place(row)
		}
		return nil
	}); err != nil {
		return Order{}, err
	}
	return s.Order, s.sortTogether(ctx, run{0, rows.Rows}, cursor{})
}

// Batch returns the rows of a flat batch in sorted order.
func Batch(ctx context.Context, b *vector.Batch, keys []Key, workers int) ([]uint32, error) {
	if b.Rows == 0 {
		return nil, nil
	}
	keyed, keys := &vector.Batch{Rows: b.Rows}, slices.Clone(keys)
	for i := range keys {
		keyed.Columns, keys[i].Column = append(keyed.Columns, b.Columns[keys[i].Column]), i
	}
	rows, err := pile.Of(ctx, keyed)
	if err != nil {
		return nil, err
	}
	order, err := Pile(ctx, rows, keys, workers)
	numbers := make([]uint32, len(order.Places))
	for i, place := range order.Places {
		numbers[i] = uint32(rows.Bare(place))
	}
	return numbers, err
}

// sortTogether sorts a run from a cursor on, with all the workers.
func (s *sorter) sortTogether(ctx context.Context, whole run, at cursor) error {
	type task struct {
		run
		at cursor
	}
	var st stage
	for tasks := []task{{whole, at}}; len(tasks) > 0; {
		t := tasks[len(tasks)-1]
		tasks = tasks[:len(tasks)-1]
		s.plan(&st, t.at)
		items, workers := s.Places[t.from:t.to], parallel.WorkersFor(t.to-t.from, len(s.workers))
		batches := slices.Collect(slices.Chunk(items, taskRows))
		if err := parallel.For(ctx, workers, len(batches), func(worker, i int) error {
			st.load(batches[i], &s.workers[worker].reader, s.rows.PlaceBits)
			return nil
		}); err != nil {
			return err
		}
		if err := s.sortWords(ctx, items, workers); err != nil {
			return err
		}
		small, large := s.cut(t.run, &st)
		for _, r := range large {
			if tasks = append(tasks, task{r, st.next}); st.continues(s.Places[r.from]) {
				tasks[len(tasks)-1].at = st.more
			}
		}
		if err := parallel.For(ctx, workers, len(small), func(worker, i int) error {
			return s.workers[worker].finish(ctx, s, small[i], &st)
		}); err != nil {
			return err
		}
	}
	return nil
}

// sortWords divides the large ranges a round at a time, and sorts the small ones as they come.
func (s *sorter) sortWords(ctx context.Context, words []uint64, workers int) error {
	if slices.IsSorted(words) {
		return nil
	}
	const maxRounds = 48 // Far more than any but the worst pivots need.
	for round, ranges := 0, [][]uint64{words}; len(ranges) > 0; round++ {
		halves := make([][]uint64, 2*len(ranges))
		if err := parallel.For(ctx, workers, len(ranges), func(_, i int) error {
			if len(ranges[i]) <= s.alone || round == maxRounds {
				simd.Sort(ranges[i])
			} else {
				halves[2*i], halves[2*i+1] = simd.Divide(ranges[i])
			}
			return nil
		}); err != nil {
			return err
		}
		ranges = slices.DeleteFunc(halves, func(half []uint64) bool { return len(half) < 2 })
	}
	return nil
}

// cut divides a range that is sorted by a stage, where that changes. It returns stretches that one
// worker can finish, and runs that are too large for that.
func (s *sorter) cut(whole run, st *stage) (small, large []run) {
	firstAbove := func(from int, word uint64) int {
		return from + stdsort.Search(whole.to-from, func(i int) bool { return s.Places[from+i]>>s.rows.PlaceBits > word })
	}
	for from := whole.from; from < whole.to; {
		to := firstAbove(from, s.Places[min(whole.to, from+taskRows)-1]>>s.rows.PlaceBits)
		last := s.Places[to-1] >> s.rows.PlaceBits
		switch isLarge := to-from > s.alone && (st.next.field < len(s.fields) || st.continues(s.Places[to-1])); {
		case !isLarge:
			small = append(small, run{from, to})
		case s.Places[from]>>s.rows.PlaceBits == last:
			large = append(large, run{from, to})
		default: // The large run at its end is left for the next turn.
			to = firstAbove(from, last-1)
			small = append(small, run{from, to})
		}
		if from = to; to < whole.to {
			s.Shared[to] = st.keyAt[bits.LeadingZeros64(s.Places[to-1]^s.Places[to])]
		}
	}
	return small, large
}

// Compare orders row i of one batch and row j of another that has the same columns.
func Compare(keys []Key, a *vector.Batch, i int, b *vector.Batch, j int) int {
	for _, key := range keys {
		if order := key.Compare(a.Columns[key.Column], i, b.Columns[key.Column], j); order != 0 {
			return order
		}
	}
	return 0
}

// Compare orders two values as the key does.
func (k Key) Compare(a *vector.Vector, i int, b *vector.Vector, j int) int {
	reversed := k.Descending
	if a.IsNull(i) || b.IsNull(j) {
		reversed = k.NullsFirst
	}
	return vector.Compare(a, i, b, j) * (1 - 2*mem.Bit(reversed))
}
