package source

import (
	"context"
	"sync/atomic"

	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// Generate returns a table whose rows are computed when it is scanned, as those of a
// dictionary view or a table function are.
func Generate(name string, columns []Column, rows func(context.Context) ([][]types.Value, error)) Table {
	return &generated{Description{Name: name, Columns: columns}, rows}
}

type generated struct {
	description Description
	rows        func(context.Context) ([][]types.Value, error)
}

func (g *generated) Describe() *Description { return &g.description }

func (g *generated) Estimate(_ context.Context, columns []int, _ Filter) (Estimate, error) {
	const typicalRows = 100
	return Estimate{Rows: typicalRows, Columns: make([]ColumnEstimate, len(columns))}, nil
}

func (g *generated) Scan(ctx context.Context, request Request) (Scan, error) {
	rows, err := g.rows(ctx)
	if err != nil {
		return nil, err
	}
	all := &vector.Batch{Rows: len(rows)}
	for _, column := range request.Columns {
		values := vector.New(g.description.Columns[column].Type.Kind)
		for _, row := range rows {
			values.AppendValue(row[column])
		}
		all.Columns = append(all.Columns, values)
	}
	return ScanBatches([]*vector.Batch{all}, request.Settings.BatchSize()), nil
}

// ScanBatches returns a scan of rows that are in memory, in batches of any length.
func ScanBatches(batches []*vector.Batch, batchSize int) Scan {
	const batchesPerMorsel = 16
	s := &memoryScan{batchSize: batchSize}
	for _, batch := range batches {
		for from := 0; from < batch.Rows; from += batchesPerMorsel * batchSize {
			s.morsels = append(s.morsels, memoryMorsel{batch, from, min(batch.Rows, from+batchesPerMorsel*batchSize)})
		}
	}
	return s
}

type memoryMorsel struct {
	batch    *vector.Batch
	from, to int
}

type memoryScan struct {
	morsels   []memoryMorsel
	claimed   atomic.Int64
	batchSize int
}

func (s *memoryScan) NewReader() Reader { return &memoryReader{scan: s} }
func (s *memoryScan) Close()            {}

type memoryReader struct {
	scan           *memoryScan
	left           memoryMorsel
	view, selected *vector.Batch
}

func (r *memoryReader) NextMorsel() (int, bool, error) {
	number := int(r.scan.claimed.Add(1) - 1)
	if number >= len(r.scan.morsels) {
		return 0, false, nil
	}
	r.left = r.scan.morsels[number]
	if r.view == nil {
		r.view, r.selected = vector.NewBatch(len(r.left.batch.Columns)), vector.NewBatch(len(r.left.batch.Columns))
	}
	return number, true, nil
}

func (r *memoryReader) Bounds(int) Bounds { return Bounds{} }

func (r *memoryReader) NextBatch() (int, error) {
	end := min(r.left.to, r.left.from+r.scan.batchSize)
	r.view.View(r.left.batch, r.left.from, end)
	r.left.from = end
	return r.view.Rows, nil
}

func (r *memoryReader) Column(column int, selection vector.Selection) (*vector.Vector, error) {
	if selection == nil {
		return r.view.Columns[column], nil
	}
	vector.Gather(r.selected.Columns[column], r.view.Columns[column], selection)
	return r.selected.Columns[column], nil
}
