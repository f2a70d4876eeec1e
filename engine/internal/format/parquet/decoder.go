package parquet

import (
	"fmt"
	"math/bits"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// batchBytes bounds the batches of wide rows.
const batchBytes = 2 << 20

// columnReader reads one column of a row group, only ever forwards.
type columnReader interface {
	start(f *file, split int, column *field) error
	read(from int64, n int, selection vector.Selection) (*vector.Vector, error)
}

// decoder counts rows, and leaves each column to catch up when it is asked for.
type decoder struct {
	shared
	fields  []*field
	columns []columnReader

	from, to, rows int64 // The batch, and the rows in the group.
	batchRows      int
}

func newDecoder(budget *mem.Budget) *decoder {
	return &decoder{shared: shared{memory: mem.Account{Budget: budget}}}
}

func (d *decoder) Start(opened format.File, in format.Input, split int, columns []int) error {
	f := opened.(*file)
	d.in, d.from, d.to, d.rows = in, 0, 0, f.groups[split].rows
	d.fields, d.columns = d.fields[:0], mem.ZeroExtend(d.columns, len(columns))
	var rowBytes int64
	for i, column := range columns {
		field := f.schema.fields[column]
		d.fields = append(d.fields, field)
		if _, isFlat := d.columns[i].(*flatColumn); !field.isFlat() && (isFlat || d.columns[i] == nil) {
			d.columns[i] = &nestedColumn{shared: &d.shared}
		} else if field.isFlat() && !isFlat {
			d.columns[i] = &flatColumn{chunkReader: chunkReader{pages: pages{shared: &d.shared}}}
		}
		if err := d.columns[i].start(f, split, field); err != nil {
			return inColumn(field, err)
		}
		rowBytes += f.uncompressedBytes(split, field) / max(d.rows, 1)
	}
	// A power of two, as writers end pages of wide values at such multiples.
	d.batchRows = 1 << bits.Len64(uint64(batchBytes/2/max(rowBytes, 1)))
	return nil
}

func (d *decoder) SkipTo(row int64) { d.from, d.to = row, row }

func (d *decoder) Next(limit int) (int, error) {
	d.from, d.to = d.to, min(d.to+int64(min(limit, d.batchRows)), d.rows)
	return int(d.to - d.from), nil
}

func (d *decoder) Column(i int, selection vector.Selection) (*vector.Vector, error) {
	v, err := d.columns[i].read(d.from, int(d.to-d.from), selection)
	if err != nil {
		return nil, inColumn(d.fields[i], err)
	}
	return v, nil
}

func (d *decoder) Close() {
	d.columns = nil
	_ = d.memory.Resize(0) // Shrinking cannot fail.
}

func inColumn(column *field, err error) error {
	return fmt.Errorf("in column %s, %w", column.name, err)
}
