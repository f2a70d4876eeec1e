package exec

import (
	"errors"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/exec/pile"
	"github.com/lakebook/lakebook/engine/internal/exec/sort"
	"github.com/lakebook/lakebook/engine/internal/exec/window"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/spill"
)

const windowBytesPerRow = sort.BytesPerRow + window.BytesPerRow

func (x *execution) window(n *plan.Window, want []*plan.Column, to consumer) error {
	w := window.New(n, want, x.Settings)
	contenders := func(to consumer) error {
		return x.evaluate(n.Input, w.Inputs, to.behind(func(_ int, next push) push { return w.Prefilter(next) }))
	}
	give := func(scan source.Scan) error { return x.read(scan, want, want, to) }
	one := sorting{
		by: w.Keys, bytesPerRow: windowBytesPerRow,
		use: func(rows *pile.Pile, order sort.Order) error { return give(w.Scan(x.ctx, rows, order)) },
	}
	one.useTies = func(partition *store) error {
		if w.NeedsWholePartitions {
			return x.sortStore(partition, &one, maxDepth)
		}
		return x.windowInStretches(w, w.Keys[len(n.Partition):], partition, give)
	}
	all := one
	if all.divideBy = w.Keys[:len(n.Partition)]; len(all.divideBy) > 0 {
		all.useTies = func(partition *store) error { return x.sortStore(partition, &one, 0) }
	}
	return x.sortRows(contenders, w.Inputs, &all)
}

// windowInStretches computes a partition that does not fit in memory.
func (x *execution) windowInStretches(w *window.Window, order []sort.Key, partition *store, give func(source.Scan) error) error {
	sorted := x.newStore(partition.exprs, new(spill.File))
	defer sorted.close()
	sorted.spilled.Store(true)
	if err := x.collectInto(sorted, func(to consumer) error {
		return x.sortStore(partition, x.sortingFor(order, partition.placeholders(), to), 0)
	}); err != nil {
		return err
	}
	starts := make([]int, len(sorted.blocks)+1)
	for i, b := range sorted.blocks {
		starts[i+1] = starts[i] + b.rows
	}
	stretcher, stretches := w.NewStretcher(x.ctx, starts), x.stretchesOf(sorted)
	load := func(blocks window.Blocks, use func(*pile.Pile, sort.Order) error) error {
		return x.sortStore(x.onDisk(sorted, blocks), &sorting{by: w.Keys, bytesPerRow: windowBytesPerRow, use: use}, maxDepth)
	}
	for i := 0; i < len(stretches) && stretcher.NeedsDigests(); i++ {
		if err := load(stretches[i], func(rows *pile.Pile, order sort.Order) error {
			return stretcher.Digest(rows, order, stretches[i])
		}); err != nil {
			return err
		}
	}
	for margin := 1; len(stretches) > 0; {
		wanted := stretches[0]
		loaded := window.Blocks{From: max(0, wanted.From-margin), To: min(len(sorted.blocks), wanted.To+margin)}
		switch err := load(loaded, func(rows *pile.Pile, order sort.Order) error {
			scan, err := stretcher.Scan(rows, order, loaded, wanted)
			if err != nil {
				return err
			}
			return give(scan)
		}); {
		case errors.Is(err, window.ErrNarrowMargin):
			margin *= 2
		case err != nil:
			return err
		default:
			stretches = stretches[1:]
		}
	}
	return nil
}

// stretchesOf divides blocks on disk into runs that leave room for margins, and for the functions' copies.
func (x *execution) stretchesOf(s *store) []window.Blocks {
	room, used, stretches := x.allowance(0).Limit()/4, int64(0), []window.Blocks{{}}
	for i, b := range s.blocks {
		if used > room {
			used, stretches = 0, append(stretches, window.Blocks{From: i})
		}
		used, stretches[len(stretches)-1].To = used+b.extent.Length+windowBytesPerRow*int64(b.rows), i+1
	}
	return stretches
}

// onDisk returns a store of some blocks of another, which has none in memory.
func (x *execution) onDisk(s *store, blocks window.Blocks) *store {
	part := x.newStore(s.exprs, s.file)
	part.spilled.Store(true)
	part.blocks = slices.Clone(s.blocks[blocks.From:blocks.To])
	for _, b := range part.blocks {
		part.rows, part.bytes = part.rows+b.rows, part.bytes+b.extent.Length
	}
	return part
}
