package source

import (
	"sync/atomic"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

const batchesPerMorsel = 8

// ScanBatches returns a scan of rows that are in memory, in batches of any length.
func ScanBatches(batches []*vector.Batch, batchSize int) Scan {
	s := &memoryScan{batchSize: batchSize}
	for _, batch := range batches {
		s.add(batch, batch.Rows)
	}
	return s
}

// ScanRows returns a scan of some rows of a batch of any length, in the order given.
func ScanRows(batch *vector.Batch, order []uint32, batchSize int) Scan {
	s := &memoryScan{batchSize: batchSize, order: order}
	s.add(batch, len(order))
	return s
}

type memoryMorsel struct {
	batch    *vector.Batch
	from, to int
}

type memoryScan struct {
	morsels   []memoryMorsel
	order     []uint32 // Nil for the stored order.
	claimed   atomic.Int64
	batchSize int
}

func (s *memoryScan) add(batch *vector.Batch, rows int) {
	for from, size := 0, batchesPerMorsel*s.batchSize; from < rows; from += size {
		s.morsels = append(s.morsels, memoryMorsel{batch, from, min(rows, from+size)})
	}
}

func (s *memoryScan) NewReader() Reader { return &memoryReader{scan: s} }
func (s *memoryScan) Close()            {}

type memoryReader struct {
	scan           *memoryScan
	morsel         memoryMorsel
	from, to       int
	rows           []uint32
	view, selected *vector.Batch
}

func (r *memoryReader) NextMorsel() (int, bool, error) {
	number := int(r.scan.claimed.Add(1) - 1)
	if number >= len(r.scan.morsels) {
		return 0, false, nil
	}
	r.morsel = r.scan.morsels[number]
	if r.to = r.morsel.from; r.view == nil {
		columns := len(r.morsel.batch.Columns)
		r.view, r.selected = vector.NewBatch(columns), vector.NewBatch(columns)
	}
	return number, true, nil
}

func (r *memoryReader) Bounds(int) Bounds { return Bounds{} }

func (r *memoryReader) NextBatch() (int, error) {
	r.from, r.to = r.to, min(r.morsel.to, r.to+r.scan.batchSize)
	return r.to - r.from, nil
}

func (r *memoryReader) Column(column int, selection vector.Selection) (*vector.Vector, error) {
	stored, view, selected := r.morsel.batch.Columns[column], r.view.Columns[column], r.selected.Columns[column]
	if r.scan.order == nil {
		if view.View(stored, r.from, r.to); selection == nil {
			return view, nil
		}
		vector.Gather(selected, view, selection)
		return selected, nil
	}
	rows := r.scan.order[r.from:r.to]
	if selection != nil {
		r.rows = mem.Resize(r.rows, len(selection))
		vector.Pick(r.rows, rows, selection)
		rows = r.rows
	}
	vector.Gather(selected, stored, rows)
	return selected, nil
}
