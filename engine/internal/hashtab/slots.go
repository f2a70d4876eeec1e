package hashtab

import (
	"math/bits"

	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// slotArray is a table's tagged slots, at most half full.
type slotArray struct {
	taggedSlots
	used   int
	hashes []uint64 // By key number.
}

// reserve makes room for more keys.
func (s *slotArray) reserve(more int) {
	if s.words != nil && 2*(s.used+more) <= len(s.words) {
		return
	}
	old := s.hashes
	s.taggedSlots = newTaggedSlots(bits.Len(uint(3*(len(old)+more)+1)), 0)
	for from := 0; from < len(old); from += config.MaxBatchRows {
		part := old[from:min(len(old), from+config.MaxBatchRows)]
		s.warm(part)
		for i, hash := range part {
			at := s.home(hash)
			for s.words[at] != 0 {
				at = s.after(at)
			}
			s.words[at] = hash<<32 | uint64(from+i+1)
		}
	}
	s.used = len(old)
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
	s.warm(hashes)
	ids, slots, words := t.ids[:len(hashes)], s.taggedSlots, s.words
	next, fresh := uint64(before), t.fresh[:0]
	for i, hash := range hashes {
		at := slots.seek(slots.home(hash), hash)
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
	t.sampler.note(len(hashes), t.Len()-before, rowsPerHashedRepeat)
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
		at := s.home(s.hashes[id])
		for uint32(s.words[at]) != uint32(id+1) {
			at = s.after(at)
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
		slot := &t.slots.words[t.slots.seekKey(keys, i, hash, t.Keys)]
		if *slot == 0 {
			t.fresh = append(t.fresh[:0], uint16(i))
			t.addHashed(keys, hashes)
			*slot = hash<<32 | uint64(t.Len())
		}
		t.ids[i] = uint32(*slot) - 1
	}
}
