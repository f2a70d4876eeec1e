package exec

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/lakebook/lakebook/engine/internal/exec/agg"
	"github.com/lakebook/lakebook/engine/internal/exec/pile"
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

	mu        sync.Mutex
	blocks    []block
	rows      int
	bytes     int64 // As they are kept,
	flatBytes int64 // and as one batch.
	account   mem.Account
	spilled   atomic.Bool
}

// block is some rows of one morsel.
type block struct {
	morsel, rows int
	packed       *pile.Block // Nil if it is on disk.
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

// isOneBlock reports whether the rows are a single block in memory.
func (s *store) isOneBlock() bool { return len(s.blocks) == 1 && s.blocks[0].packed != nil }

// add copies a flat batch into memory if there is room, and otherwise to disk.
func (s *store) add(w *filling, b *vector.Batch) (err error) {
	added, bytes := block{morsel: w.morsel, rows: b.Rows}, int64(0)
	if !s.spilled.Load() || len(b.Columns) == 0 {
		added.packed = w.packer.Pack(b)
		bytes = added.packed.Size()
		s.mu.Lock()
		if len(b.Columns) > 0 && s.account.Add(bytes) != nil {
			added.packed = nil
			s.spilled.Store(true)
		}
		s.mu.Unlock()
	}
	if added.packed == nil {
		if added.extent, err = s.file.Write(b, &w.buffer); err != nil {
			return err
		}
		bytes = added.extent.Length
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.blocks, s.rows, s.bytes, s.flatBytes = append(s.blocks, added), s.rows+b.Rows, s.bytes+bytes, s.flatBytes+b.Used()
	return nil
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

func (f *filler) flush(w *filling) error {
	if f.open == nil || f.open.Rows == 0 {
		return nil
	}
	defer f.open.Reset()
	return f.into.add(w, f.open)
}

// filling is one worker's part in filling some stores.
type filling struct {
	morsel  int
	fillers []filler
	packer  pile.Packer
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
	to := newSink(func(worker int) push { return newPush(&workers[worker]) }, func(worker, _ int) error {
		w := &workers[worker]
		for i := range w.fillers {
			if err := w.fillers[i].flush(w); err != nil {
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
	s := x.newStore(exprs, new(spill.File))
	return s, x.collectInto(s, from)
}

func (x *execution) collectInto(s *store, from feed) error {
	small := x.Settings.BatchSize() / 2
	err := x.fill([]*store{s}, from, func(w *filling) push {
		f := &w.fillers[0]
		return func(b *vector.Batch) error {
			if f.batch().Append(b); f.open.Rows < small {
				return nil
			}
			return f.flush(w)
		}
	})
	x.noteMemory(s.account.Held())
	return err
}

// newLoader returns one worker's means of getting blocks. Each is valid until the next.
func (s *store) newLoader() func(block int) (*vector.Batch, error) {
	var buffer spill.Buffer
	read, unpacked := vector.NewBatch(len(s.exprs)), vector.NewBatch(len(s.exprs))
	return func(i int) (*vector.Batch, error) {
		if packed := s.blocks[i].packed; packed != nil {
			packed.Unpack(unpacked)
			return unpacked, nil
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
	columns := s.placeholders()
	return func(to consumer) error { return x.replay(s, columns, columns, to) }
}

// placeholders returns a new column to stand for each of a store's.
func (s *store) placeholders() []*plan.Column {
	columns := make([]*plan.Column, len(s.exprs))
	for i := range columns {
		columns[i] = &plan.Column{}
	}
	return columns
}

// load takes a store's blocks from it, all in memory, and reserves so many bytes for the work on
// them. If there is not the room, it leaves the store as it was.
func (x *execution) load(s *store, bytes int64, depth int) ([]*pile.Block, error) {
	held := s.account.Held()
	s.account.Close()
	s.account.Budget = x.allowance(depth)
	if err := s.account.Resize(bytes); err != nil {
		s.account.Budget = x.Budget
		_ = s.account.Resize(held) // Only the accounts suffer if this is refused.
		return nil, err
	}
	x.noteMemory(s.account.Held())
	blocks, workers := make([]*pile.Block, len(s.blocks)), parallel.WorkersFor(s.rows*mem.Bit(s.spilled.Load()), x.workers)
	loaders, packers := make([]func(int) (*vector.Batch, error), workers), make([]pile.Packer, workers)
	defer func() { s.blocks = nil }()
	return blocks, x.timed(func() error {
		return parallel.For(x.ctx, workers, len(blocks), func(worker, i int) error {
			if blocks[i] = s.blocks[i].packed; blocks[i] != nil {
				return nil
			}
			if loaders[worker] == nil {
				loaders[worker] = s.newLoader()
			}
			b, err := loaders[worker](i)
			if err == nil {
				blocks[i] = packers[worker].Pack(b)
			}
			return err
		})
	})
}
