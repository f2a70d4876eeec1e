// Package text is what CSV and JSON share: compression and character sets, the division of a
// file among workers, the conversion of values, inference of their types, and rejected rows.
//
// A format supplies a [Cutter], which finds records and fields. It is always given text that
// starts at a record, so it never guesses: each split learns where it starts from the one
// before, which takes a small fraction of the time that decoding does.
package text

import (
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

const (
	// BlockBytes is how much text a worker takes at once, and how much of a first file inference looks at.
	BlockBytes = 4 << 20
	// HeadBytes is how much is read to open a file.
	HeadBytes = 16 << 10
	// MaxRecordBytes is the length of the longest record.
	MaxRecordBytes = 64 << 20
	// MaxColumns is the most columns that are inferred, or fields that are read.
	MaxColumns = 10_000
)

// Cutter finds the records and fields in one block after another, for one worker. L is what
// the format noted about a file when it opened it.
type Cutter[L any] interface {
	// Start says which file is read, and which columns of its schema are wanted.
	Start(layout L, columns []int)
	// Frame returns the first position, no less than stop, at which a record has just ended,
	// or -1. Cut is next given a prefix of the same data.
	Frame(data []byte, stop int) int
	// Cut adds the block's next records to rows, until it holds limit, and advances the block.
	Cut(block *Block, rows *Rows, limit int)
	// Unescape appends the value of a cell that is marked Escaped.
	Unescape(dst, cell []byte) []byte
}

// Block is whole records.
type Block struct {
	Data []byte
	Next int // Where the first record that has not been cut starts.
	// ToEnd is Data and the rest of the file. It may be nil if that rest is lookAhead bytes or more.
	ToEnd []byte
}

// lookAhead is enough to tell a file's last rows, and the remarks below them, from those in its middle.
const lookAhead = 16 << 10

// IsFinal reports whether the file ends with the block.
func (b *Block) IsFinal() bool { return b.ToEnd != nil && len(b.ToEnd) == len(b.Data) }

// Escaped is set in a cell whose text is not yet its value.
const Escaped vector.Span = 1 << 63

// Rows is records cut into cells, which are spans of a block. An empty cell is NULL.
type Rows struct {
	Records []vector.Span
	Cells   [][]vector.Span // For each wanted column, a cell for each record.
	Faults  []Fault         // Of records that were left out.

	slab []vector.Span
}

// Reset makes room for limit records.
func (r *Rows) Reset(columns, limit int) {
	r.Records, r.Faults = r.Records[:0], r.Faults[:0]
	// Columns that were a power of two apart would all compete for the same lines of the cache.
	stride := limit&^63 + 72
	r.Cells, r.slab = mem.Resize(r.Cells, columns), mem.Resize(r.slab, columns*stride)
	for i := range r.Cells {
		r.Cells[i] = r.slab[i*stride:][:limit]
	}
}

// Full reports whether limit records have been cut, good or bad.
func (r *Rows) Full(limit int) bool { return len(r.Records)+len(r.Faults) >= limit }

// Fault is why a record cannot be read.
type Fault struct {
	Record  vector.Span
	Column  string
	Reason  string // With the way out.
	OfValue bool   // It is well formed, but a value does not convert.
	Fatal   bool   // Nothing after it can be trusted, so no reject limit covers it.
	Notice  bool   // It is no fault, but the user should be told.
}
