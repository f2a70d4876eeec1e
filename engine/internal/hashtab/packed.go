package hashtab

import (
	"math/bits"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/simd"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// packedSlots is open addressing over keys that are short enough to lie in the slots. A lookup is
// then one trip to memory, where a tag's takes another one or two for each column.
type packedSlots struct {
	packing packing
	slots   []packedSlot
	shift   uint
	used    int
}

const packedSlotBytes = 16

type packedSlot struct {
	low      uint64
	high, id uint32 // The key's number plus one; 0 if the slot is empty.
}

func packedHome(low, high uint64, shift uint) uint64 {
	hi, lo := bits.Mul64(low^mixA, high^mixB)
	return (hi ^ lo) * mixA >> (shift & 63)
}

// seekPacked returns the slot from at on that holds a key, or the empty one where it belongs.
func seekPacked(slots []packedSlot, at, low, high uint64) *packedSlot {
	for ; ; at++ {
		slot := &slots[at&uint64(len(slots)-1)]
		if slot.low^low|(uint64(slot.high)^high) == 0 || slot.id == 0 {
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
		if slot.id != 0 {
			*seekPacked(s.slots, packedHome(slot.low, uint64(slot.high), s.shift), slot.low, uint64(slot.high)) = slot
		}
	}
}

// homes returns the offset of the slot where each packed key's probe starts, and starts to fetch it.
func (s *packedSlots) homes(k *packer) []uint64 {
	homes, high, shift := k.words[:len(k.low)], k.high[:len(k.low)], s.shift
	for i, low := range k.low {
		homes[i] = packedHome(low, high[i], shift) * packedSlotBytes
	}
	simd.Prefetch(mem.BytesOf(s.slots), homes, 0)
	return homes
}

// assign numbers packed keys, from s.used on for those that are new, and lists the rows that have those.
func (s *packedSlots) assign(ids []uint32, fresh vector.Selection, k *packer) vector.Selection {
	s.reserve(len(k.low))
	slots, homes, high := s.slots, s.homes(k)[:len(k.low)], k.high[:len(k.low)]
	ids, fresh = ids[:len(k.low)], fresh[:0]
	for i, low := range k.low {
		slot := seekPacked(slots, homes[i]/packedSlotBytes, low, high[i])
		if slot.id == 0 {
			s.used++
			*slot, fresh = packedSlot{low, uint32(high[i]), uint32(s.used)}, append(fresh, uint16(i))
		}
		ids[i] = slot.id - 1
	}
	return fresh
}

// assignAll is assign for the keys of a flat batch of any length. It fails if one does not fit.
func (s *packedSlots) assignAll(ids []uint32, keys *vector.Batch, k *packer) bool {
	var fresh vector.Selection
	for from, part := range parts(keys, 0, keys.Rows) {
		if !k.pack(s.packing, part.Columns, part.Rows) {
			return false
		}
		fresh = s.assign(ids[from:], fresh, k)
	}
	return true
}

// find narrows some rows to those whose packed keys are there, and gives their numbers.
func (s *packedSlots) find(rows vector.Selection, ids []uint32, k *packer) (vector.Selection, []uint32) {
	slots, homes, n := s.slots, s.homes(k), 0
	for _, row := range rows {
		id := seekPacked(slots, homes[row]/packedSlotBytes, k.low[row], k.high[row]).id
		rows[n], ids[n] = row, id-1
		n += mem.Bit(id != 0)
	}
	return rows[:n], ids[:n]
}

const (
	headroomBits = 10
	maxRepacked  = 1 << 21 // How many keys a table packs anew, over its life, as their range grows.
)

// assignPacked fills t.ids and t.fresh, if the keys can be packed.
func (t *Table) assignPacked(keys []*vector.Vector, rows int) bool {
	if t.packed.packing == nil || !t.packer.pack(t.packed.packing, keys, rows) {
		if t.repacked += t.Len(); t.repacked > maxRepacked {
			return false
		}
		p := newPacking(t.packed.packing, headroomBits, &vector.Batch{Columns: keys, Rows: rows}, t.Keys)
		if t.packed = (packedSlots{packing: p}); p == nil ||
			!t.packed.assignAll(make([]uint32, t.Len()), t.Keys, &t.packer) || !t.packer.pack(p, keys, rows) {
			return false
		}
	}
	t.fresh = t.packed.assign(t.ids, t.fresh, &t.packer)
	t.sampler.note(rows, len(t.fresh), rowsPerPackedRepeat)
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
