package exec

import (
	"sync/atomic"

	"github.com/lakebook/lakebook/engine/internal/compute"
	"github.com/lakebook/lakebook/engine/internal/eval"
	"github.com/lakebook/lakebook/engine/internal/exec/join"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

func (x *execution) join(n *plan.Join, want []*plan.Column, to consumer) error {
	j := join.New(x.ctx, n, want, x.Settings)
	left := x.evaluating(n.Left, j.LeftInputs)
	if n.Index != nil {
		j.UseIndex(tablePositions(n.Right.(*plan.Scan), j.RightColumns))
		return x.probe(j, left, to)
	}
	right, err := x.collect(n.Right, j.RightInputs)
	defer right.close()
	if err != nil {
		return err
	}
	return x.hashJoin(j, left, right, n.Filters, to, maxDepth*mem.Bit(!j.IsDivisible()))
}

func (x *execution) hashJoin(j *join.Join, left feed, right *store, filters []*plan.JoinFilter, to consumer, depth int) error {
	defer right.release()
	if right.rows == 0 && !j.KeepsUnmatchedLeft() {
		return nil
	}
	blocks, err := x.load(right, right.flatBytes+join.BytesPerRow*int64(right.rows), depth)
	if shouldDivide(err, depth) {
		return x.joinInParts(j, left, right, to, depth)
	}
	if err != nil {
		return err
	}
	if err := x.timed(func() error { return j.Build(blocks) }); err != nil {
		return err
	}
	for _, planned := range filters {
		if right.rows > 0 {
			x.joinFilters[planned] = x.newJoinFilter(j, planned)
			defer delete(x.joinFilters, planned)
		}
	}
	return x.probe(j, left, to)
}

func (x *execution) probe(j *join.Join, left feed, to consumer) error {
	probing := to.behind(func(_ int, next push) push { return j.NewProber(next).Push })
	if j.KeepsRight() {
		probing.rowsWanted = 0
	}
	if err := left(probing); err != nil || !j.KeepsRight() {
		return err
	}
	rows, remainder := j.RightRemainder()
	return x.read(source.ScanRows(rows, remainder, x.Settings.BatchSize()), j.RightColumns, j.RightColumns,
		to.behind(func(_ int, next push) push { return x.computing(j.RemainderOutputs(), j.RightColumns, next) }))
}

func (x *execution) joinInParts(j *join.Join, left feed, right *store, to consumer, depth int) error {
	n := x.partsFor(right, join.BytesPerRow)
	var hasNullKey atomic.Bool
	rights, rightFile, err := x.partition(x.replaying(right), j.RightInputs, n, func() router {
		route := byHash(j.RightKeys, n, depth)()
		return func(b *vector.Batch, routes []uint16) {
			if route(b, routes); compute.AnyNull(b.Columns[j.RightKeys[0]]) {
				hasNullKey.Store(true)
			}
		}
	})
	defer rightFile.Close()
	if right.release(); err != nil {
		return err
	}
	lefts, leftFile, err := x.partition(left, j.LeftInputs, n, byHash(j.LeftKeys, n, depth))
	defer leftFile.Close()
	for i := 0; i < n && err == nil; i++ {
		err = x.hashJoin(j.Part(hasNullKey.Load()), x.replaying(lefts[i]), rights[i], nil, to, depth+1)
	}
	return err
}

// joinFilter is what a join's build side lets a scan know of one key or bound.
type joinFilter struct {
	newSelector func() eval.Selector
	domain      source.Domain
}

func (x *execution) newJoinFilter(j *join.Join, planned *plan.JoinFilter) *joinFilter {
	if len(j.RightKeys) > 0 {
		sieve, domain := j.Filter(planned.Key)
		return &joinFilter{func() eval.Selector { return eval.ByEntry(sieve.NewSifter()) }, domain}
	}
	test := j.Loosest(planned)
	_, domain, _ := plan.DomainOf(test)
	return &joinFilter{func() eval.Selector { return eval.CompileSelector(test, []*plan.Column{planned.Column}, x.Settings) }, domain}
}

func (f *joinFilter) newStep(column int) *step {
	return &step{selector: f.newSelector(), columns: []int{column}, optional: true, domain: func() *source.Domain { return &f.domain }}
}
