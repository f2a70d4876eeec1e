package simd

import (
	"golang.org/x/sys/cpu"

	"github.com/lakebook/lakebook/engine/internal/mem"
)

// selectBlock is how many rows each turn of the loops in select_amd64.s takes.
const selectBlock = 32

// maxPermutedFlags is how many flags fit in the register that a code indexes.
const maxPermutedFlags = 64

func selectBlocks(rows int) int {
	if !cpu.X86.HasAVX512VBMI2 || !cpu.X86.HasAVX512VBMI {
		return 0
	}
	return rows / selectBlock
}

func selectBetweenBlocks(sel []uint16, values []int64, low, high int64) (p progress) {
	if blocks := selectBlocks(len(sel)); blocks > 0 {
		p = progress{blocks * selectBlock, selectBetweenAVX512(&sel[0], &values[0], blocks, low, high-low)}
	}
	return p
}

func selectOrderedBlocks(sel []uint16, a, b []int64, orders uint8) (p progress) {
	if blocks := selectBlocks(len(sel)); blocks > 0 {
		wanted := func(bit int) int { return -(int(orders) >> bit & 1) }
		p = progress{blocks * selectBlock, selectOrderedAVX512(&sel[0], &a[0], blocks, &b[0], wanted(0), wanted(1), wanted(2))}
	}
	return p
}

func selectCodeBlocks(sel []uint16, codes []uint32, passes []bool) (p progress) {
	if blocks := selectBlocks(len(sel)); blocks > 0 && len(passes) <= maxPermutedFlags {
		var table [maxPermutedFlags]bool
		copy(table[:], passes)
		p = progress{blocks * selectBlock, selectCodesAVX512(&sel[0], &codes[0], blocks, &table)}
	}
	return p
}

func selectFlagBlocks(sel []uint16, flags []bool, want bool) (p progress) {
	if blocks := selectBlocks(len(sel)); blocks > 0 {
		p = progress{blocks * selectBlock, selectFlagsAVX512(&sel[0], &flags[0], blocks, mem.Bit(want))}
	}
	return p
}

func selectMemberBlocks(sel []uint16, values []int64, words []uint64, base int64) (p progress) {
	if blocks := selectBlocks(len(sel)); blocks > 0 {
		p = progress{blocks * selectBlock, selectMembersAVX512(&sel[0], &values[0], blocks, &words[0], base, (len(words)-1)*32)}
	}
	return p
}

//go:noescape
func selectBetweenAVX512(sel *uint16, values *int64, blocks int, low, width int64) int

//go:noescape
func selectOrderedAVX512(sel *uint16, values *int64, blocks int, others *int64, below, equal, above int) int

//go:noescape
func selectCodesAVX512(sel *uint16, values *uint32, blocks int, table *[maxPermutedFlags]bool) int

//go:noescape
func selectFlagsAVX512(sel *uint16, values *bool, blocks, want int) int

//go:noescape
func selectMembersAVX512(sel *uint16, values *int64, blocks int, words *uint64, base int64, beyond int) int
