//go:build !amd64

package simd

func divideBlocks(*Quotients, []int64, []int64) int { return 0 }
