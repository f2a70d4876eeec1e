package stats

import (
	"math"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// sampleValues is the most values in a sample, over all columns; but it may always have leastSample rows.
const sampleValues, leastSample = 1 << 18, 1 << 10

// rowSample keeps the rows whose lots are below a threshold, which it halves whenever it holds too
// many. A row's lot comes from its place in the table.
type rowSample struct {
	rows     []sampledRow
	halvings int
}

type sampledRow struct {
	lot    uint64
	values []types.Value
}

func (s *rowSample) admits(lot uint64) bool { return lot <= math.MaxUint64>>s.halvings }

// draw samples a batch, which is told from all others by its place.
func (s *rowSample) draw(batch *vector.Batch, place uint64, columns []columnCollector) {
	for row := range batch.Rows {
		if lot := vector.MixDigests(place, uint64(row)); s.admits(lot) {
			values := make([]types.Value, len(columns))
			for i, v := range batch.Columns {
				values[i] = shortValue(v, row, columns[i].Type.Kind)
			}
			s.rows = append(s.rows, sampledRow{lot, values})
		}
	}
	s.thin(s.halvings)
}

func (s *rowSample) merge(other *rowSample) {
	s.rows = append(s.rows, other.rows...)
	s.thin(max(s.halvings, other.halvings))
}

func (s *rowSample) thin(halvings int) {
	for s.halvings = halvings; ; s.halvings++ {
		s.rows = slices.DeleteFunc(s.rows, func(r sampledRow) bool { return !s.admits(r.lot) })
		if len(s.rows) <= leastSample || len(s.rows) <= sampleValues/max(16, len(s.rows[0].values)) {
			return
		}
	}
}

// histogram returns at most size buckets of about equal shares. A value is never split between two,
// and has its own if there are few enough.
func (s *rowSample) histogram(column, size int) (buckets []source.Bucket) {
	var values []types.Value
	for _, row := range s.rows {
		if value := row.values[column]; !value.IsNull() {
			values = append(values, value)
		}
	}
	slices.SortFunc(values, types.Compare)
	var ends []int // Of each run of equal values.
	for i := range values {
		if i == len(values)-1 || types.Compare(values[i], values[i+1]) != 0 {
			ends = append(ends, i+1)
		}
	}
	total, runStart, bucketStart := float64(len(values)), 0, 0
	for _, end := range ends {
		if len(ends) <= size || end*size/len(values) > bucketStart*size/len(values) {
			buckets = append(buckets, source.Bucket{High: values[end-1],
				Share: float64(end-bucketStart) / total, HighShare: float64(end-runStart) / total})
			bucketStart = end
		}
		runStart = end
	}
	return buckets
}
