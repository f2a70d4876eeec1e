package exec

import (
	"slices"
	"sync"

	"github.com/lakebook/lakebook/engine/internal/exec/agg"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/parallel"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/spill"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// feed pushes rows to a consumer: those of a plan, or those of a store.
type feed func(to consumer) error

func (x *execution) evaluating(node plan.Node, exprs []plan.Expr) feed {
	return func(to consumer) error { return x.evaluate(node, exprs, to) }
}

// store is a copy of some rows, in order: in memory as far as they fit, and the rest on disk.
type store struct {
	exprs agg.Inputs // What the columns hold.
	file  *spill.File

	mu      sync.Mutex
	blocks  []block
	rows    int
	bytes   int64
	account mem.Account
	spilled bool
}

// block is some rows of one morsel.
type block struct {
	morsel, rows int
	batch        *vector.Batch // Nil if it is on disk.
	extent       spill.Extent
}

func (x *execution) newStore(exprs []plan.Expr, file *spill.File) *store {
	return &store{exprs: exprs, file: file, account: mem.Account{Budget: x.allowance(0)}}
}

// release gives back a store's memory. Its file may be shared, and is its creator's to close.
func (s *store) release() {
	s.account.Close()
	s.blocks = nil
}

func (s *store) close() {
	s.release()
	s.file.Close()
}

// onlyBatch returns the rows if they are one block in memory, and otherwise nil.
func (s *store) onlyBatch() *vector.Batch {
	if len(s.blocks) != 1 {
		return nil
	}
	return s.blocks[0].batch
}

// add takes over a batch, and reports whether it kept it; otherwise it has written it out.
func (s *store) add(morsel int, b *vector.Batch, buffer *spill.Buffer) (kept bool, err error) {
	added, bytes := block{morsel: morsel, rows: b.Rows, batch: b}, b.Footprint()
	s.mu.Lock()
	s.spilled = s.spilled || len(b.Columns) > 0 && s.account.Add(bytes) != nil
	kept = !s.spilled || len(b.Columns) == 0
	s.mu.Unlock()
	if !kept {
		if added.extent, err = s.file.Write(b, buffer); err != nil {
			return false, err
		}
		added.batch, bytes = nil, added.extent.Length
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.blocks, s.rows, s.bytes = append(s.blocks, added), s.rows+b.Rows, s.bytes+bytes
	return kept, nil
}

// filler gathers one worker's rows for a store into blocks.
type filler struct {
	into *store
	open *vector.Batch
}

func (f *filler) batch() *vector.Batch {
	if f.open == nil {
		f.open = vector.NewBatch(len(f.into.exprs))
	}
	return f.open
}

func (f *filler) flush(morsel int, buffer *spill.Buffer) error {
	if f.open == nil || f.open.Rows == 0 {
		return nil
	}
	kept, err := f.into.add(morsel, f.open, buffer)
	if kept {
		f.open = nil
	} else {
		f.open.Reset()
	}
	return err
}

// filling is one worker's part in filling some stores.
type filling struct {
	morsel  int
	fillers []filler
	buffer  spill.Buffer
}

// fill feeds stores through each worker's push, and leaves their blocks in order.
func (x *execution) fill(stores []*store, from feed, newPush func(*filling) push) error {
	workers := make([]filling, x.workers)
	for w := range workers {
		for _, s := range stores {
			workers[w].fillers = append(workers[w].fillers, filler{into: s})
		}
	}
	to := newSink(func(worker int) push { return newPush(&workers[worker]) }, func(worker, morsel int) error {
		w := &workers[worker]
		for i := range w.fillers {
			if err := w.fillers[i].flush(morsel, &w.buffer); err != nil {
				return err
			}
		}
		return nil
	})
	to.sink.begin = func(worker, morsel int) { workers[worker].morsel = morsel }
	err := from(to)
	for _, s := range stores {
		slices.SortStableFunc(s.blocks, func(a, b block) int { return a.morsel - b.morsel })
	}
	x.current.Spilled.Add(stores[0].file.Size())
	return err
}

// collect stores expressions over a node's rows. The caller closes the store, even on error.
func (x *execution) collect(node plan.Node, exprs []plan.Expr) (*store, error) {
	return x.collectFrom(x.evaluating(node, exprs), exprs)
}

func (x *execution) collectFrom(from feed, exprs []plan.Expr) (*store, error) {
	s, small := x.newStore(exprs, new(spill.File)), x.Settings.BatchSize()/4
	err := x.fill([]*store{s}, from, func(w *filling) push {
		f := &w.fillers[0]
		return func(b *vector.Batch) error {
			if f.batch().Append(b); f.open.Rows < small {
				return nil
			}
			return f.flush(w.morsel, &w.buffer)
		}
	})
	x.noteMemory(s.account.Held())
	return s, err
}

// newLoader returns one worker's means of getting blocks. Each is valid until the next.
func (s *store) newLoader() func(block int) (*vector.Batch, error) {
	var buffer spill.Buffer
	var read *vector.Batch
	return func(i int) (*vector.Batch, error) {
		if s.blocks[i].batch != nil {
			return s.blocks[i].batch, nil
		}
		if read == nil {
			read = vector.NewBatch(len(s.exprs))
		}
		read.Rows = s.blocks[i].rows
		return read, s.file.Read(s.blocks[i].extent, &buffer, read)
	}
}

// replay pushes stored rows, which have the given columns.
func (x *execution) replay(s *store, columns, want []*plan.Column, to consumer) error {
	return x.read(source.ScanBlocks(len(s.blocks), s.newLoader, x.Settings.BatchSize()), columns, want, to)
}

func (x *execution) replaying(s *store) feed {
	columns := make([]*plan.Column, len(s.exprs))
	for i := range columns {
		columns[i] = &plan.Column{}
	}
	return func(to consumer) error { return x.replay(s, columns, columns, to) }
}

// load joins a store's rows into one batch in memory, and reserves extra bytes for each row.
// If there is not the room, it leaves the store as it was.
func (x *execution) load(s *store, extraPerRow int64, depth int) (*vector.Batch, error) {
	held := s.account.Held()
	s.account.Close()
	s.account.Budget = x.allowance(depth)
	if err := s.account.Resize(s.bytes + extraPerRow*int64(s.rows)); err != nil {
		s.account.Budget = x.Budget
		_ = s.account.Resize(held) // Only the accounts suffer if this is refused.
		return nil, err
	}
	x.noteMemory(s.account.Held())
	parts := make([]*vector.Batch, len(s.blocks))
	var whole *vector.Batch
	err := x.timed(func() (err error) {
		if err := parallel.For(x.ctx, parallel.WorkersFor(s.rows*mem.Bit(s.spilled), x.workers), len(parts), func(_, i int) (err error) {
			parts[i], err = s.newLoader()(i)
			return err
		}); err != nil {
			return err
		}
		s.blocks = nil
		whole, err = vector.Concat(x.ctx, s.exprs.Kinds(), parts, x.workers)
		return err
	})
	return whole, err
}
