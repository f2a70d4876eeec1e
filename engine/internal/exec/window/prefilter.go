package window

import (
	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/exec/sort"
	"github.com/lakebook/lakebook/engine/internal/hashtab"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

const (
	maxContenders   = 16        // For each partition.
	maxContestBytes = 256 << 10 // With more partitions, too few rows are dropped for it to pay.
)

// Prefilter returns one worker's stage for batches of the inputs, which passes on at least
// the rows that will be output.
func (w *Window) Prefilter(next func(*vector.Batch) error) func(*vector.Batch) error {
	keys := len(w.node.Partition)
	if w.node.Top == 0 || w.node.Top > maxContenders || len(w.node.Order) == 0 || w.settings.NoFastPaths {
		return next
	}
	contest, partitions := &sort.Contest{Key: w.Keys[keys], Top: int(w.node.Top)}, hashtab.New(keys, w.settings)
	columns, passed, ids := make([]*vector.Vector, keys), vector.NewBatch(len(w.Inputs)), make([]uint32, config.MaxBatchRows)
	return func(in *vector.Batch) error {
		if contest.Size()+partitions.Keys.Size()/8 > maxContestBytes {
			return next(in)
		}
		for k := range columns {
			columns[k] = in.Columns[w.Keys[k].Column]
		}
		if keys > 0 {
			ids = partitions.Assign(columns, in.Rows)
		}
		switch chosen := contest.Choose(in, ids[:in.Rows], max(1, partitions.Len())); len(chosen) {
		case 0:
			return nil
		case in.Rows:
			return next(in)
		default:
			vector.GatherBatch(passed, in, chosen)
			return next(passed)
		}
	}
}
