package exec

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/eval"
	"github.com/lakebook/lakebook/engine/internal/exec/join"
	"github.com/lakebook/lakebook/engine/internal/hashtab"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

func (x *execution) join(n *plan.Join, want []*plan.Column, to consumer) error {
	j := join.New(x.ctx, n, want, x.Settings)
	if n.Index != nil {
		j.UseIndex(tablePositions(n.Right.(*plan.Scan), j.RightColumns))
		return x.probe(j, n.Left, to)
	}
	stored, rows, err := x.collectWhole(n.Right, j.RightInputs)
	defer stored.close()
	if err != nil || rows.Rows == 0 && !j.KeepsUnmatchedLeft() {
		return err
	}
	if err := x.timed(func() error { return x.build(j, n, rows, stored) }); err != nil {
		return err
	}
	defer func() {
		for _, planned := range n.Filters {
			delete(x.joinFilters, planned)
		}
	}()
	if err := x.probe(j, n.Left, to); err != nil || !j.KeepsRight() {
		return err
	}
	tail, order := j.RightRemainder()
	return x.read(source.ScanRows(tail, order, x.Settings.BatchSize()), j.RightColumns, j.RightColumns,
		to.behind(func(_ int, next push) push { return x.computing(j.RemainderOutputs(), j.RightColumns, next) }))
}

func (x *execution) build(j *join.Join, n *plan.Join, rows *vector.Batch, stored *store) error {
	if err := stored.reserve(int64(rows.Rows) * join.BytesPerRow); err != nil {
		return err
	}
	if err := j.Build(rows); err != nil {
		return err
	}
	x.noteMemory(stored.account.Held())
	for _, planned := range n.Filters {
		if rows.Rows > 0 {
			sieve, domain := j.Filter(planned.Key)
			x.joinFilters[planned] = &joinFilter{sieve, domain}
		}
	}
	return nil
}

func (x *execution) probe(j *join.Join, left plan.Node, to consumer) error {
	if j.KeepsRight() {
		to.rowsWanted = 0
	}
	return x.evaluate(left, slices.Clip(j.LeftInputs), to.behind(func(_ int, next push) push { return j.NewProber(next).Push }))
}

// joinFilter is what a join's build side lets a scan know of one key.
type joinFilter struct {
	sieve  *hashtab.Sieve
	domain source.Domain
}

func (f *joinFilter) newStep(column int) *step {
	return &step{
		selector: eval.ByEntry(f.sieve.NewSifter()), columns: []int{column}, optional: true,
		domain: func() *source.Domain { return &f.domain },
	}
}
