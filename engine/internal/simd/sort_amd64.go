package simd

import "golang.org/x/sys/cpu"

// partitionBlock is how many words each turn of partitionAVX512 takes.
const partitionBlock = 32

func partitionBlocks(words []uint64, pivot uint64) (p progress) {
	if n := len(words) &^ (partitionBlock - 1); n >= 2*partitionBlock && cpu.X86.HasAVX512DQ {
		p = progress{n, partitionAVX512(&words[0], n, pivot)}
	}
	return p
}

func sortFew(words []uint64) bool {
	switch n := len(words); {
	case n < 4 || !cpu.X86.HasAVX512DQ:
		return sortFewPortable(words)
	case n <= 16:
		sort16AVX512(&words[0], 1<<n-1)
	case n <= 64:
		sort64AVX512(&words[0], 1<<n-1)
	default:
		return false
	}
	return true
}

//go:noescape
func partitionAVX512(words *uint64, n int, pivot uint64) int

// The networks take a bit for each word that is there.

//go:noescape
func sort16AVX512(words *uint64, present uint64)

//go:noescape
func sort64AVX512(words *uint64, present uint64)
