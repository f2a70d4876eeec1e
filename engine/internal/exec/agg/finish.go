package agg

import (
	"context"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/eval"
	"github.com/lakebook/lakebook/engine/internal/exec/pile"
	"github.com/lakebook/lakebook/engine/internal/exec/sort"
	"github.com/lakebook/lakebook/engine/internal/hashtab"
	"github.com/lakebook/lakebook/engine/internal/parallel"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// Finish merges the workers' groups, and returns a scan of the keys followed by the calls.
func (a *Aggregation) Finish(ctx context.Context) (source.Scan, error) {
	r := &result{Aggregation: a, groups: 1, runs: []hashtab.Run{{Numbers: firstGroup[:1], Firsts: firstGroup[:1]}}}
	var err error
	if a.keys > 0 {
		if r.runs, r.groups, err = a.merge(ctx, func(w *share) *numbering { return w.groups }); err != nil {
			return nil, err
		}
	}
	if err := r.mergeTallies(ctx); err != nil {
		return nil, err
	}
	if len(a.distincts)+len(a.ordered) > 0 {
		if err := r.renumber(ctx); err != nil {
			return nil, err
		}
	}
	for i := range a.distincts {
		if err := r.measureDistinct(ctx, i); err != nil {
			return nil, err
		}
	}
	if err := r.computeOrdered(ctx); err != nil {
		return nil, err
	}
	r.runs = slices.DeleteFunc(r.runs, func(run hashtab.Run) bool { return len(run.Firsts) == 0 })
	return r, nil
}

func (a *Aggregation) merge(ctx context.Context, of func(*share) *numbering) ([]hashtab.Run, int, error) {
	var runs []hashtab.Run
	keys := 0
	for _, w := range a.started() {
		runs = append(runs, of(w).runs...)
	}
	for _, run := range runs {
		keys += run.To - run.From
	}
	if err := a.merging.Add(int64(keys) * hashtab.MergeBytesPerKey); err != nil {
		return nil, 0, err
	}
	return hashtab.Merge(ctx, runs, a.settings.WorkerCount())
}

// runsOf returns the merged runs of a worker's groups.
func (r *result) runsOf(w *share) []hashtab.Run {
	return slices.DeleteFunc(slices.Clone(r.runs), func(run hashtab.Run) bool { return w.groups != nil && run.Table != w.groups.table })
}

func (r *result) mergeTallies(ctx context.Context) error {
	workers := r.started()
	if len(workers) == 1 && (r.keys == 0 || workers[0].groups.table.Len() == r.groups) {
		r.tally = workers[0].tally
		return nil
	}
	runs, largest := make([][]hashtab.Run, len(workers)), int64(0)
	for i, w := range workers {
		runs[i], largest = r.runsOf(w), max(largest, w.tally.size())
	}
	if err := r.merging.Add(largest); err != nil {
		return err
	}
	r.tally = r.plain.newTally(r.settings)
	const groupsPerWorker = 4096 // Fewer are not worth waking one for.
	return parallel.For(ctx, min(r.settings.WorkerCount(), 1+r.groups/groupsPerWorker), len(r.tally.states), func(_, s int) error {
		merged := r.tally.states[s]
		merged.grow(r.groups)
		for i, w := range workers {
			for _, run := range runs[i] {
				if err := ctx.Err(); err != nil {
					return err
				}
				for from := 0; from < len(run.Numbers); from += config.MaxBatchRows {
					merged.merge(run.Numbers[from:min(len(run.Numbers), from+config.MaxBatchRows)], w.tally.states[s], run.From+from)
				}
			}
		}
		return nil
	})
}

// renumber gives the merged group numbers to the pairs and rows that workers have kept.
func (r *result) renumber(ctx context.Context) error {
	if r.keys == 0 {
		return nil
	}
	shares := r.started()
	return parallel.For(ctx, r.settings.WorkerCount(), len(shares), func(_, i int) error {
		w := shares[i]
		merged := make([]uint32, w.groups.table.Len())
		for _, run := range r.runsOf(w) {
			copy(merged[run.From:], run.Numbers)
		}
		for _, pairs := range w.pairs {
			hashtab.Renumber(append(pairs.full, pairs.table), merged)
		}
		w.kept.renumber(ctx, merged)
		return ctx.Err()
	})
}

func (r *result) measureDistinct(ctx context.Context, index int) error {
	runs, _, err := r.merge(ctx, func(w *share) *numbering { return w.pairs[index] })
	if err != nil {
		return err
	}
	d := r.distincts[index]
	d.tally = d.layout.newTally(r.settings)
	d.tally.grow(r.groups)
	inputs, value := eval.Compile(d.inputs, []*plan.Column{d.value}, r.settings), vector.NewBatch(1)
	var ids []uint32
	for _, run := range runs {
		if err := ctx.Err(); err != nil {
			return err
		}
		pairs := run.Table.Keys.Columns
		for rows := range slices.Chunk(run.Firsts, config.MaxBatchRows) {
			if ids = ids[:0]; r.keys > 0 {
				for _, row := range rows {
					ids = append(ids, uint32(pairs[0].Ints[row]))
				}
			}
			vector.GatherBatch(value, &vector.Batch{Columns: pairs[len(pairs)-1:]}, rows)
			in, err := inputs.Run(value)
			if err != nil {
				return err
			}
			d.tally.update(ids, in)
		}
	}
	return r.merging.Add(d.tally.size())
}

func (r *result) computeOrdered(ctx context.Context) error {
	var kept []keptBlock
	for _, w := range r.started() {
		kept = append(kept, w.kept.blocks...)
	}
	slices.SortStableFunc(kept, func(a, b keptBlock) int { return a.morsel - b.morsel })
	blocks, rows := make([]*pile.Block, len(kept)), 0
	for i, k := range kept {
		blocks[i], rows = k.Block, rows+k.Rows
	}
	if err := r.merging.Add(int64(rows) * sort.BytesPerRow); err != nil {
		return err
	}
	groups, err := NewGroups(ctx, blocks, r.groups, r.settings)
	for i := 0; i < len(r.ordered) && err == nil; i++ {
		r.ordered[i].values, err = r.ordered[i].Compute(groups)
	}
	return err
}
