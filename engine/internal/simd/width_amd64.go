package simd

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

// widthBlock is how many values each turn of the loops in width_amd64.s takes.
const widthBlock = 16

func widenIntBlocks[T Narrower](dst []int64, src []T, base int64) (done int) {
	if !cpu.X86.HasAVX2 || len(src) < widthBlock {
		return 0
	}
	widenIntsAVX2(&dst[0], unsafe.Pointer(&src[0]), len(src)/widthBlock, bytesOf[T](), base)
	return len(src) &^ (widthBlock - 1)
}

func widenCodeBlocks[T Narrower](dst []uint32, src []T) (done int) {
	if !cpu.X86.HasAVX2 || len(src) < widthBlock {
		return 0
	}
	widenCodesAVX2(&dst[0], unsafe.Pointer(&src[0]), len(src)/widthBlock, bytesOf[T]())
	return len(src) &^ (widthBlock - 1)
}

func narrowIntBlocks[T Narrower](dst []T, src []int64, base int64) (done int) {
	if !cpu.X86.HasAVX512F || len(src) < widthBlock {
		return 0
	}
	narrowIntsAVX512(unsafe.Pointer(&dst[0]), &src[0], len(src)/widthBlock, bytesOf[T](), base)
	return len(src) &^ (widthBlock - 1)
}

func narrowCodeBlocks[T Narrower](dst []T, src []uint32) (done int) {
	if !cpu.X86.HasAVX512F || len(src) < widthBlock {
		return 0
	}
	narrowCodesAVX512(unsafe.Pointer(&dst[0]), &src[0], len(src)/widthBlock, bytesOf[T]())
	return len(src) &^ (widthBlock - 1)
}

func extremeBlocks(values []int64) (done int, least, greatest int64) {
	if !cpu.X86.HasAVX512F || len(values) < widthBlock {
		return 1, values[0], values[0]
	}
	var lows, highs [8]int64
	extremesAVX512(&lows, &highs, &values[0], len(values)/widthBlock)
	least, greatest = lows[0], highs[0]
	for lane := range lows {
		least, greatest = min(least, lows[lane]), max(greatest, highs[lane])
	}
	return len(values) &^ (widthBlock - 1), least, greatest
}

//go:noescape
func widenIntsAVX2(dst *int64, src unsafe.Pointer, blocks, width int, base int64)

//go:noescape
func widenCodesAVX2(dst *uint32, src unsafe.Pointer, blocks, width int)

//go:noescape
func narrowIntsAVX512(dst unsafe.Pointer, src *int64, blocks, width int, base int64)

//go:noescape
func narrowCodesAVX512(dst unsafe.Pointer, src *uint32, blocks, width int)

//go:noescape
func extremesAVX512(lows, highs *[8]int64, values *int64, blocks int)
