package hashtab

import (
	"math/bits"

	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/simd"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// packedSlots is open addressing over keys that are short enough to lie in the slots. A lookup is
// then one trip to memory, where a slotArray's takes another one or two for each column.
type packedSlots struct {
	packing packing
	slots   []packedSlot
	shift   uint
	used    int
}

type packedSlot struct {
	low      uint64
	high, id uint32 // The key's number plus one; 0 if the slot is empty.
}

func (s *packedSlots) home(key packedKey) uint64 {
	hi, lo := bits.Mul64(key.low^mixA, key.high^mixB)
	return (hi ^ lo) * mixA >> (s.shift & 63)
}

// seekPacked returns the slot from at on that holds a key, or the empty one where it belongs.
func seekPacked(slots []packedSlot, at uint64, key packedKey) *packedSlot {
	for ; ; at++ {
		slot := &slots[at&uint64(len(slots)-1)]
		if slot.low^key.low|(uint64(slot.high)^key.high) == 0 || slot.id == 0 {
			return slot
		}
	}
}

// reserve makes room for more keys. A small table is kept sparse, since its probes then seldom go on.
func (s *packedSlots) reserve(more int) {
	const cachedSlots = 1 << 14
	wanted := max((s.used+more)*8/5, min(4*s.used, cachedSlots))
	if wanted < len(s.slots) {
		return
	}
	old, size := s.slots, bits.Len(uint(wanted))
	s.slots, s.shift = mem.Make[packedSlot](1<<size, 1<<size), uint(64-size)
	for _, slot := range old {
		if key := (packedKey{slot.low, uint64(slot.high)}); slot.id != 0 {
			*seekPacked(s.slots, s.home(key), key) = slot
		}
	}
}

// homes returns where each key's probe starts, and starts to fetch that.
func (s *packedSlots) homes(buffer []uint64, keys []packedKey) []uint64 {
	const slotBytes = 16
	homes := mem.Resize(buffer, len(keys))
	for i, key := range keys {
		homes[i] = s.home(key) * slotBytes
	}
	simd.Prefetch(mem.BytesOf(s.slots), homes, 0)
	for i := range homes {
		homes[i] /= slotBytes
	}
	return homes
}

// assign numbers keys, from s.used on for those that are new, and lists the rows that have those.
func (s *packedSlots) assign(ids []uint32, fresh vector.Selection, keys []packedKey, k *packer) vector.Selection {
	s.reserve(len(keys))
	k.words, ids, fresh = s.homes(k.words, keys), ids[:len(keys)], fresh[:0]
	slots, homes := s.slots, k.words[:len(keys)]
	for i, key := range keys {
		slot := seekPacked(slots, homes[i], key)
		if slot.id == 0 {
			s.used++
			*slot, fresh = packedSlot{key.low, uint32(key.high), uint32(s.used)}, append(fresh, uint16(i))
		}
		ids[i] = slot.id - 1
	}
	return fresh
}

// assignAll is assign for the keys of a flat batch of any length. It fails if one does not fit.
func (s *packedSlots) assignAll(ids []uint32, keys *vector.Batch, k *packer) bool {
	var fresh vector.Selection
	part := vector.NewBatch(len(keys.Columns))
	for from := 0; from < keys.Rows; from += config.MaxBatchRows {
		part.View(keys, from, min(keys.Rows, from+config.MaxBatchRows))
		packed, allFit := k.pack(s.packing, part.Columns, part.Rows)
		if !allFit {
			return false
		}
		fresh = s.assign(ids[from:], fresh, packed, k)
	}
	return true
}

// find narrows some rows to those whose keys are there, and gives their numbers.
func (s *packedSlots) find(rows vector.Selection, ids []uint32, keys []packedKey, k *packer) (vector.Selection, []uint32) {
	k.words = s.homes(k.words, keys)
	slots, homes, n := s.slots, k.words, 0
	for _, row := range rows {
		id := seekPacked(slots, homes[row], keys[row]).id
		rows[n], ids[n] = row, id-1
		n += mem.Bit(id != 0)
	}
	return rows[:n], ids[:n]
}

// maxRepacked bounds the keys that a table packs anew, over its life, as their range grows.
const maxRepacked = 1 << 21

// assignPacked fills t.ids and t.fresh, if the keys can be packed.
func (t *Table) assignPacked(keys []*vector.Vector, rows int) bool {
	var packed []packedKey
	allFit := false
	if t.packed.packing != nil {
		packed, allFit = t.packer.pack(t.packed.packing, keys, rows)
	}
	if !allFit {
		if t.repacked += t.Len(); t.repacked > maxRepacked {
			return false
		}
		t.packed = packedSlots{packing: newPacking(t.packed.packing, &vector.Batch{Columns: keys, Rows: rows}, t.Keys)}
		if t.packed.packing == nil || !t.packed.assignAll(make([]uint32, t.Len()), t.Keys, &t.packer) {
			return false
		}
		if packed, allFit = t.packer.pack(t.packed.packing, keys, rows); !allFit {
			return false
		}
	}
	t.fresh = t.packed.assign(t.ids, t.fresh, packed, &t.packer)
	t.sampler.note(rows, len(t.fresh))
	return true
}

func (s *packedSlots) size() int64 {
	bytes := mem.SizeOf(s.slots)
	for _, f := range s.packing {
		if f.interned != nil {
			bytes += f.interned.Size()
		}
	}
	return bytes
}
