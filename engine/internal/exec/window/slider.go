package window

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/vector"
)

// slider combines the items of frames, leaving out NULLs. Nothing is ever subtracted.
type slider[T any] struct {
	nulls   []bool
	zero    T
	item    func(position int) T
	combine func(a, b T) T

	// In a slice of several pieces, blocks has the combination of each run of blockRows. A piece can
	// then start on a wide frame without visiting all of it.
	blocks    []T
	blockRows int
}

func newSlider[T any](s *slice, v *vector.Vector, zero T, item func(int) T, combine func(a, b T) T) *slider[T] {
	d := &slider[T]{nulls: v.Nulls, zero: zero, item: item, combine: combine, blockRows: s.settings.BatchSize()}
	if s.rows() >= 2*batchesPerPiece*d.blockRows {
		for from := 0; from+d.blockRows <= s.rows() && s.ctx.Err() == nil; from += d.blockRows {
			d.blocks = append(d.blocks, d.extend(zero, from, from+d.blockRows))
		}
	}
	return d
}

// extend combines the items of a range after others.
func (d *slider[T]) extend(total T, from, to int) T {
	for from < to {
		if to-from >= d.blockRows && from%d.blockRows == 0 && from/d.blockRows < len(d.blocks) {
			total, from = d.combine(total, d.blocks[from/d.blockRows]), from+d.blockRows
			continue
		}
		if len(d.nulls) == 0 || !d.nulls[from] {
			total = d.combine(total, d.item(from))
		}
		from++
	}
	return total
}

// slide emits the combination of each frame. It keeps the frame as two parts: an older one, with
// the combination of every suffix, and a newer one that only grows. So each item is combined
// about twice.
func (d *slider[T]) slide(f frames, emit func(frame int, total T)) {
	var suffixes []T // Of the older part, shortest first.
	newer, first, middle, last, lastStart := d.zero, 0, 0, 0, int(slices.Max(f.starts))
	for i := range f.starts {
		start, end := int(f.starts[i]), int(f.ends[i])
		if start < first || end < last || start >= last {
			newer, middle, last = d.zero, start, start
		}
		if first = start; start > middle {
			suffixes, newer, middle = suffixes[:0], d.zero, min(end, lastStart)
			for at, suffix := middle-1, d.zero; at >= start; at-- {
				if len(d.nulls) == 0 || !d.nulls[at] {
					suffix = d.combine(d.item(at), suffix)
				}
				suffixes = append(suffixes, suffix)
			}
			last = middle
		}
		if newer, last = d.extend(newer, last, end), end; start < middle {
			emit(i, d.combine(suffixes[middle-1-start], newer))
		} else {
			emit(i, newer)
		}
	}
}
