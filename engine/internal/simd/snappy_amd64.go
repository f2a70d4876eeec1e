package simd

import "golang.org/x/sys/cpu"

const history = 64 // The bytes of output that the kernel can keep in a register.

// snappyShuffles has a row for each distance back, and row 0 for bytes that come from memory.
// From an element's length on, a row says where each byte of the next history comes from.
var snappyShuffles = func() (rows [history + 1][2 * history]byte) {
	for distance := range rows {
		from := history - distance
		for i := range history {
			rows[distance][i], rows[distance][history+i] = byte(i), byte(from)
			if from++; from == history && distance > 0 {
				from -= distance
			}
		}
	}
	return rows
}()

// HasSnappy reports whether Snappy does any work on this processor.
func HasSnappy() bool { return cpu.X86.HasAVX512VBMI && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VL }

// Snappy carries out a Snappy block's elements from src[read] on, writing from dst[written] on,
// and returns the new positions. It stops before an element that is long, damaged or near an
// end of either slice. It may overwrite any of dst that it has not reached.
func Snappy(dst, src []byte, written, read int) (int, int) {
	const reach, stint = 128, 64 << 10 // Assembly cannot be preempted, so it runs in stints.
	if !HasSnappy() || len(src)-read < reach || len(dst) >= 1<<31 || written >= len(dst) || written < history {
		return written, read
	}
	return snappyAVX512(&dst[0], len(dst), &src[0], min(len(src)-reach, read+stint), written, read, &snappyShuffles[0][0])
}

//go:noescape
func snappyAVX512(dst *byte, size int, src *byte, last, written, read int, shuffles *byte) (nowWritten, nowRead int)
