// Package sort orders rows by columns, stably, without comparing them.
//
// Each key yields a sequence of 64-bit words that order as it does: one for a number, and
// one for every seven bytes of a text. Rows are radix sorted by their first word, those that
// tie by their next, and so on, so later words are computed only where they matter.
package sort

import (
	"context"
	"math/bits"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/parallel"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// Key is a flat column to order by.
type Key struct {
	Values                 *vector.Vector
	Descending, NullsFirst bool
}

// BytesPerRow is the working memory of a sort.
const BytesPerRow = 2*16 + 4

const (
	smallRange  = 24      // Up to here, insertion beats a pass.
	sharedRange = 1 << 14 // From here on, a range is worth sharing between workers.
)

type item struct {
	word uint64
	row  uint32
}

// task is a range of items that tie on all before one word of one key.
type task struct {
	from, to    int
	key, offset int  // The offset is into a text.
	loaded      bool // The items hold that word.
}

// Sorter sorts, and keeps its buffers for the next time. The zero value is ready for use.
type Sorter struct {
	items, spare []item
	order        []uint32
	keys         []Key
	ctx          context.Context
}

// Order returns the rows in sorted order, valid until the next call.
func (s *Sorter) Order(ctx context.Context, keys []Key, rows, workers int) ([]uint32, error) {
	s.ctx, s.keys, s.items, s.spare = ctx, keys, mem.Resize(s.items, rows), mem.Resize(s.spare, rows)
	for from, to := range parallel.Steps(ctx, 0, rows) {
		for i := from; i < to; i++ {
			s.items[i].row = uint32(i)
		}
	}
	// Split the large ranges, a round at a time, and finish the small ones as they come.
	share := max(sharedRange, min(rows/(4*workers), 1<<18))
	for tasks := []task{{to: rows}}; len(tasks) > 0; {
		large, small := make([][]task, workers), bundle(tasks)
		err := parallel.For(ctx, workers, len(small), func(worker, i int) error {
			for _, t := range small[i] {
				if t.to-t.from <= share {
					s.finish(t)
				} else {
					s.split(t, func(part task) { large[worker] = append(large[worker], part) })
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		tasks = slices.Concat(large...)
	}
	s.order = mem.Resize(s.order, rows)
	for from, to := range parallel.Steps(ctx, 0, rows) {
		for i := from; i < to; i++ {
			s.order[i] = s.items[i].row
		}
	}
	return s.order, ctx.Err()
}

// abandoned reports whether an interrupt may have cut short a pass over a task's items.
func (s *Sorter) abandoned(t task) bool { return t.to-t.from > parallel.StepRows && s.ctx.Err() != nil }

// bundle groups tasks so that each group is worth handing to a worker.
func bundle(tasks []task) (bundles [][]task) {
	first, rows := 0, 0
	for i, t := range tasks {
		if rows += t.to - t.from; rows >= sharedRange || i == len(tasks)-1 {
			bundles = append(bundles, tasks[first:i+1])
			first, rows = i+1, 0
		}
	}
	return bundles
}

func (s *Sorter) finish(t task) { s.split(t, s.finish) }

// split makes one step of progress on a task, and passes on the ranges that remain unsorted.
func (s *Sorter) split(t task, remaining func(task)) {
	for t.to-t.from > 1 && t.key < len(s.keys) {
		if !t.loaded {
			if t.offset == 0 {
				t = s.setNullsAside(t, remaining)
			}
			if t.to-t.from <= 1 {
				return
			}
			s.load(t)
		}
		if s.abandoned(t) {
			return
		}
		items := s.items[t.from:t.to]
		least, greatest, ordered := survey(items)
		switch {
		case least == greatest:
			t = s.next(t, t.from, t.to)
			continue
		case !ordered && len(items) > smallRange:
			s.distribute(t, least, greatest, remaining)
			return
		case !ordered:
			insertionSort(items)
		}
		s.ties(t, remaining)
		return
	}
}

func survey(items []item) (least, greatest uint64, ordered bool) {
	least, greatest = items[0].word, items[0].word
	descents := 0
	for _, it := range items {
		descents |= mem.Bit(it.word < greatest)
		least, greatest = min(least, it.word), max(greatest, it.word)
	}
	return least, greatest, descents == 0
}

// distribute is one pass of the radix sort, on the highest bits in which the words differ.
func (s *Sorter) distribute(t task, least, greatest uint64, remaining func(task)) {
	if n := t.to - t.from; n <= 512 {
		var ends [1 << 8]uint32
		s.distributeInto(ends[:1<<min(8, bits.Len(uint(n)))], t, least, greatest, remaining)
	} else {
		var ends [1 << 11]uint32
		s.distributeInto(ends[:1<<min(11, bits.Len(uint(n))-1)], t, least, greatest, remaining)
	}
}

func (s *Sorter) distributeInto(ends []uint32, t task, least, greatest uint64, remaining func(task)) {
	items, spare := s.items[t.from:t.to], s.spare[t.from:t.to]
	shift := uint(max(0, bits.Len64(greatest-least)-bits.Len(uint(len(ends)-1)))) & 63
	ends = ends[:(greatest-least)>>shift+1]
	for _, it := range items {
		ends[(it.word-least)>>shift]++
	}
	var start, largest uint32
	for bucket, count := range ends {
		ends[bucket], start, largest = start, start+count, max(largest, count)
	}
	for from, to := range parallel.Steps(s.ctx, 0, len(items)) {
		scatter(spare, items[from:to], ends, least, shift)
	}
	if s.abandoned(t) {
		return
	}
	copy(items, spare)
	if largest <= smallRange { // No item has far to go, so one sweep finishes every bucket.
		insertionSort(items)
		s.ties(t, remaining)
		return
	}
	from := t.from
	for _, end := range ends {
		if to := t.from + int(end); to-from > 1 {
			remaining(task{from, to, t.key, t.offset, true})
		}
		from = t.from + int(end)
	}
}

// scatter moves each item to the end of its bucket.
func scatter(into, items []item, ends []uint32, least uint64, shift uint) {
	for _, it := range items {
		end := &ends[(it.word-least)>>(shift&63)]
		into[*end] = it
		*end++
	}
}

func insertionSort(items []item) {
	for i := 1; i < len(items); i++ {
		it, j := items[i], i
		for ; j > 0 && items[j-1].word > it.word; j-- {
			items[j] = items[j-1]
		}
		items[j] = it
	}
}

// ties passes on each run of equal words in a range that is sorted by them.
func (s *Sorter) ties(t task, remaining func(task)) {
	if t.key == len(s.keys)-1 && s.keys[t.key].Values.Form != vector.Texts {
		return
	}
	for from := t.from; from < t.to && !s.abandoned(t); {
		to := from + 1
		for to < t.to && s.items[to].word == s.items[from].word {
			to++
		}
		if to-from > 1 {
			remaining(s.next(t, from, to))
		}
		from = to
	}
}

// setNullsAside moves the key's NULLs to their end of the range, and returns the rest.
func (s *Sorter) setNullsAside(t task, remaining func(task)) task {
	key := s.keys[t.key]
	if !key.Values.HasNulls() {
		return t
	}
	items, later, first, nulls := s.items[t.from:t.to], s.spare[t.from:t.to], 0, key.Values.Nulls
	for i, it := range items {
		items[first], later[i-first] = it, it
		first += mem.Bit(nulls[it.row] == key.NullsFirst)
	}
	copy(items[first:], later)
	nullRange := task{from: t.from, to: t.to, key: t.key + 1}
	if middle := t.from + first; key.NullsFirst {
		nullRange.to, t.from = middle, middle
	} else {
		nullRange.from, t.to = middle, middle
	}
	if nullRange.to-nullRange.from > 1 {
		remaining(nullRange)
	}
	return t
}
