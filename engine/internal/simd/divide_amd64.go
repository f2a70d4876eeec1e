package simd

import "golang.org/x/sys/cpu"

var powersOfTen = [16]int64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

func divideBlocks(q *Quotients, a, b []int64) int {
	const lanes = 8
	if len(a) < lanes || !cpu.X86.HasAVX512DQ || !cpu.X86.HasAVX512CD {
		return 0
	}
	return divideAVX512(&q.Upper[0], &q.Lower[0], &q.Exponent[0], &a[0], &b[0], len(a)&^(lanes-1), &powersOfTen)
}

//go:noescape
func divideAVX512(upper, lower *uint64, exponent, a, b *int64, rows int, powers *[16]int64) int
