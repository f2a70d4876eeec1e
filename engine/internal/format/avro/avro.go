// Package avro reads Avro object container files.
//
// A split is a range of bytes, and holds the blocks whose sync marker starts in it. Records
// are decoded straight into vectors, passing over the fields that are not wanted. Arrays, maps,
// records, and unions of more than one type are read as JSON text.
package avro

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/lakebook/lakebook/engine/internal/codec"
	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/mem"
)

const (
	magic          = "Obj\x01"
	syncBytes      = 16
	splitBytes     = 8 << 20
	overhang       = 128 << 10 // Fetched past a split, for its last block.
	maxHeaderBytes = 16 << 20
	maxBlockBytes  = 256 << 20
)

var errNotAvro = errors.New("it is not an Avro container file")

// Kind returns Avro's entry in the list of formats.
func Kind() format.Kind {
	return format.Kind{New: func(c format.Config) (format.Format, error) { return avro{c.Budget, splitBytes}, nil }}
}

type avro struct {
	budget     *mem.Budget
	splitBytes int64
}

func (a avro) NewDecoder() format.Decoder {
	return &decoder{blocks: blocks{memory: mem.Account{Budget: a.budget}}}
}

type file struct {
	compression codec.Kind
	sync        []byte
	fields      []*node
	schema      format.Schema
	splits      []format.Split
	starts      []int64 // Of each split, and the file's end.
	footprint   int64
}

func (a avro) Open(in format.Input) (format.File, error) {
	for length := int64(16 << 10); ; length *= 32 {
		head := make([]byte, min(length, in.Size()))
		if _, err := in.ReadAt(head, 0); err != nil {
			return nil, err
		}
		if !bytes.HasPrefix(head, []byte(magic)) {
			return nil, errNotAvro
		}
		c := &cursor{data: head, at: len(magic)}
		metadata := readMetadata(c)
		if sync := c.take(syncBytes); c.err == nil {
			return a.describe(metadata, bytes.Clone(sync), c, in.Size())
		}
		if length >= min(in.Size(), maxHeaderBytes) {
			return nil, fmt.Errorf("its header is cut short, or over the limit of %d MB", maxHeaderBytes>>20)
		}
	}
}

func readMetadata(c *cursor) map[string]string {
	metadata := map[string]string{}
	for range c.items {
		key := string(c.bytes())
		metadata[key] = string(c.bytes())
	}
	return metadata
}

func (a avro) describe(metadata map[string]string, sync []byte, rest *cursor, size int64) (*file, error) {
	compression, known := map[string]codec.Kind{
		"": codec.None, "null": codec.None, "deflate": codec.Deflate, "snappy": codec.Snappy,
		"zstandard": codec.Zstd, "bzip2": codec.Bzip2, "xz": codec.XZ,
	}[metadata["avro.codec"]]
	if !known {
		return nil, fmt.Errorf("it uses the unknown codec %q", metadata["avro.codec"])
	}
	f := &file{compression: compression, sync: sync, footprint: int64(8 * rest.at)}
	if err := f.readSchema(metadata["avro.schema"]); err != nil {
		return nil, err
	}
	first := int64(rest.at - syncBytes)
	rows, stored := rest.long(), rest.long() // The first block tells how dense the rows are.
	for at := first; at < size; at += a.splitBytes {
		length := min(a.splitBytes, size-at)
		guess := max(0, float64(rows)*float64(length)/float64(max(stored, 1)))
		f.starts, f.splits = append(f.starts, at), append(f.splits, format.Split{Rows: int64(min(guess, 1<<40)), Bytes: length})
	}
	f.starts = append(f.starts, size)
	return f, nil
}

func (f *file) Schema() *format.Schema                { return &f.schema }
func (f *file) Splits() []format.Split                { return f.splits }
func (f *file) Statistics(int, int) format.Statistics { return format.Statistics{} }
func (f *file) Footprint() int64                      { return f.footprint }

func (f *file) Ranges(split int, _ []int) []format.Range {
	end := min(f.starts[split+1]+overhang, f.starts[len(f.splits)])
	return []format.Range{{Offset: f.starts[split], Length: end - f.starts[split]}}
}
