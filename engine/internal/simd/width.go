package simd

import (
	"unsafe"
)

// Narrower is an integer type in which a column may be stored.
type Narrower interface{ uint8 | uint16 | uint32 }

func bytesOf[T Narrower]() int { return int(unsafe.Sizeof(T(0))) }

// WidenInts sets dst[i] to base + src[i].
func WidenInts[T Narrower](dst []int64, src []T, base int64) {
	dst = dst[:len(src)]
	done := widenIntBlocks(dst, src, base)
	widenPortable(dst[done:], src[done:], base)
}

// WidenCodes sets dst[i] to src[i], which is narrower than 32 bits.
func WidenCodes[T uint8 | uint16](dst []uint32, src []T) {
	dst = dst[:len(src)]
	done := widenCodeBlocks(dst, src)
	widenPortable(dst[done:], src[done:], 0)
}

func widenPortable[W int64 | uint32, T Narrower](dst []W, src []T, base W) {
	dst = dst[:len(src)]
	for i, n := range src {
		dst[i] = base + W(n)
	}
}

// NarrowInts is the inverse of WidenInts.
func NarrowInts[T Narrower](dst []T, src []int64, base int64) {
	dst = dst[:len(src)]
	done := narrowIntBlocks(dst, src, base)
	narrowPortable(dst[done:], src[done:], base)
}

// NarrowCodes is the inverse of WidenCodes.
func NarrowCodes[T uint8 | uint16](dst []T, src []uint32) {
	dst = dst[:len(src)]
	done := narrowCodeBlocks(dst, src)
	narrowPortable(dst[done:], src[done:], 0)
}

func narrowPortable[W int64 | uint32, T Narrower](dst []T, src []W, base W) {
	dst = dst[:len(src)]
	for i, n := range src {
		dst[i] = T(n - base)
	}
}

// Extremes returns the least and the greatest of some values, of which there is at least one.
func Extremes(values []int64) (least, greatest int64) {
	done, least, greatest := extremeBlocks(values)
	for _, n := range values[done:] {
		least, greatest = min(least, n), max(greatest, n)
	}
	return least, greatest
}
