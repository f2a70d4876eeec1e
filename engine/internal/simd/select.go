package simd

import "github.com/lakebook/lakebook/engine/internal/mem"

// The Select functions write to sel, which is as long as their input, the positions that
// pass, and return how many. Their portable loops always store a position and advance by the
// outcome, since a branch on the data would mispredict.

// progress is how many rows a kernel has taken, and how many of those passed.
type progress struct{ done, n int }

// SelectBetween picks the values in [low, high], which must not be empty.
func SelectBetween(sel []uint16, values []int64, low, high int64) int {
	return selectBetweenBlocks(sel[:len(values)], values, low, high).between(sel, values, low, high)
}

func (p progress) between(sel []uint16, values []int64, low, high int64) int {
	for i := p.done; i < len(values); i++ {
		sel[p.n] = uint16(i)
		p.n += mem.Bit(uint64(values[i]-low) <= uint64(high-low))
	}
	return p.n
}

// SelectOrdered picks the rows whose order is wanted: bit 0 of orders asks for a < b, bit 1
// for a = b, and bit 2 for a > b.
func SelectOrdered(sel []uint16, a, b []int64, orders uint8) int {
	return selectOrderedBlocks(sel[:len(a)], a, b[:len(a)], orders).ordered(sel, a, b, orders)
}

func (p progress) ordered(sel []uint16, a, b []int64, orders uint8) int {
	for i := p.done; i < len(a); i++ {
		sel[p.n] = uint16(i)
		p.n += int(orders) >> (mem.Bit(a[i] >= b[i]) + mem.Bit(a[i] > b[i])) & 1
	}
	return p.n
}

// SelectCodes picks the rows whose code passes.
func SelectCodes(sel []uint16, codes []uint32, passes []bool) int {
	return selectCodeBlocks(sel[:len(codes)], codes, passes).codes(sel, codes, passes)
}

func (p progress) codes(sel []uint16, codes []uint32, passes []bool) int {
	for i := p.done; i < len(codes); i++ {
		sel[p.n] = uint16(i)
		p.n += mem.Bit(passes[codes[i]])
	}
	return p.n
}

// SelectFlags picks the rows whose flag is want.
func SelectFlags(sel []uint16, flags []bool, want bool) int {
	return selectFlagBlocks(sel[:len(flags)], flags, want).flags(sel, flags, want)
}

func (p progress) flags(sel []uint16, flags []bool, want bool) int {
	for i := p.done; i < len(flags); i++ {
		sel[p.n] = uint16(i)
		p.n += mem.Bit(flags[i] == want)
	}
	return p.n
}

// SelectMembers picks the values that are in a set. The high half of words[k] has a bit for
// each of the 32 values from base+32k on, and the last word has none set.
func SelectMembers(sel []uint16, values []int64, words []uint64, base int64) int {
	return selectMemberBlocks(sel[:len(values)], values, words, base).members(sel, values, words, base)
}

func (p progress) members(sel []uint16, values []int64, words []uint64, base int64) int {
	beyond := uint64(len(words)-1) * 32
	for i := p.done; i < len(values); i++ {
		offset := uint64(values[i] - base)
		offset ^= (offset ^ beyond) & -uint64(mem.Bit(offset > beyond))
		sel[p.n] = uint16(i)
		p.n += int(words[offset/32] >> 32 >> (offset % 32) & 1)
	}
	return p.n
}
