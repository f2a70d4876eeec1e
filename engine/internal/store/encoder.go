package store

import (
	"context"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/parallel"
	"github.com/lakebook/lakebook/engine/internal/segment"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

const (
	// A segment up to this size goes into the log with its commit, and so needs no sync of its own.
	inlineBytes = 4 << 20
	// A .seg file takes no more segments after this size. It is reclaimed only as a whole.
	fileBytes = 256 << 20
	// What a statement writes to .seg files beyond this leaves memory, until a query asks for it.
	residentBytes = 16 << 20
	// keptBuilderBytes is how much working memory an encoder keeps between statements.
	keptBuilderBytes = 256 << 10
	valuesPerWorker  = 8 << 10
	longestBound     = 64 // Bytes of text.
)

// encoder turns batches into segments.
type encoder struct {
	tx       *Tx
	columns  []Column
	builders []segment.Builder
	rows     int
	account  mem.Account
	file     *file // Where its segments go, once one has been large.
	written  int64 // To such files.
	encoded  []byte
	tallies  []segment.Buffer // By worker.
	observe  Observer
}

func (e *encoder) start(tx *Tx, columns []Column) {
	e.tx, e.columns, e.file, e.observe, e.account.Budget = tx, columns, nil, nil, tx.store.pool.budget
	e.builders, e.written = mem.ZeroExtend(e.builders, len(columns)), 0
	e.restart()
}

func (e *encoder) restart() {
	e.rows = 0
	for i, c := range e.columns {
		e.builders[i].Start(c.Type.Kind, 0)
	}
}

// append adds a batch that leaves the segment within segmentRows, and reports whether it is full.
func (e *encoder) append(ctx context.Context, batch *vector.Batch) (full bool, err error) {
	if err := e.eachColumn(ctx, batch.Rows, func(_, i int) { e.builders[i].Append(batch.Columns[i]) }); err != nil {
		return false, err
	}
	var held, used int64
	for i := range e.columns {
		held, used = held+e.builders[i].Size(), used+e.builders[i].Used()
	}
	e.rows += batch.Rows
	return e.rows == segmentRows || used >= e.byteLimit(), e.account.Resize(held)
}

// eachColumn runs a task for each column, in parallel if there are enough rows for that to pay.
func (e *encoder) eachColumn(ctx context.Context, rows int, task func(worker, i int)) error {
	workers := min(e.tx.Workers, rows*len(e.columns)/valuesPerWorker)
	return parallel.For(ctx, workers, len(e.columns), func(worker, i int) error { task(worker, i); return nil })
}

// byteLimit keeps a segment, and the buffers that it is made in, to a small share of the budget.
func (e *encoder) byteLimit() int64 { return min(segmentBytes, e.account.Budget.Limit()/16) }

// finish returns the rows so far as a segment. Numbers may be nil.
func (e *encoder) finish(ctx context.Context, numbers *segment.Column, full bool) (*rowGroup, error) {
	s := e.tx.store
	g := &rowGroup{serial: s.serials.Add(1), rows: e.rows}
	e.tx.groups[g] = false
	newBlock := func(id int, c *segment.Column) *block {
		return &block{pool: s.pool, id: id, kind: c.Kind(), rows: g.rows, bytes: c.StoredSize(), bounds: shortened(c.Bounds())}
	}
	columns, blocks := make([]*segment.Column, len(e.columns)), make([]*block, len(e.columns))
	stays := e.written <= min(residentBytes, e.byteLimit())
	e.tallies = mem.ZeroExtend(e.tallies, max(e.tx.Workers, 1))
	err := e.eachColumn(ctx, e.rows, func(worker, i int) {
		if stays {
			columns[i] = e.builders[i].Finish()
		} else {
			columns[i] = e.builders[i].Lend()
		}
		if blocks[i] = newBlock(e.columns[i].ID, columns[i]); e.observe != nil {
			values, counts := columns[i].Tally(&e.tallies[worker])
			e.observe(i, values, counts)
		}
	})
	if err != nil {
		return nil, err
	}
	if g.blocks = blocks; numbers != nil {
		columns, g.blocks = slices.Insert(columns, 0, numbers), slices.Insert(blocks, 0, newBlock(numberColumn, numbers))
	}
	defer e.restart()
	if s.folder != nil && (full || e.file != nil || g.bytes() > inlineBytes) {
		if err := e.store(ctx, g, columns); err != nil {
			return nil, err
		}
	}
	for i := 0; stays && i < len(columns); i++ {
		if err := s.pool.keep(g.blocks[i], columns[i]); err != nil {
			return nil, err
		}
	}
	return g, nil
}

func (e *encoder) store(ctx context.Context, g *rowGroup, columns []*segment.Column) (err error) {
	if e.file == nil || e.file.size >= fileBytes {
		if e.file, err = e.tx.createFile(ctx); err != nil {
			return err
		}
	}
	g.home, e.written = e.file, e.written+g.bytes()
	for i, b := range g.blocks {
		e.encoded = columns[i].AppendTo(e.encoded[:0])
		if b.stored, err = e.file.append(e.encoded); err != nil {
			return writeError(err)
		}
	}
	return nil
}

// shortened keeps long text out of the log. A prefix is still a lower bound, but no upper one.
func shortened(b source.Bounds) source.Bounds {
	if len(b.Min.Text) > longestBound {
		b.Min.Text, b.Attained = b.Min.Text[:longestBound], false
	}
	if len(b.Max.Text) > longestBound {
		b.Max, b.Attained = types.Value{}, false
	}
	return b
}

func (e *encoder) release() {
	if e.account.Held() > keptBuilderBytes {
		e.builders = nil
	}
	e.encoded, e.tallies, e.observe = nil, nil, nil
	e.account.Close()
}
