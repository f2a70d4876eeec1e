package vector

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/mem"
)

// Batch is some rows of some columns. With no columns it is just a count.
type Batch struct {
	Columns []*Vector
	Rows    int
}

// NewBatch returns a batch of empty vectors.
func NewBatch(columns int) *Batch {
	vectors := make([]Vector, columns)
	b := &Batch{Columns: make([]*Vector, columns)}
	for i := range vectors {
		b.Columns[i] = &vectors[i]
	}
	return b
}

// Append copies the rows of src onto the end of b, which may grow past a batch's usual size.
func (b *Batch) Append(src *Batch) {
	for i, column := range b.Columns {
		column.Append(src.Columns[i])
	}
	b.Rows += src.Rows
}

// Clone returns a flat copy that owns its memory.
func (b *Batch) Clone() *Batch {
	clone := NewBatch(len(b.Columns))
	clone.Append(b)
	return clone
}

// Reset empties b for appending, and keeps its buffers.
func (b *Batch) Reset() {
	for _, column := range b.Columns {
		column.Reset(Ints)
	}
	b.Rows = 0
}

// Truncate drops all but the first rows of a flat batch that owns its memory.
func (b *Batch) Truncate(rows int) {
	for _, v := range b.Columns {
		v.Ints, v.Decimals, v.Floats = head(v.Ints, rows), head(v.Decimals, rows), head(v.Floats, rows)
		v.Spans, v.Nulls = head(v.Spans, rows), head(v.Nulls, rows)
	}
	b.Rows = rows
}

func head[T any](s []T, n int) []T { return s[:min(n, len(s))] }

// View makes b rows [from, to) of src, without copying.
func (b *Batch) View(src *Batch, from, to int) {
	for i, column := range b.Columns {
		column.View(src.Columns[i], from, to)
	}
	b.Rows = to - from
}

// GatherBatch resets dst to the given rows of src.
func GatherBatch[P Position](dst, src *Batch, rows []P) {
	for i, column := range dst.Columns {
		Gather(column, src.Columns[i], rows)
	}
	dst.Rows = len(rows)
}

// Size returns the bytes that b owns.
func (b *Batch) Size() (bytes int64) {
	for _, column := range b.Columns {
		bytes += column.Size()
	}
	return bytes
}

// Used returns the bytes that the rows of a flat batch fill.
func (b *Batch) Used() (bytes int64) {
	for _, v := range b.Columns {
		bytes += int64(8*b.Rows+len(v.Bytes)+len(v.Nulls)) + mem.SizeOf(slices.Clip(v.Decimals))
	}
	return bytes
}

// Footprint is Size with the vectors' own fields, which count when batches are small and many.
func (b *Batch) Footprint() int64 {
	const header = 256
	return b.Size() + header*int64(1+len(b.Columns))
}

// Selection is positions in a batch, ascending.
type Selection = []uint16

var everyRow = func() (positions [config.MaxBatchRows]uint16) {
	for i := range positions {
		positions[i] = uint16(i)
	}
	return positions
}()

// All returns the read-only selection of all n rows of a batch.
func All(n int) Selection { return everyRow[:n:n] }
