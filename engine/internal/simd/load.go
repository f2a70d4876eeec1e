package simd

import (
	"encoding/binary"
	"unsafe"
)

// Load64 fills dst with the little-endian values that src starts with.
func Load64[T int64 | uint64 | float64](dst []T, src []byte) {
	words := unsafe.Slice((*uint64)(unsafe.Pointer(unsafe.SliceData(dst))), len(dst))
	src = src[:8*len(dst)]
	if binary.NativeEndian.Uint16([]byte{1, 0}) == 1 {
		copy(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(dst))), len(src)), src)
		return
	}
	for i := range words {
		words[i] = binary.LittleEndian.Uint64(src[8*i:])
	}
}

// Load32 fills dst with the little-endian 32-bit integers that src starts with, times factor.
func Load32(dst []int64, src []byte, factor int32) {
	done := load32Blocks(dst, src[:4*len(dst)], factor)
	load32Portable(dst[done:], src[4*done:], factor)
}

func load32Portable(dst []int64, src []byte, factor int32) {
	for i := range dst {
		dst[i] = int64(int32(binary.LittleEndian.Uint32(src[4*i:]))) * int64(factor)
	}
}
