package hashtab

import (
	"context"
	"iter"

	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/parallel"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

const rowsPerTask = 8 * config.MaxBatchRows

// parts yields views of rows [from, to) of a batch of any length, each beside its first row.
func parts(all *vector.Batch, from, to int) iter.Seq2[int, *vector.Batch] {
	return func(yield func(int, *vector.Batch) bool) {
		part := vector.NewBatch(len(all.Columns))
		for at := from; at < to; at += config.MaxBatchRows {
			if part.View(all, at, min(to, at+config.MaxBatchRows)); !yield(at, part) {
				return
			}
		}
	}
}

// eachPart calls work in parallel for the parts of a batch.
func eachPart(ctx context.Context, all *vector.Batch, workers int, work func(worker, from int, part *vector.Batch)) error {
	return parallel.For(ctx, workers, (all.Rows+rowsPerTask-1)/rowsPerTask, func(worker, task int) error {
		for from, part := range parts(all, task*rowsPerTask, min(all.Rows, (task+1)*rowsPerTask)) {
			work(worker, from, part)
		}
		return nil
	})
}
