package avro

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"

	"github.com/lakebook/lakebook/engine/internal/codec"
	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/mem"
)

const (
	readBytes   = 128 << 10
	recordBytes = 256 << 10 // Small blocks are joined up to this, so that batches are full.
)

var (
	errBadBlock    = errors.New("a block is cut short, or is not followed by the sync marker")
	errBadChecksum = errors.New("a block does not match its checksum")
	errHugeBlock   = fmt.Errorf("a block is over the limit of %d MB", maxBlockBytes>>20)
)

// blocks reads the blocks of one split.
type blocks struct {
	file         *file
	in           format.Input
	at, end      int64 // Where the unread bytes start, and where the split ends.
	buffer       []byte
	unread       []byte
	records      []byte
	decompressor codec.Decompressor
	memory       mem.Account
}

// start goes to the first sync marker in a split.
func (b *blocks) start(f *file, in format.Input, split int) error {
	b.file, b.in, b.at, b.end, b.unread = f, in, f.starts[split], f.starts[split+1], nil
	for b.at < b.end {
		if err := b.fill(2 * syncBytes); err != nil {
			return err
		}
		if found := bytes.Index(b.unread, f.sync); found >= 0 {
			b.pass(found)
			return nil
		}
		b.pass(max(1, len(b.unread)-syncBytes+1))
	}
	return nil
}

func (b *blocks) pass(n int) { b.at, b.unread = b.at+int64(n), b.unread[n:] }

// fill makes n bytes unread, or as many as the file has left.
func (b *blocks) fill(n int) error {
	kept := len(b.unread)
	more := int(min(int64(max(n-kept, readBytes)), b.in.Size()-b.at-int64(kept)))
	if kept >= n || more == 0 {
		return nil
	}
	if err := b.memory.Resize(int64(max(cap(b.buffer), kept+more) + cap(b.records))); err != nil {
		return err
	}
	b.buffer = mem.Extend(append(b.buffer[:0], b.unread...), more)
	b.unread = b.buffer
	_, err := b.in.ReadAt(b.buffer[kept:], b.at+int64(kept))
	return err
}

// next returns the records of one or more blocks, and their number: 0 at the split's end.
// If they are only to be counted, it does not expand them.
func (b *blocks) next(countOnly bool) (records []byte, rows int64, err error) {
	b.records = b.records[:0]
	for b.at < b.end && b.at+syncBytes < b.in.Size() && (rows == 0 || !countOnly && len(b.records) < recordBytes) {
		if err := b.fill(syncBytes + 2*binary.MaxVarintLen64); err != nil {
			return nil, 0, err
		}
		header := cursor{data: b.unread, at: syncBytes}
		count, size := header.long(), header.long()
		if size > maxBlockBytes {
			return nil, 0, errHugeBlock
		}
		if header.err != nil || count < 0 || count > maxBlockBytes || size < 0 {
			return nil, 0, errBadBlock
		}
		end := header.at + int(size)
		if err := b.fill(end + syncBytes); err != nil {
			return nil, 0, err
		}
		if len(b.unread) < end || !bytes.HasPrefix(b.unread[end:], b.file.sync) {
			return nil, 0, errBadBlock
		}
		if !countOnly {
			if err := b.expand(b.unread[header.at:end]); err != nil {
				return nil, 0, err
			}
		}
		b.pass(end)
		rows += count
	}
	return b.records, rows, nil
}

// expand appends a block's records. Their size is not stored, so it tries ever more room.
func (b *blocks) expand(stored []byte) error {
	kind, kept := b.file.compression, len(b.records)
	if kind == codec.None {
		b.records = append(b.records, stored...)
		return nil
	}
	var checksum []byte
	if kind == codec.Snappy {
		if len(stored) < crc32.Size {
			return errBadBlock
		}
		stored, checksum = stored[:len(stored)-crc32.Size], stored[len(stored)-crc32.Size:]
	}
	for room := max(cap(b.records)-kept, 4*len(stored), recordBytes); ; room *= 4 {
		room = min(room, maxBlockBytes)
		if err := b.memory.Resize(int64(cap(b.buffer) + max(cap(b.records), kept+room))); err != nil {
			return err
		}
		b.records = mem.Extend(b.records[:kept], room)
		expanded, err := b.decompressor.Block(kind, b.records[kept:], stored)
		switch b.records = b.records[:kept+len(expanded)]; {
		case err == nil && checksum != nil && crc32.ChecksumIEEE(expanded) != binary.BigEndian.Uint32(checksum):
			return errBadChecksum
		case !errors.Is(err, codec.ErrTooLong):
			return err
		case room == maxBlockBytes:
			return errHugeBlock
		}
	}
}
