package hashtab

import (
	"math/bits"

	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// slotArray is open addressing with linear probing, at most half full. A hash's high bits
// choose the slot; a slot holds its low 32 bits as a tag, above the key's number plus one.
type slotArray struct {
	words   []uint64
	shift   uint
	used    int
	hashes  []uint64 // By key number.
	touched uint64   // Keeps the loads of warm alive.
}

// cachedSlots is about how many slots stay in the processor's cache.
const cachedSlots = 1 << 15

// reserve makes room for more keys.
func (s *slotArray) reserve(more int) {
	if s.words != nil && 2*(s.used+more) <= len(s.words) {
		return
	}
	old := s.hashes
	size := bits.Len(uint(3*(len(old)+more) + 1))
	s.words, s.shift = mem.Make[uint64](1<<size, 1<<size), uint(64-size)
	for from := 0; from < len(old); from += config.MaxBatchRows {
		part := old[from:min(len(old), from+config.MaxBatchRows)]
		s.touched += warm(s.words, s.shift, part)
		for i, hash := range part {
			at := hash >> s.shift
			for s.words[at] != 0 {
				at = (at + 1) & uint64(len(s.words)-1)
			}
			s.words[at] = hash<<32 | uint64(from+i+1)
		}
	}
	s.used = len(old)
}

// warm loads each hash's first slot. The loads are independent, so their misses overlap.
func warm(words []uint64, shift uint, hashes []uint64) (sum uint64) {
	if len(words) > cachedSlots {
		for _, hash := range hashes {
			sum += words[hash>>(shift&63)]
		}
	}
	return sum
}

// seek returns the first slot from at on that is empty or has the hash's tag.
func seek(words []uint64, at, hash uint64) uint64 {
	for words[at] != 0 && uint32(words[at]>>32) != uint32(hash) {
		at = (at + 1) & uint64(len(words)-1)
	}
	return at
}

// seekKey returns the slot that holds the key in a row, or the empty one where it belongs.
func (t *Table) seekKey(keys []*vector.Vector, row int, hash uint64) uint64 {
	words := t.slots.words
	at := seek(words, hash>>t.slots.shift, hash)
	for words[at] != 0 && !sameKey(keys, row, t.Keys.Columns, int(uint32(words[at])-1)) {
		at = seek(words, (at+1)&uint64(len(words)-1), hash)
	}
	return at
}

func (t *Table) startHashing() {
	t.mode, t.packed = hashed, packedSlots{}
	t.slots.hashes = t.hasher.appendHashes(t.slots.hashes[:0], t.Keys, 0, t.Len())
}

// assignHashed is Assign for flat keys whose hashes are known. It trusts the tags, and then
// checks all the keys a column at a time.
func (t *Table) assignHashed(keys []*vector.Vector, hashes []uint64) []uint32 {
	t.ids = mem.Resize(t.ids, len(hashes))
	if t.sampler.skips(hashes) {
		return t.assignUnchecked(keys, hashes)
	}
	s, before := &t.slots, t.Len()
	s.reserve(len(hashes))
	s.touched += warm(s.words, s.shift, hashes)
	ids, words, shift := t.ids[:len(hashes)], s.words, s.shift&63
	next, fresh := uint64(before), t.fresh[:0]
	for i, hash := range hashes {
		at := seek(words, hash>>shift, hash)
		if words[at] == 0 {
			next++
			words[at] = hash<<32 | next
			fresh = append(fresh, uint16(i))
		}
		ids[i] = uint32(words[at]) - 1
	}
	t.fresh = fresh
	t.addHashed(keys, hashes)
	if len(fresh) < len(hashes) && !t.check.allMatch(keys, vector.All(len(ids)), t.Keys.Columns, ids) {
		t.forgetFrom(before)
		t.assignOneByOne(keys, hashes)
	}
	t.sampler.note(len(hashes), t.Len()-before)
	return t.ids
}

func (t *Table) addHashed(keys []*vector.Vector, hashes []uint64) {
	s, before := &t.slots, t.Len()
	t.addKeys(keys)
	s.hashes = mem.Extend(s.hashes, len(t.fresh))
	vector.Pick(s.hashes[before:], hashes, t.fresh)
	s.used += len(t.fresh)
}

// forgetFrom undoes the latest additions, newest first, so that no probe sequence is broken.
func (t *Table) forgetFrom(first int) {
	s := &t.slots
	for id := t.Len() - 1; id >= first; id-- {
		at := s.hashes[id] >> s.shift
		for uint32(s.words[at]) != uint32(id+1) {
			at = (at + 1) & uint64(len(s.words)-1)
		}
		s.words[at] = 0
		s.used--
	}
	s.hashes = s.hashes[:first]
	t.Keys.Truncate(first)
}

// assignOneByOne is the way for a batch in which two keys share a tag.
func (t *Table) assignOneByOne(keys []*vector.Vector, hashes []uint64) {
	for i, hash := range hashes {
		slot := &t.slots.words[t.seekKey(keys, i, hash)]
		if *slot == 0 {
			t.fresh = append(t.fresh[:0], uint16(i))
			t.addHashed(keys, hashes)
			*slot = hash<<32 | uint64(t.Len())
		}
		t.ids[i] = uint32(*slot) - 1
	}
}
