package simd

import (
	"math"

	"golang.org/x/sys/cpu"
)

const (
	// groupBlock is how many rows each turn of the loops in groups_amd64.s takes.
	groupBlock = 16
	// groupsPerPass is how many groups' counts or integer sums one pass keeps.
	groupsPerPass = 4
	// maxPermutedIDs is how many entries fit in the two registers that a code indexes.
	maxPermutedIDs = 32

	// Past these, a scalar loop is quicker.
	maxCountedGroups = 24
	maxIntGroups     = 12
	maxFloatGroups   = 6
	minTotalledRows  = 128
)

func groupBlocks(rows int) int {
	if !cpu.X86.HasAVX512VL || !cpu.X86.HasAVX512DQ {
		return 0
	}
	return rows / groupBlock
}

func lookUpBlocks(out, table, codes []uint32) (done int, complete bool) {
	blocks := groupBlocks(len(codes))
	if blocks == 0 || len(table) > maxPermutedIDs {
		return 0, true
	}
	var padded [maxPermutedIDs]uint32
	copy(padded[:], table)
	return blocks * groupBlock, lookUpAVX512(&out[0], &codes[0], blocks, &padded)
}

func combineBlocks(cells []uint32, size uint32, codes []uint32) (done int) {
	blocks := groupBlocks(len(cells))
	if blocks > 0 {
		combineAVX512(&cells[0], &codes[0], blocks, size)
	}
	return blocks * groupBlock
}

func countBlocks(counts []int64, ids []uint32) (done int) {
	blocks := groupBlocks(len(ids))
	if blocks*groupBlock < minTotalledRows || len(counts) > maxCountedGroups {
		return 0
	}
	for first := 0; first < len(counts); first += groupsPerPass {
		var lanes [groupsPerPass][8]int64
		countAVX512(&lanes, &ids[0], blocks, first)
		for g := range min(groupsPerPass, len(counts)-first) {
			pair := sumLanes(&lanes[g]) // Two 32-bit counts, side by side.
			counts[first+g] += pair>>32 + pair&math.MaxUint32
		}
	}
	return blocks * groupBlock
}

func sumLanes(l *[8]int64) int64 { return l[0] + l[1] + l[2] + l[3] + l[4] + l[5] + l[6] + l[7] }

// idsAndStride makes nil ids one block of zeros that is read again and again.
func idsAndStride(ids []uint32, zeros *[groupBlock]uint32) (*uint32, int) {
	if ids == nil {
		return &zeros[0], 0
	}
	return &ids[0], 4 * groupBlock
}

func sumIntBlocks(sums []int64, ids []uint32, values []int64) (done int) {
	blocks := groupBlocks(len(values))
	if blocks*groupBlock < minTotalledRows || len(sums) > maxIntGroups {
		return 0
	}
	const roomy = math.MaxInt64 / 2
	if least, greatest := Extremes(sums); least < -roomy || greatest > roomy {
		return 0
	}
	var zeros [groupBlock]uint32
	first, stride := idsAndStride(ids, &zeros)
	for group := 0; group < len(sums); group += groupsPerPass {
		var lanes [groupsPerPass][8]int64
		if !sumIntsAVX512(&lanes, first, blocks, group, stride, &values[0], roomy/int64(len(values))) {
			return 0 // On the first pass, if at all.
		}
		for g := range min(groupsPerPass, len(sums)-group) {
			sums[group+g] += sumLanes(&lanes[g])
		}
	}
	return blocks * groupBlock
}

func sumFloatBlocks(groups int, ids []uint32, values []float64, add func(int, FloatLanes)) (done int) {
	blocks := groupBlocks(len(values))
	if blocks*groupBlock < minTotalledRows || groups > maxFloatGroups {
		return 0
	}
	var zeros [groupBlock]uint32
	first, stride := idsAndStride(ids, &zeros)
	for group := range groups {
		var lanes FloatLanes
		sumFloatsAVX512(&lanes, first, blocks, group, stride, &values[0])
		add(group, lanes)
	}
	return blocks * groupBlock
}

//go:noescape
func lookUpAVX512(out, codes *uint32, blocks int, table *[maxPermutedIDs]uint32) (complete bool)

//go:noescape
func combineAVX512(cells, codes *uint32, blocks int, size uint32)

//go:noescape
func countAVX512(lanes *[groupsPerPass][8]int64, ids *uint32, blocks, group int)

//go:noescape
func sumIntsAVX512(lanes *[groupsPerPass][8]int64, ids *uint32, blocks, group, stride int, values *int64, limit int64) (withinLimit bool)

//go:noescape
func sumFloatsAVX512(lanes *FloatLanes, ids *uint32, blocks, group, stride int, values *float64)
