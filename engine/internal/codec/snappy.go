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

func expandSnappy(dst, src []byte) (int, error) {
	size, read := binary.Uvarint(src)
	switch {
	case read <= 0:
		return 0, s2.ErrCorrupt
	case size > uint64(len(dst)):
		return 0, ErrTooLong
	case !simd.HasSnappy():
		_, err := s2.Decode(dst, src)
		return int(size), err
	}
	// The kernel does nearly everything, and this loop the elements that it stops at.
	written := 0
	for dst = dst[:size]; read < len(src); {
		written, read = simd.Snappy(dst, src, written, read)
		header, length, distance := snappyElement(src[read:])
		if read += header; read > len(src) || length > len(dst)-written {
			return 0, s2.ErrCorrupt
		}
		switch end := written + length; {
		case distance < 0 && length <= len(src)-read:
			read += copy(dst[written:end], src[read:])
			written = end
		case distance > 0 && distance <= written:
			for from := written - distance; written < end; {
				written += copy(dst[written:end], dst[from:written])
			}
		default:
			return 0, s2.ErrCorrupt
		}
	}
	if written != len(dst) {
		return 0, s2.ErrCorrupt
	}
	return written, nil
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
