//go:build !amd64

package simd

func selectBetweenBlocks([]uint16, []int64, int64, int64) (p progress) { return p }

func selectOrderedBlocks([]uint16, []int64, []int64, uint8) (p progress) { return p }

func selectCodeBlocks([]uint16, []uint32, []bool) (p progress) { return p }

func selectFlagBlocks([]uint16, []bool, bool) (p progress) { return p }

func selectMemberBlocks([]uint16, []int64, []uint64, int64) (p progress) { return p }
