package simd

//go:noescape
func prefetch(data *byte, words *uint64, n int, shift uint, last int)
