package agg

import (
	"sync/atomic"

	"github.com/lakebook/lakebook/engine/internal/hashtab"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// result is the merged groups as a scan, so that workers share the finishing of the
// functions. A morsel is the groups that one run was first to meet.
type result struct {
	*Aggregation
	runs    []hashtab.Run
	groups  int
	tally   *tally
	claimed atomic.Int64
}

func (r *result) Close() {}

func (r *result) NewReader() source.Reader {
	return &reader{result: r, columns: make([]finisher, r.keys+len(r.calls))}
}

type reader struct {
	*result
	run      *hashtab.Run
	from, to int // The batch, among the run's firsts.
	ids      []uint32
	columns  []finisher
}

func (r *reader) NextMorsel() (int, bool, error) {
	number := int(r.claimed.Add(1) - 1)
	if number >= len(r.runs) {
		return 0, false, nil
	}
	r.run, r.to = &r.runs[number], 0
	return number, true, nil
}

func (r *reader) Bounds(int) source.Bounds { return source.Bounds{} }

func (r *reader) NextBatch() (int, error) {
	r.from, r.to = r.to, min(len(r.run.Firsts), r.to+r.settings.BatchSize())
	return r.to - r.from, nil
}

func (r *reader) Column(column int, selection vector.Selection) (*vector.Vector, error) {
	if selection == nil {
		selection = vector.All(r.to - r.from)
	}
	f := &r.columns[column]
	if r.ids = mem.Resize(r.ids, len(selection)); column < r.keys {
		vector.Pick(r.ids, r.run.Firsts[r.from:], selection)
		vector.Gather(&f.out, r.run.Table.Keys.Columns[column], r.ids)
		return &f.out, nil
	}
	for i, row := range selection {
		r.ids[i] = uint32(r.run.First + r.from + int(row))
	}
	c := r.calls[column-r.keys]
	switch {
	case c.ordered != nil:
		vector.Gather(&f.out, c.ordered.values, r.ids)
		return &f.out, nil
	case c.distinct != nil:
		return f.finish(c.formula, c.distinct.tally, c.measures, r.ids)
	}
	return f.finish(c.formula, r.tally, c.measures, r.ids)
}
