package simd

// With few groups, a scalar loop keeps waiting for its own last store to the same total. The
// kernels here instead pass over a batch once for each group, with the total in registers.
// Those named for blocks take as many rows as they can, perhaps none, and return that number.

// CountByGroup adds one to counts[id] for each id.
func CountByGroup(counts []int64, ids []uint32) {
	for _, id := range ids[countBlocks(counts, ids):] {
		counts[id]++
	}
}

// SumIntBlocks adds values to the sums of their groups, or to sums[0] if ids is nil, unless
// one might overflow.
func SumIntBlocks(sums []int64, ids []uint32, values []int64) (done int) {
	return sumIntBlocks(sums, ids, values)
}

// FloatLanes is partial sums of floats, each beside the sum of its rounding errors.
type FloatLanes struct{ High, Low [8]float64 }

// SumFloatBlocks passes add the sum of each group's values. With nil ids all are in group 0.
func SumFloatBlocks(groups int, ids []uint32, values []float64, add func(group int, sum FloatLanes)) (done int) {
	return sumFloatBlocks(groups, ids, values, add)
}
