package source

import (
	"slices"
	"sync/atomic"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// ScanBlocks returns a scan of batches of any length, each a morsel. Each reader gets them
// from a loader of its own, and is done with one before it asks for the next.
func ScanBlocks(blocks int, newLoader func() func(block int) (*vector.Batch, error), batchSize int) Scan {
	return &memoryScan{morsels: blocks, newLoader: newLoader, batchSize: batchSize}
}

// ScanBatches returns a scan of batches that are in memory.
func ScanBatches(batches []*vector.Batch, batchSize int) Scan {
	load := func(block int) (*vector.Batch, error) { return batches[block], nil }
	return ScanBlocks(len(batches), func() func(int) (*vector.Batch, error) { return load }, batchSize)
}

// ScanRows returns a scan of some rows of a batch of any length, in the order given.
func ScanRows(batch *vector.Batch, order []uint32, batchSize int) Scan {
	const batchesPerMorsel = 8
	orders := slices.Collect(slices.Chunk(order, batchesPerMorsel*batchSize))
	s := ScanBatches(slices.Repeat([]*vector.Batch{batch}, len(orders)), batchSize).(*memoryScan)
	s.orders = orders
	return s
}

type memoryScan struct {
	morsels   int
	newLoader func() func(int) (*vector.Batch, error)
	orders    [][]uint32 // For each morsel; nil for the stored order.
	claimed   atomic.Int64
	batchSize int
}

func (s *memoryScan) NewReader() Reader { return &memoryReader{scan: s, load: s.newLoader()} }
func (s *memoryScan) Close()            {}

type memoryReader struct {
	scan           *memoryScan
	load           func(int) (*vector.Batch, error)
	block          *vector.Batch
	order          []uint32
	from, to, end  int
	rows           []uint32
	view, selected *vector.Batch
}

func (r *memoryReader) NextMorsel() (number int, ok bool, err error) {
	if number = int(r.scan.claimed.Add(1) - 1); number >= r.scan.morsels {
		return 0, false, nil
	}
	if r.block, err = r.load(number); err != nil {
		return 0, false, err
	}
	if r.to, r.end = 0, r.block.Rows; r.scan.orders != nil {
		r.order = r.scan.orders[number]
		r.end = len(r.order)
	}
	if r.view == nil {
		r.view, r.selected = vector.NewBatch(len(r.block.Columns)), vector.NewBatch(len(r.block.Columns))
	}
	return number, true, nil
}

func (r *memoryReader) Bounds(int) Bounds { return Bounds{} }

func (r *memoryReader) NextBatch() (int, error) {
	r.from, r.to = r.to, min(r.end, r.to+r.scan.batchSize)
	return r.to - r.from, nil
}

func (r *memoryReader) Column(column int, selection vector.Selection) (*vector.Vector, error) {
	stored, view, selected := r.block.Columns[column], r.view.Columns[column], r.selected.Columns[column]
	if r.order == nil {
		if view.View(stored, r.from, r.to); selection == nil {
			return view, nil
		}
		vector.Gather(selected, view, selection)
		return selected, nil
	}
	rows := r.order[r.from:r.to]
	if selection != nil {
		r.rows = mem.Resize(r.rows, len(selection))
		vector.Pick(r.rows, rows, selection)
		rows = r.rows
	}
	vector.Gather(selected, stored, rows)
	return selected, nil
}
