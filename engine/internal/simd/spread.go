package simd

// Spread deals the values of src, in order, to the places in dst whose bit is set in present,
// and writes absent to the others. Src holds one value for each set bit, and is not dst.
func Spread(dst, src []uint32, present []uint64, absent uint32) {
	done, used := spreadBlocks(dst, src, present, absent)
	spreadPortable(dst[done:], src[used:], present[done/64:], absent)
}

func spreadPortable(dst, src []uint32, present []uint64, absent uint32) {
	next := 0
	for i := range dst {
		bit := uint32(present[i>>6] >> (i & 63) & 1)
		v := absent
		if next < len(src) {
			v ^= (v ^ src[next]) & -bit // A branch on the bit would mispredict.
		}
		dst[i] = v
		next += int(bit)
	}
}
