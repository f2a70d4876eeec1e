//go:build !amd64

package simd

func lookUpBlocks(_, _, _ []uint32) (done int, complete bool) { return 0, true }

func combineBlocks([]uint32, uint32, []uint32) (done int) { return 0 }

func countBlocks([]int64, []uint32) (done int) { return 0 }

func sumIntBlocks([]int64, []uint32, []int64) (done int) { return 0 }

func sumFloatBlocks(int, []uint32, []float64, func(int, FloatLanes)) (done int) { return 0 }
