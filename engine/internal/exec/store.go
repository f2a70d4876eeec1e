package exec

import (
	"slices"
	"sync"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/parallel"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// store is rows that have been copied into memory, in order.
type store struct {
	exprs   []plan.Expr
	batches []*vector.Batch
	rows    int

	mu      sync.Mutex
	account mem.Account
}

func (s *store) close() { s.account.Close() }

func (s *store) reserve(bytes int64) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.account.Add(bytes)
}

// collect stores expressions over a node's rows. The caller closes the store, even on error.
func (x *execution) collect(node plan.Node, exprs []plan.Expr) (*store, error) {
	type morsel struct {
		number  int
		batches []*vector.Batch
	}
	s := &store{exprs: exprs, account: mem.Account{Budget: x.Budget}}
	open, finished := make([][]*vector.Batch, x.workers), make([][]morsel, x.workers)
	err := x.evaluate(node, exprs, newSink(func(worker int) push {
		return func(b *vector.Batch) error { return s.add(&open[worker], b, x.Settings.BatchSize()) }
	}, func(worker, number int) error {
		if len(open[worker]) > 0 {
			finished[worker], open[worker] = append(finished[worker], morsel{number, open[worker]}), nil
		}
		return nil
	}))
	for _, m := range slices.SortedFunc(slices.Values(slices.Concat(finished...)), func(a, b morsel) int { return a.number - b.number }) {
		s.batches = append(s.batches, m.batches...)
	}
	for _, b := range s.batches {
		s.rows += b.Rows
	}
	x.noteMemory(s.account.Held())
	return s, err
}

// add copies a batch onto a list, joining small ones.
func (s *store) add(list *[]*vector.Batch, b *vector.Batch, batchSize int) error {
	if n := len(*list); n == 0 || (*list)[n-1].Rows+b.Rows > batchSize/2 {
		*list = append(*list, vector.NewBatch(len(b.Columns)))
	}
	last := (*list)[len(*list)-1]
	before := last.Size()
	if last.Append(b); last.Size() == before {
		return nil
	}
	return s.reserve(last.Size() - before)
}

// collectWhole is collect, with the rows joined into one batch.
func (x *execution) collectWhole(node plan.Node, exprs []plan.Expr) (*store, *vector.Batch, error) {
	s, err := x.collect(node, exprs)
	if err != nil {
		return s, nil, err
	}
	whole, err := x.consolidate(s)
	return s, whole, err
}

// consolidate joins a store's batches into one, a column at a time, and lets go of the parts.
func (x *execution) consolidate(s *store) (*vector.Batch, error) {
	whole := &vector.Batch{Columns: make([]*vector.Vector, len(s.exprs)), Rows: s.rows}
	err := x.timed(func() error {
		return parallel.For(x.ctx, x.workersFor(s.rows), len(s.exprs), func(_, c int) error {
			whole.Columns[c] = vector.Concat(s.exprs[c].Type().Kind, s.batches, c)
			for _, b := range s.batches {
				b.Columns[c] = nil
			}
			return nil
		})
	})
	s.batches = []*vector.Batch{whole}
	return whole, err
}

// workersFor returns how many workers are worth waking for light work on some rows.
func (x *execution) workersFor(rows int) int { return min(x.workers, 1+rows>>13) }

// replay pushes stored rows, which have the given columns.
func (x *execution) replay(s *store, columns, want []*plan.Column, to consumer) error {
	return x.read(source.ScanBatches(s.batches, x.Settings.BatchSize()), columns, want, to)
}
