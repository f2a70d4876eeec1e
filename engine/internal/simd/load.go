package simd

import "encoding/binary"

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
