package store

import (
	"container/list"
	"fmt"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/segment"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/store/disk"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// scratchBytes is the size at which a new scratch file is begun, so that old ones can go.
const scratchBytes = 256 << 20

// file is an open file that holds blocks.
type file struct {
	disk.File
	name, path string
	size       int64 // Of a .seg or scratch file.
	synced     bool  // Of a .seg file that is not yet committed.
	users      int   // Of a scratch file: the blocks in it that a table still has.
}

// extent is where a block is stored.
type extent struct {
	file         *file
	offset, size int64
}

// block is one column of a segment: in memory, in a file, or both.
type block struct {
	pool   *pool
	id     int
	kind   types.Kind
	rows   int
	bytes  int64
	bounds source.Bounds

	loading sync.Mutex
	passed  bool                         // It has been read in passing,
	passing weak.Pointer[segment.Column] // and this is what was read, while anyone has it.
	order   atomic.Pointer[[]uint32]     // Its rows in ascending order, once an index has needed them.

	// These are guarded by the pool's lock.
	column    *segment.Column
	stored    extent
	held      int64 // Reserved from the budget.
	place     *list.Element
	forgotten bool
}

// pool keeps blocks in memory while the budget has room. Under pressure it drops the least
// recently used, first writing to a scratch file any that is stored nowhere else.
type pool struct {
	budget *mem.Budget
	held   atomic.Int64

	mu       sync.Mutex
	resident list.List // Of *block, most recently used first.
	scratch  []*file   // The last is the one being filled.
}

// load returns the block's column, reading it if it is not in memory.
func (b *block) load() (*segment.Column, error) { return b.fetch(false) }

// fetch is load. A block that is read in passing stays in memory only from its second reading on.
func (b *block) fetch(inPassing bool) (*segment.Column, error) {
	b.loading.Lock()
	defer b.loading.Unlock()
	column, stored := b.pool.use(b)
	if column != nil {
		return column, nil
	}
	if column = b.passing.Value(); column != nil && inPassing {
		return column, nil
	}
	column, err := b.decode(stored)
	switch {
	case err != nil:
		return nil, err
	case inPassing && !b.passed:
		b.passed, b.passing = true, weak.Make(column)
		return column, nil
	}
	return column, b.pool.keep(b, column)
}

func (b *block) decode(stored extent) (*segment.Column, error) {
	data, err := stored.read()
	if err != nil {
		return nil, err
	}
	column, err := segment.Decode(data)
	if err == nil && !b.describes(column) {
		err = segment.ErrMalformed
	}
	if err != nil {
		return nil, damaged(stored.file, stored.offset, fmt.Errorf("a segment is there, but %w", err))
	}
	return column, nil
}

func (b *block) describes(column *segment.Column) bool {
	if column.Rows() != b.rows || column.Kind() != b.kind {
		return false
	}
	values, _ := column.Read(new(segment.Buffer), 0, 1, nil).Locate(0)
	return b.id != numberColumn || values.Form == vector.Ints
}

func (e extent) read() ([]byte, error) {
	size, err := e.file.Size()
	if err != nil {
		return nil, readError(err)
	}
	if e.offset < 0 || e.size < 0 || e.size > size-e.offset {
		return nil, damaged(e.file, size, fmt.Errorf("it ends within a segment"))
	}
	data := make([]byte, e.size)
	_, err = e.file.ReadAt(data, e.offset)
	return data, readError(err)
}

func (p *pool) use(b *block) (*segment.Column, extent) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if b.place != nil {
		p.resident.MoveToFront(b.place)
	}
	return b.column, b.stored
}

// keep makes column the block's contents, in memory if there is room.
func (p *pool) keep(b *block, column *segment.Column) error {
	size := column.Size()
	// Readers go on using blocks that have been evicted, so the pool leaves room for those.
	p.evict(p.held.Load() + size - p.budget.Limit()*3/5)
	fits := p.budget.Reserve(size) == nil
	p.mu.Lock()
	defer p.mu.Unlock()
	b.column = column
	switch {
	case !fits:
		return p.unload(b)
	case b.forgotten:
		p.budget.Release(size)
	default:
		b.held, b.place = size, p.resident.PushFront(b)
		p.held.Add(size)
	}
	return nil
}

// settle records where a block has been stored for good.
func (p *pool) settle(b *block, stored extent) {
	p.mu.Lock()
	defer p.mu.Unlock()
	b.leaveScratch()
	b.stored = stored
}

// evict gives back about the given bytes.
func (p *pool) evict(bytes int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for place := p.resident.Back(); place != nil && bytes > 0; {
		b := place.Value.(*block)
		held := b.held
		if place = place.Prev(); p.unload(b) == nil { // One that cannot be written out stays.
			bytes -= held
		}
	}
}

func (p *pool) unload(b *block) error {
	if b.stored.file == nil {
		if err := p.writeToScratch(b); err != nil {
			return writeError(err)
		}
	}
	b.column = nil
	b.order.Store(nil)
	p.release(b)
	return nil
}

func (p *pool) release(b *block) {
	if b.place != nil {
		p.resident.Remove(b.place)
		p.budget.Release(b.held)
		p.held.Add(-b.held)
		b.place, b.held = nil, 0
	}
}

func (p *pool) writeToScratch(b *block) error {
	if len(p.scratch) == 0 || p.scratch[len(p.scratch)-1].size >= scratchBytes {
		f, err := disk.Scratch()
		if err != nil {
			return err
		}
		p.scratch = append(p.scratch, &file{File: f, path: "(temporary)"})
	}
	f := p.scratch[len(p.scratch)-1]
	stored, err := f.append(b.column.AppendTo(nil))
	if err == nil {
		b.stored = stored
		f.users++
	}
	return err
}

func (f *file) append(data []byte) (extent, error) {
	stored := extent{f, f.size, int64(len(data))}
	_, err := f.WriteAt(data, f.size)
	if err == nil {
		f.size += stored.size
	}
	return stored, err
}

func (b *block) leaveScratch() {
	if f := b.stored.file; f != nil && f.name == "" && !b.forgotten {
		f.users--
	}
}

// forget stops accounting for a segment that no table has any more. Older snapshots can still
// read it, and the collector frees it after them.
func (p *pool) forget(g *rowGroup) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, b := range g.blocks {
		p.release(b)
		b.leaveScratch()
		b.forgotten = true
	}
}

// unusedScratch hands over the scratch files in which no table has a block.
func (p *pool) unusedScratch() (unused []*file) {
	p.mu.Lock()
	defer p.mu.Unlock()
	var used []*file
	for _, f := range p.scratch {
		if f.users > 0 {
			used = append(used, f)
		} else {
			unused = append(unused, f)
		}
	}
	p.scratch = used
	return unused
}
