//go:build !amd64

package simd

func widenIntBlocks[T Narrower]([]int64, []T, int64) (done int) { return 0 }

func widenCodeBlocks[T Narrower]([]uint32, []T) (done int) { return 0 }

func narrowIntBlocks[T Narrower]([]T, []int64, int64) (done int) { return 0 }

func narrowCodeBlocks[T Narrower]([]T, []uint32) (done int) { return 0 }

func extremeBlocks(values []int64) (done int, least, greatest int64) { return 1, values[0], values[0] }
