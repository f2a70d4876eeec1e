package simd

// CountByGroup adds one to counts[id] for each id.
func CountByGroup(counts []int64, ids []uint32) {
	for _, id := range ids {
		counts[id]++
	}
}
