package hashtab

import (
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/simd"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// taggedSlots is open addressing with linear probing, for keys that are stored elsewhere. A hash's
// high bits choose the slot; a slot holds its low 32 bits as a tag, above the key's number plus one.
// The slots may be divided into regions that no probe leaves, so that workers can fill them apart.
type taggedSlots struct {
	words      []uint64
	shift      uint
	regionMask uint64
}

func newTaggedSlots(sizeBits, regionBits int) taggedSlots {
	return taggedSlots{mem.Make[uint64](1<<sizeBits, 1<<sizeBits), uint(64 - sizeBits), 1<<(sizeBits-regionBits) - 1}
}

func (s *taggedSlots) home(hash uint64) uint64 { return hash >> (s.shift & 63) }

func (s *taggedSlots) after(at uint64) uint64 { return at&^s.regionMask | (at+1)&s.regionMask }

// warm starts to fetch the slot where each hash's probe begins.
func (s *taggedSlots) warm(hashes []uint64) {
	const wordBits = 3 // The bits below those of the slot only add an offset within it.
	simd.Prefetch(mem.Cast[byte](s.words), hashes, s.shift-wordBits)
}

// seek returns the first slot from at on that is empty or has the hash's tag.
func (s *taggedSlots) seek(at, hash uint64) uint64 {
	for word := s.words[at]; word != 0 && uint32(word>>32) != uint32(hash); word = s.words[at] {
		at = s.after(at)
	}
	return at
}

// seekKey returns the slot that holds the key in a row, or the empty one where it belongs.
func (s *taggedSlots) seekKey(keys []*vector.Vector, row int, hash uint64, stored *vector.Batch) uint64 {
	at := s.seek(s.home(hash), hash)
	for s.words[at] != 0 && !sameKey(keys, row, stored.Columns, int(uint32(s.words[at])-1)) {
		at = s.seek(s.after(at), hash)
	}
	return at
}
