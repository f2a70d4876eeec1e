package mem

import "unsafe"

// Make is make, for a slice that may be large.
func Make[T any](length, capacity int) []T {
	const large = 4 << 20
	s := make([]T, length, capacity)
	if SizeOf(s) >= large {
		adviseHugePages(BytesOf(s))
	}
	return s
}

// Resize returns s with length n, reusing its array if that is large enough. The contents
// are unspecified.
func Resize[T any](s []T, n int) []T {
	if n <= cap(s) {
		return s[:n]
	}
	return Make[T](n, max(n, 2*cap(s)))
}

// Extend returns s with n more elements, of unspecified value. Capacity doubles, where
// append would grow a large slice by a quarter and copy it many more times.
func Extend[T any](s []T, n int) []T {
	if len(s)+n <= cap(s) {
		return s[:len(s)+n]
	}
	grown := Make[T](len(s)+n, max(len(s)+n, 2*cap(s)))
	copy(grown, s)
	return grown
}

// ZeroExtend returns s with length at least n. New elements are zero.
func ZeroExtend[T any](s []T, n int) []T {
	old := len(s)
	if n <= old {
		return s
	}
	reused := n <= cap(s)
	if s = Extend(s, n-old); reused {
		clear(s[old:])
	}
	return s
}

// SizeOf returns the bytes of s's array.
func SizeOf[T any](s []T) int64 {
	var element T
	return int64(cap(s)) * int64(unsafe.Sizeof(element))
}

// String views b as a string, which is valid only while b is unchanged.
func String(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// Bytes views s as bytes, which must not be written.
func Bytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// Plain is a type whose every bit pattern is a value.
type Plain interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~float32 | ~float64
}

// Cast views the memory of s as elements of another type. Every supported platform is
// little-endian and allows unaligned loads.
func Cast[To, From Plain](s []From) []To {
	var from From
	var to To
	n := uintptr(len(s)) * unsafe.Sizeof(from) / unsafe.Sizeof(to)
	if n == 0 {
		return nil
	}
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(s))), n)
}

// Bit returns 1 for true and 0 for false, with no branch.
func Bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// FlagBytes views flags as bytes that are 0 or 1.
func FlagBytes(flags []bool) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(flags))), len(flags))
}

// AddressOf returns where an array is, for use as a hint to the processor.
func AddressOf[T any](s []T) uint64 { return uint64(uintptr(unsafe.Pointer(unsafe.SliceData(s)))) }

// BytesOf views the whole of an array as bytes, for use as a hint to the processor or the system.
func BytesOf[T any](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), SizeOf(s))
}
