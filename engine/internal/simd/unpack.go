package simd

import "encoding/binary"

// Unpack fills dst with the values packed in src, width bits each and lowest bit first, and
// returns the largest. Width is at most 32. Bits past the end of src read as zero.
func Unpack(dst []uint32, src []byte, width uint) uint32 {
	done, largest := unpackBlocks(dst, src, width)
	return max(largest, unpackPortable(dst[done:], src[done/8*int(width):], width))
}

func unpackPortable(dst []uint32, src []byte, width uint) (largest uint32) {
	mask := uint64(1)<<width - 1
	bit := uint(0)
	for i := range dst {
		dst[i] = uint32(Word(src, bit>>3) >> (bit & 7) & mask)
		largest = max(largest, dst[i])
		bit += width
	}
	return largest
}

// Unpack64 is Unpack for widths up to 64.
func Unpack64(dst []int64, src []byte, width uint) {
	mask := uint64(1)<<width - 1
	bit := uint(0)
	for i := range dst {
		v := Word(src, bit>>3) >> (bit & 7)
		if width > 56 {
			v |= Word(src, bit>>3+8) << (64 - bit&7)
		}
		dst[i] = int64(v & mask)
		bit += width
	}
}

// Word returns the eight bytes from src[at], padded with zeros.
func Word(src []byte, at uint) uint64 {
	if at+8 <= uint(len(src)) {
		return binary.LittleEndian.Uint64(src[at:])
	}
	var padded [8]byte
	copy(padded[:], src[min(at, uint(len(src))):])
	return binary.LittleEndian.Uint64(padded[:])
}

// UnpackRuns decodes whole runs of Parquet's mixture of repeated and bit-packed values. It
// returns how many values and bytes that took, and the largest value. It stops at a run that
// comes near the end of dst or src, and may decode none. It may overwrite the rest of dst.
func UnpackRuns(dst []uint32, src []byte, width uint) (values, bytes int, largest uint32) {
	return unpackRunBlocks(dst, src, width)
}
