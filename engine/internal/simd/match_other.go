//go:build !amd64

package simd

func matchBlocks([]Matches, []byte, [4]byte) (done int) { return 0 }
