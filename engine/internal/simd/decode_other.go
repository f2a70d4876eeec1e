//go:build !amd64

package simd

func unpackBlocks([]uint32, []byte, uint) (done int, largest uint32) { return 0, 0 }

func spreadBlocks(_, _ []uint32, _ []uint64, _ uint32) (done, used int) { return 0, 0 }

func load32Blocks([]int64, []byte, int32) (done int) { return 0 }

func unpackRunBlocks([]uint32, []byte, uint) (values, bytes int, largest uint32) { return 0, 0, 0 }
