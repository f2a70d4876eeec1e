package orc

import (
	"encoding/binary"
	"errors"

	"github.com/lakebook/lakebook/engine/internal/codec"
	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/mem"
)

var errShortStream = errors.New("a column's data ends before its rows do")

// slack is spare capacity after the unread bytes, so that whole words can be loaded.
const slack = 8

// stream reads one range of a file in order, expanding its chunks.
type stream struct {
	*shared
	at, end int64
	buffer  []byte
	unread  []byte // The end of the buffer.
}

func (s *stream) start(of *shared, r format.Range) {
	s.shared, s.at, s.end, s.unread = of, r.Offset, r.End(), nil
}

// fill makes n bytes unread, or as many as are left. It may move those that already are.
func (s *stream) fill(n int) {
	if len(s.unread) >= n || s.at == s.end {
		return
	}
	s.buffer = append(s.buffer[:0], s.unread...)
	for len(s.buffer) < n && s.at < s.end && s.err == nil {
		s.fail(s.appendChunk())
	}
	s.unread = s.buffer
}

func (s *stream) appendChunk() error {
	length, original := min(s.end-s.at, int64(s.file.chunkBytes)), true
	if s.file.compression != codec.None {
		var header [4]byte
		if err := s.readNext(header[:3]); err != nil {
			return err
		}
		length, original = int64(binary.LittleEndian.Uint32(header[:])>>1), header[0]&1 == 1
	}
	kept, room := len(s.buffer), s.file.chunkBytes
	if original {
		room = int(length)
	}
	if needed := kept + room + slack; needed > cap(s.buffer) {
		if err := s.memory.Add(int64(max(needed, 2*cap(s.buffer)) - cap(s.buffer))); err != nil {
			return err
		}
		s.buffer = mem.Extend(s.buffer, room+slack)[:kept]
	}
	if original {
		s.buffer = s.buffer[:kept+room]
		return s.readNext(s.buffer[kept:])
	}
	s.compressed = mem.Resize(s.compressed, int(length))
	if err := s.readNext(s.compressed); err != nil {
		return err
	}
	expanded, err := s.decompressor.Block(s.file.compression, s.buffer[kept:kept+room], s.compressed)
	s.buffer = s.buffer[:kept+len(expanded)]
	return err
}

func (s *stream) readNext(into []byte) error {
	if int64(len(into)) > s.end-s.at {
		return errShortStream
	}
	_, err := s.in.ReadAt(into, s.at)
	s.at += int64(len(into))
	return err
}

// take returns the next n bytes, valid until the next read. If there are too few it returns nil.
func (s *stream) take(n int) []byte {
	if s.fill(n); len(s.unread) < n {
		s.fail(errShortStream)
		return nil
	}
	taken := s.unread[:n]
	s.unread = s.unread[n:]
	return taken
}

func (s *stream) byte() byte {
	if b := s.take(1); b != nil {
		return b[0]
	}
	return 0
}

func (s *stream) varint() uint64 {
	s.fill(binary.MaxVarintLen64)
	value, n := binary.Uvarint(s.unread)
	if n <= 0 {
		s.fail(errShortStream)
		return 0
	}
	s.unread = s.unread[n:]
	return value
}

func unzigzag(n uint64) int64 { return int64(n>>1) ^ -int64(n&1) }
