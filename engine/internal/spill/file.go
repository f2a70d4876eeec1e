// Package spill keeps batches on disk for the length of a statement.
//
// A spill file is readable by its owner only, and has no name from the moment that it
// exists, so the system reclaims it however the process ends. Only the process that wrote it
// reads it, so vectors are stored as they lie in memory.
package spill

import (
	"encoding/binary"
	"os"
	"sync"
	"sync/atomic"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

const cannotExtendTemporary sqlerr.Code = 1652

// File is a spill file, created by its first write. It is safe for concurrent use, and the
// zero value is ready for it.
type File struct {
	create sync.Once
	file   *os.File
	err    error
	size   atomic.Int64
}

// Extent is where a batch lies in a file.
type Extent struct{ Offset, Length int64 }

// Buffer is one worker's space for writing or reading a batch.
type Buffer struct{ bytes []byte }

// header precedes each column's values.
type header struct{ form, scale, rows, nulls, bytes int64 }

const (
	headerWords  = 5
	decimalWords = 3
)

// Write stores a flat batch that owns its memory.
func (f *File) Write(b *vector.Batch, buffer *Buffer) (Extent, error) {
	if f.create.Do(func() { f.file, f.err = createUnnamed() }); f.err != nil {
		return Extent{}, failed(f.err)
	}
	out := buffer.bytes[:0]
	for _, v := range b.Columns {
		h := [headerWords]int64{int64(v.Form), int64(v.Scale), int64(b.Rows), int64(len(v.Nulls)), int64(len(v.Bytes))}
		out = append(out, mem.Cast[byte](h[:])...)
		out = append(append(append(out, mem.Cast[byte](v.Ints)...), mem.Cast[byte](v.Floats)...), mem.Cast[byte](v.Spans)...)
		for _, d := range v.Decimals {
			hi, lo, exponent, negative := d.Parts()
			for _, word := range [decimalWords]uint64{hi, lo, uint64(exponent<<1 | mem.Bit(negative))} {
				out = binary.NativeEndian.AppendUint64(out, word)
			}
		}
		out = append(append(out, mem.FlagBytes(v.Nulls)...), v.Bytes...)
		out = append(out, make([]byte, padding(len(out)))...)
	}
	buffer.bytes = out
	e := Extent{f.size.Add(int64(len(out))) - int64(len(out)), int64(len(out))}
	if _, err := f.file.WriteAt(out, e.Offset); err != nil {
		return Extent{}, failed(err)
	}
	return e, nil
}

func padding(length int) int { return -length & 7 }

// Read makes into a stored batch. Its vectors are read-only, and point into the buffer.
func (f *File) Read(e Extent, buffer *Buffer, into *vector.Batch) error {
	buffer.bytes = mem.Resize(buffer.bytes, int(e.Length))
	if _, err := f.file.ReadAt(buffer.bytes, e.Offset); err != nil {
		return failed(err)
	}
	in := buffer.bytes
	take := func(n int64) (taken []byte) {
		taken, in = in[:n:n], in[n:]
		return taken
	}
	for _, v := range into.Columns {
		words := mem.Cast[int64](take(8 * headerWords))
		h := header{words[0], words[1], words[2], words[3], words[4]}
		*v = vector.Vector{Form: vector.Form(h.form), Scale: int(h.scale), Decimals: v.Decimals[:0], Nulls: v.Nulls[:0]}
		switch v.Form {
		case vector.Ints:
			v.Ints = mem.Cast[int64](take(8 * h.rows))
		case vector.Floats:
			v.Floats = mem.Cast[float64](take(8 * h.rows))
		case vector.Texts:
			v.Spans = mem.Cast[vector.Span](take(8 * h.rows))
		default:
			for w := mem.Cast[uint64](take(8 * decimalWords * h.rows)); len(w) > 0; w = w[decimalWords:] {
				v.Decimals = append(v.Decimals, types.DecimalFromParts(w[0], w[1], int(w[2])>>1, w[2]&1 == 1))
			}
		}
		v.Nulls = mem.Resize(v.Nulls, int(h.nulls))
		copy(mem.FlagBytes(v.Nulls), take(h.nulls))
		v.Bytes = take(h.bytes)
		take(int64(padding(int(h.nulls + h.bytes))))
	}
	return nil
}

// Size returns the bytes written.
func (f *File) Size() int64 { return f.size.Load() }

// Close discards the file.
func (f *File) Close() {
	if f.file != nil {
		_ = f.file.Close() // Nothing in it is wanted any more.
	}
}

func failed(err error) error {
	return sqlerr.New(cannotExtendTemporary, "unable to use temporary space in %s: %w", os.TempDir(), err).
		WithHint("Free some space there, set TMPDIR to another folder, or raise the limit with %%memory.")
}
