package simd

import "github.com/lakebook/lakebook/engine/internal/mem"

// SelectMembers writes to sel the positions of the values that are in a set, and returns how
// many. The high half of words[k] has a bit for each of the 32 values from base+32k on, and
// the last word has none set.
func SelectMembers(sel []uint16, values []int64, words []uint64, base int64) (n int) {
	beyond := uint64(len(words)-1) * 32
	for i, value := range values {
		offset := uint64(value - base)
		offset ^= (offset ^ beyond) & -uint64(mem.Bit(offset > beyond))
		sel[n] = uint16(i)
		n += int(words[offset/32] >> 32 >> (offset % 32) & 1)
	}
	return n
}
