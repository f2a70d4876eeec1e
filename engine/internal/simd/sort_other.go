//go:build !amd64

package simd

func partitionBlocks([]uint64, uint64) (p progress) { return p }

func sortFew(words []uint64) bool { return sortFewPortable(words) }
