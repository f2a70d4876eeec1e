package text

import (
	"bytes"
	"io"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// blockReader cuts a split's text into blocks: one for a plain file, and many for a stream.
type blockReader[L any] struct {
	file    *File[L]
	in      format.Input
	cutter  Cutter[L]
	account mem.Account

	source io.Reader
	stream io.Closer // Nil unless more blocks follow.
	ended  bool      // The source has no more.
	buffer []byte
	used   int // How much of the buffer was in the last block, or before it.

	block Block
	line  int64 // Of the block's first byte.
}

func (r *blockReader[L]) start(file *File[L], in format.Input, split int) error {
	r.closeStream()
	r.file, r.in, r.block = file, in, Block{}
	if !file.plain() {
		return r.startStream()
	}
	// The lock makes the next split's worker wait for our answer, and not work it out too.
	file.starts[split].framing.Lock()
	defer file.starts[split].framing.Unlock()
	if err := r.load(split); err != nil {
		return err
	}
	if err := r.frameEarlier(split); err != nil {
		return err
	}
	return r.frameSplit(split)
}

// frameEarlier makes sure that a split's start is known. Earlier splits are almost always
// being read by other workers; any that is not, because it was cached, is read here.
func (r *blockReader[L]) frameEarlier(split int) error {
	starts := r.file.starts
	known := split
	for starts[known].place.Load() == nil {
		known--
	}
	helper := blockReader[L]{file: r.file, in: r.in, cutter: r.cutter, account: mem.Account{Budget: r.account.Budget}}
	defer helper.close()
	frame := func(i int) error {
		starts[i].framing.Lock()
		defer starts[i].framing.Unlock()
		if starts[i+1].place.Load() != nil {
			return nil
		}
		if err := helper.load(i); err != nil {
			return err
		}
		return helper.frameSplit(i)
	}
	for i := known; i < split; i++ {
		if err := frame(i); err != nil {
			return err
		}
	}
	return nil
}

func (r *blockReader[L]) load(split int) error {
	wanted := r.file.Ranges(split, nil)[0]
	r.source, r.buffer = io.NewSectionReader(r.in, wanted.Offset, r.file.size-wanted.Offset), r.buffer[:0]
	err := r.fillTo(int(wanted.Length))
	r.ended = wanted.End() == r.file.size
	return err
}

// frameSplit makes the block of the records that start in a loaded split, and tells the next where it starts.
func (r *blockReader[L]) frameSplit(split int) error {
	base, start := int64(split)*r.file.blockBytes, *r.file.starts[split].place.Load()
	r.block, r.line = Block{}, start.line
	if into := start.offset - base; into < r.file.splits[split].Bytes {
		if err := r.frame(int(into), int(r.file.blockBytes-into)); err != nil {
			return err
		}
	}
	r.file.starts[split+1].place.Store(&place{start.offset + int64(len(r.block.Data)), r.lineAfter()})
	return nil
}

func (r *blockReader[L]) lineAfter() int64 {
	return r.line + int64(bytes.Count(r.block.Data, r.file.newline))
}

// frame makes a block of at least stop bytes from a place in the buffer, reading on to a record's end.
func (r *blockReader[L]) frame(from, stop int) error {
	for {
		data := r.buffer[from:]
		end := r.cutter.Frame(data, stop)
		if end < 0 && r.ended {
			end = len(data)
		}
		if end >= 0 && !r.ended && len(data)-end < lookAhead {
			if err := r.fillTo(from + end + lookAhead); err != nil {
				return err
			}
			continue
		}
		if end >= 0 {
			if r.block, r.used = (Block{Data: data[:end]}), from+end; r.ended {
				r.block.ToEnd = data
			}
			return nil
		}
		past := len(data) - stop
		if past > MaxRecordBytes {
			return sqlerr.New(sqlerr.ExternalReadFailed, "%s has a record of more than %d MB after line %d",
				r.in.Name(), MaxRecordBytes>>20, r.line).WithHint("Look for a quote that is not closed, and check the record delimiter.")
		}
		if err := r.fillTo(from + stop + min(8*past+1, MaxRecordBytes+1)); err != nil {
			return err
		}
	}
}

func (r *blockReader[L]) fillTo(size int) error {
	have := len(r.buffer)
	if size <= have {
		return nil
	}
	if size > cap(r.buffer) {
		if r.account.Budget != nil {
			if err := r.account.Resize(int64(size) * 5 / 4); err != nil { // A cutter's index adds a quarter.
				return err
			}
		}
		r.buffer = append(make([]byte, 0, size), r.buffer...)
	}
	n, ended, err := fill(r.source, r.buffer[have:size])
	r.buffer, r.ended = r.buffer[:have+n], ended
	return err
}

func (r *blockReader[L]) startStream() error {
	const piece = 256 << 10
	stream, err := r.file.open(r.in, piece)
	if err != nil {
		return err
	}
	start := r.file.starts[0].place.Load()
	r.source, r.stream, r.buffer, r.used, r.line = stream, stream, r.buffer[:0], 0, start.line
	_, err = io.CopyN(io.Discard, stream, start.offset)
	return err
}

// next moves to the split's next block, and reports whether there is one.
func (r *blockReader[L]) next() (bool, error) {
	if r.stream == nil {
		return false, nil
	}
	r.line = r.lineAfter()
	r.buffer = r.buffer[:copy(r.buffer, r.buffer[r.used:])]
	if err := r.fillTo(int(r.file.blockBytes + r.file.overlap())); err != nil {
		return false, err
	}
	err := r.frame(0, int(r.file.blockBytes))
	if r.block.IsFinal() {
		r.closeStream()
	}
	return err == nil, err
}

func (r *blockReader[L]) closeStream() {
	if r.stream != nil {
		_ = r.stream.Close() // It was only read.
		r.stream = nil
	}
}

func (r *blockReader[L]) close() {
	r.closeStream()
	r.buffer, r.block = nil, Block{}
	_ = r.account.Resize(0) // Giving back cannot fail.
}
