package bind

import (
	"context"
	"sync/atomic"

	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// series is a table of the numbers from 1 to count.
type series struct {
	description source.Description
	count       int64
}

func newSeries(count int64) source.Table {
	level := source.Column{Name: "LEVEL", Type: types.Of(types.Number), NotNull: true}
	return &series{source.Description{Name: "CONNECT BY LEVEL", Columns: []source.Column{level}}, count}
}

func (s *series) Describe() *source.Description { return &s.description }

func (s *series) Estimate(_ context.Context, columns []int, _ source.Filter) (source.Estimate, error) {
	estimate := source.Estimate{Rows: float64(s.count), Columns: make([]source.ColumnEstimate, len(columns))}
	for i := range estimate.Columns {
		estimate.Columns[i].Distinct = estimate.Rows
	}
	return estimate, nil
}

func (s *series) Scan(_ context.Context, request source.Request) (source.Scan, error) {
	return &seriesScan{count: s.count, batchSize: int64(request.Settings.BatchSize())}, nil
}

type seriesScan struct {
	count, batchSize int64
	claimed          atomic.Int64
}

func (s *seriesScan) NewReader() source.Reader { return &seriesReader{scan: s} }
func (s *seriesScan) Close()                   {}

// seriesReader's batch is the numbers above from up to to, and its morsel goes on up to end.
type seriesReader struct {
	scan          *seriesScan
	from, to, end int64
	out           vector.Vector
}

func (r *seriesReader) NextMorsel() (int, bool, error) {
	const batchesPerMorsel = 32
	number, size := r.scan.claimed.Add(1)-1, batchesPerMorsel*r.scan.batchSize
	r.to, r.end = number*size, min((number+1)*size, r.scan.count)
	return int(number), r.to < r.end, nil
}

func (r *seriesReader) Bounds(int) source.Bounds { return source.Bounds{} }

func (r *seriesReader) NextBatch() (int, error) {
	r.from, r.to = r.to, min(r.to+r.scan.batchSize, r.end)
	return int(r.to - r.from), nil
}

func (r *seriesReader) Column(_ int, selection vector.Selection) (*vector.Vector, error) {
	if selection == nil {
		selection = vector.All(int(r.to - r.from))
	}
	numbers := r.out.MakeInts(len(selection), 0)
	for i, row := range selection {
		numbers[i] = r.from + int64(row) + 1
	}
	return &r.out, nil
}
