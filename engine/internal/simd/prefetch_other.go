//go:build !amd64

package simd

func prefetch(*byte, *uint64, int, uint, int) {}
