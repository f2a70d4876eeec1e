package codec

import (
	"encoding/binary"

	"github.com/klauspost/compress/s2"

	"github.com/lakebook/lakebook/engine/internal/simd"
)

// Stored returns the content of src, without copying, if it lies there uncompressed. Snappy
// leaves bit-packed and random data so.
func Stored(kind Kind, src []byte) ([]byte, bool) {
	if kind != Snappy {
		return src, kind == None
	}
	size, at := binary.Uvarint(src)
	if at <= 0 || at >= len(src) {
		return nil, false
	}
	header, length, distance := snappyElement(src[at:])
	return src[min(at+header, len(src)):], distance < 0 && uint64(length) == size && at+header+length == len(src)
}

// snappySize returns how long a block says that it is, and where its elements start.
func snappySize(src []byte, room int) (size, start int, err error) {
	stated, start := binary.Uvarint(src)
	switch {
	case start <= 0:
		return 0, 0, s2.ErrCorrupt
	case stated > uint64(room):
		return 0, 0, ErrTooLong
	}
	return int(stated), start, nil
}

func (e *Expansion) expandSnappy(wanted int) error {
	size, start, err := snappySize(e.src, len(e.dst))
	if err != nil {
		return err
	}
	// The kernel does nearly everything, and this loop the elements that it stops at.
	dst, src, written, read := e.dst[:size], e.src, e.written, max(e.read, start)
	for read < len(src) && written < wanted {
		written, read = simd.Snappy(dst, src, written, read)
		header, length, distance := snappyElement(src[read:])
		if read += header; read > len(src) || length > len(dst)-written {
			return s2.ErrCorrupt
		}
		switch end := written + length; {
		case distance < 0 && length <= len(src)-read:
			read += copy(dst[written:end], src[read:])
		case distance > 0 && distance <= written:
			simd.Repeat(dst[:end], written, distance)
		default:
			return s2.ErrCorrupt
		}
		written += length
	}
	if e.written, e.read = written, read; read == len(src) && written != size {
		return s2.ErrCorrupt
	}
	return nil
}

// snappyElement reads the header of a copy or, with a negative distance, of a literal.
func snappyElement(src []byte) (header, length, distance int) {
	word := simd.Word(src, 0)
	switch length = int(word>>2&63) + 1; word & 3 {
	case 1:
		return 2, int(word>>2&7) + 4, int(word&0xe0<<3 | word>>8&0xff)
	case 2:
		return 3, length, int(uint16(word >> 8))
	case 3:
		return 5, length, int(uint32(word >> 8))
	}
	if extra := length - 60; extra > 0 {
		return 1 + extra, int(word>>8&(1<<(8*extra)-1)) + 1, -1
	}
	return 1, length, -1
}
