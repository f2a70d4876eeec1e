package simd

import (
	"math/bits"

	"golang.org/x/sys/cpu"
)

// A value and its offset in a byte must fit 32 bits, and a group's loads reach 28 bytes.
const widest, reach = 25, 28

func unpackRunBlocks(dst []uint32, src []byte, width uint) (values, bytes int, largest uint32) {
	const overshoot = 32
	if !cpu.X86.HasAVX2 || width == 0 || width > widest || len(src) <= reach || len(dst) <= overshoot {
		return 0, 0, 0
	}
	return unpackRunsAVX2(&dst[0], len(dst)-overshoot, &src[0], len(src)-reach, width)
}

func unpackBlocks(dst []uint32, src []byte, width uint) (done int, largest uint32) {
	if !cpu.X86.HasAVX2 || width == 0 || width > widest || len(src) < reach || len(dst) < 8 {
		return 0, 0
	}
	groups := len(dst) / 8
	if (groups-1)*int(width)+reach > len(src) {
		groups = (len(src)-reach)/int(width) + 1
	}
	return groups * 8, unpackAVX2(&dst[0], &src[0], groups, width)
}

func spreadBlocks(dst, src []uint32, present []uint64, absent uint32) (done, used int) {
	words := len(dst) / 64
	if !cpu.X86.HasAVX512F || words == 0 || len(src) == 0 {
		return 0, 0
	}
	for _, word := range present[:words] {
		used += bits.OnesCount64(word)
	}
	spreadAVX512(&dst[0], &src[:max(used, 1)][0], &present[0], words*4, absent)
	return words * 64, used
}

func load32Blocks(dst []int64, src []byte, factor int32) (done int) {
	if !cpu.X86.HasAVX2 || len(dst) < 8 {
		return 0
	}
	load32AVX2(&dst[0], &src[0], len(dst)/8, int64(factor))
	return len(dst) &^ 7
}

//go:noescape
func unpackRunsAVX2(dst *uint32, room int, src *byte, size int, width uint) (values, bytes int, largest uint32)

//go:noescape
func unpackAVX2(dst *uint32, src *byte, groups int, width uint) (largest uint32)

//go:noescape
func spreadAVX512(dst, src *uint32, present *uint64, groups int, absent uint32)

//go:noescape
func load32AVX2(dst *int64, src *byte, groups int, factor int64)
