// Package parquet reads Apache Parquet files into vectors.
//
// Nothing is done before it is needed. Opening a file finds where each column chunk's metadata
// lies and parses none of it. A chunk is read when one of its rows is selected, a window at a
// time, and a page with no selected row is never decompressed. Dictionary pages stay coded, and
// plain values are lent from the page that holds them. A nested column is one of JSON text.
//
// Every length in a file is checked before use, and memory that a file asks for comes from
// the budget.
package parquet

import (
	"encoding/binary"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/mem"
)

const (
	magic          = "PAR1"
	encryptedMagic = "PARE"
	trailerBytes   = 8 // The footer's length, and the magic.
	firstTailBytes = 32 << 10
	maxFooterBytes = 256 << 20
)

var errEncrypted = errors.New("it is encrypted, and Parquet encryption is not supported")

// Kind returns the format's entry in the lake's list.
func Kind() format.Kind {
	return format.Kind{Seeks: true, New: func(config format.Config) (format.Format, error) {
		return &reader{budget: config.Budget, labels: config.Labels}, nil
	}}
}

// reader opens a table's files. They tend to be alike, so each is expected to be as the last was.
type reader struct {
	budget *mem.Budget
	labels map[int]format.Label
	schema atomic.Pointer[schema]
	tail   atomic.Int64 // How much of a file's end probably holds its footer.
}

func (r *reader) NewDecoder() format.Decoder { return newDecoder(r.budget) }

func (r *reader) Open(in format.Input) (format.File, error) {
	data, err := r.readFooter(in)
	if err != nil {
		return nil, err
	}
	f := &file{size: in.Size(), schema: r.schema.Load()}
	if f.footer, err = parseFooter(data, f.schema); err != nil {
		return nil, err
	}
	if f.encrypted {
		return nil, errEncrypted
	}
	if f.schema == nil || !f.schema.starts(f.encodedSchema) {
		if f.schema, err = parseSchema(f.encodedSchema, r.labels); err != nil {
			return nil, err
		}
		r.schema.Store(f.schema)
	}
	f.splits = make([]format.Split, len(f.groups))
	for i, group := range f.groups {
		if len(group.chunks) != len(f.schema.leaves) {
			return nil, errDamagedFooter
		}
		f.splits[i] = format.Split{Rows: group.rows, Bytes: f.size / int64(len(f.groups)), Counted: true}
	}
	return f, nil
}

// readFooter takes one read, unless the footer is longer than expected.
func (r *reader) readFooter(in format.Input) ([]byte, error) {
	size, expected := in.Size(), r.tail.Load()
	if size < int64(len(magic))+trailerBytes {
		return nil, errors.New("it is too short to be a Parquet file")
	}
	if expected == 0 {
		expected = firstTailBytes
	}
	tail := make([]byte, min(size, expected))
	if err := readAt(in, tail, size-int64(len(tail))); err != nil {
		return nil, err
	}
	tail, trailer := tail[:len(tail)-trailerBytes], tail[len(tail)-trailerBytes:]
	length := int64(binary.LittleEndian.Uint32(trailer))
	switch {
	case string(trailer[4:]) == encryptedMagic:
		return nil, errEncrypted
	case string(trailer[4:]) != magic:
		return nil, errors.New("it does not end as a Parquet file does, so it is cut short or in another format")
	case length > size-trailerBytes:
		return nil, errDamagedFooter
	case length > maxFooterBytes:
		return nil, fmt.Errorf("its footer is over the limit of %d MB", maxFooterBytes>>20)
	}
	r.tail.Store(min(length+length/8+256, 1<<20))
	missing := length - int64(len(tail))
	if missing <= 0 && -missing <= length {
		return tail[-missing:], nil
	}
	data := make([]byte, length) // The cache keeps the footer, so it should hold little else.
	copy(data[max(missing, 0):], tail[max(-missing, 0):])
	return data, readAt(in, data[:max(missing, 0)], size-trailerBytes-length)
}

func readAt(in format.Input, p []byte, offset int64) error {
	if len(p) == 0 {
		return nil
	}
	if n, err := in.ReadAt(p, offset); n < len(p) {
		return err
	}
	return nil
}

// file is an open file, or a view of one that Narrow has restricted to some rows.
type file struct {
	footer
	size     int64
	schema   *schema
	splits   []format.Split
	narrowed *narrowing
}

func (f *file) Schema() *format.Schema { return &f.schema.Schema }
func (f *file) Splits() []format.Split { return f.splits }

func (f *file) Footprint() int64 {
	const perGroup, perFile = 64, 256
	return int64(cap(f.data) + len(f.groups)*(perGroup+4*len(f.schema.leaves)) + perFile)
}

func (f *file) Ranges(split int, columns []int) []format.Range {
	ranges := make([]format.Range, 0, len(columns))
	for _, column := range columns {
		field := f.schema.fields[column]
		for leaf := field.firstLeaf; leaf < field.endLeaf; leaf++ {
			c, err := f.chunk(split, leaf)
			if err != nil || !c.within(f.size) {
				continue // The decoder reports it.
			}
			if pages := f.narrowed.pagesOf(leaf); pages != nil {
				ranges = f.narrowed.appendRanges(ranges, c, pages)
			} else {
				ranges = append(ranges, format.Range{Offset: c.offset, Length: c.length})
			}
		}
	}
	return ranges
}
