package hashtab

import (
	"math/bits"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/simd"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// A rank set may span this many values, and this many more for each member.
const (
	rankSpan          = 1 << 23
	rankSpanPerMember = 128
)

// rankSet is a set of integers that numbers its members in order. At two bits for each value
// in its range, it stays in cache where a hash table would not, and keys that arrive in
// order read it in order.
type rankSet struct {
	base    int64
	span    uint64 // Values from base that are covered. The word after them is empty.
	scale   int
	words   []uint64 // A bit for each of 32 values, above the count of members before them.
	members int
}

func suitsRankSet(span uint64, members int) bool {
	return span < uint64(rankSpan+rankSpanPerMember*members)
}

// newRankSet returns the set of a flat vector's values, or nil if they do not suit one.
func newRankSet(v *vector.Vector) *rankSet {
	if v.Form != vector.Ints || len(v.Ints) == 0 {
		return nil
	}
	values := v.Ints
	if v.HasNulls() {
		values = make([]int64, 0, len(v.Ints))
		for i, null := range v.Nulls {
			if !null {
				values = append(values, v.Ints[i])
			}
		}
	}
	if len(values) == 0 {
		return nil
	}
	least, greatest := simd.Extremes(values)
	if !suitsRankSet(uint64(greatest-least), len(values)) {
		return nil
	}
	s := &rankSet{base: least, span: uint64(greatest-least)&^31 + 32, scale: v.Scale}
	s.words = make([]uint64, s.span/32+1)
	for _, n := range values {
		offset := uint64(n - least)
		s.words[offset/32] |= 1 << 32 << (offset % 32)
	}
	for i, word := range s.words {
		s.words[i] |= uint64(s.members)
		s.members += bits.OnesCount64(word)
	}
	return s
}

// align returns the flat v's values at the set's scale. One that cannot be a member becomes
// a value outside the set's range.
func (s *rankSet) align(v *vector.Vector, scratch *[]int64) []int64 {
	if v.Form == vector.Ints && v.Scale == s.scale {
		return v.Ints
	}
	*scratch = mem.Resize(*scratch, v.Len())
	for i := range *scratch {
		n, exact := v.Decimal(i).Int64(s.scale)
		if !exact {
			n = s.base - 1
		}
		(*scratch)[i] = n
	}
	return *scratch
}

// selectMembers picks the values that are in the set.
func (s *rankSet) selectMembers(buffer vector.Selection, values []int64) vector.Selection {
	sel := mem.Resize(buffer, len(values))
	return sel[:simd.SelectMembers(sel, values, s.words, s.base)]
}

// rank returns the number of a member.
func (s *rankSet) rank(value int64) uint32 {
	offset := uint64(value - s.base)
	word := s.words[offset/32]
	return uint32(word) + uint32(bits.OnesCount32(uint32(word>>32)&(1<<(offset%32)-1)))
}

// ranks returns the numbers of the values at the given rows, all of which are members.
func (s *rankSet) ranks(buffer []uint32, values []int64, rows vector.Selection) []uint32 {
	out := mem.Resize(buffer, len(rows))
	own := *s // So that the loop need not reload its fields.
	for i, row := range rows {
		out[i] = own.rank(values[row])
	}
	return out
}
