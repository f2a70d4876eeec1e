package simd

import "golang.org/x/sys/cpu"

// HasSnappy reports whether Snappy does any work on this processor.
func HasSnappy() bool { return cpu.X86.HasAVX512VBMI && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VL }

// Snappy carries out a Snappy block's elements from src[read] on, writing from dst[written] on,
// and returns the new positions. It stops before an element that is long, damaged or near the
// end of either slice. It may overwrite any of dst that it has not reached.
func Snappy(dst, src []byte, written, read int) (int, int) {
	const reach, stint = 128, 64 << 10 // Assembly cannot be preempted, so it runs in stints.
	if !HasSnappy() || len(src)-read < reach || len(dst) >= 1<<31 || written >= len(dst) {
		return written, read
	}
	return snappyAVX512(&dst[0], len(dst), &src[0], min(len(src)-reach, read+stint), written, read)
}

//go:noescape
func snappyAVX512(dst *byte, size int, src *byte, last, written, read int) (nowWritten, nowRead int)
