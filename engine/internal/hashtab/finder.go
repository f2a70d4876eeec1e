package hashtab

import (
	"github.com/lakebook/lakebook/engine/internal/compute"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// Finder searches an Index for one worker.
type Finder struct {
	index    *Index
	memo     memo
	hasher   Hasher
	packer   packer
	comparer compute.Comparer
	flat     flattener
	check    verifier
	aligned  []int64

	rows, equal vector.Selection
	ids, all    []uint32
}

// NewFinder returns a finder for one worker.
func (x *Index) NewFinder() *Finder { return &Finder{index: x} }

// Find returns the rows whose keys are in the index, and the number of each, valid until the next call.
func (f *Finder) Find(keys []*vector.Vector, rows int) (vector.Selection, []uint32) {
	var all []uint32
	if f.index.set == nil && f.index.useMemo {
		all = f.memo.lookup(keys, rows, f.numberAll)
	}
	if all == nil {
		f.findFlat(f.flat.of(keys), rows)
		return f.rows, f.ids
	}
	found, ids, n := mem.Resize(f.rows, rows), mem.Resize(f.ids, rows), 0
	for i, id := range all {
		found[n], ids[n] = uint16(i), id
		n += mem.Bit(id != Missing)
	}
	f.rows, f.ids = found[:n], ids[:n]
	return f.rows, f.ids
}

// numberAll returns a number for every row, Missing included.
func (f *Finder) numberAll(keys []*vector.Vector, rows int) []uint32 {
	if f.findFlat(f.flat.of(keys), rows); len(f.rows) == rows {
		return f.ids
	}
	f.all = mem.Resize(f.all, rows)
	for i := range f.all {
		f.all[i] = Missing
	}
	for i, row := range f.rows {
		f.all[row] = f.ids[i]
	}
	return f.all
}

func (f *Finder) findFlat(keys []*vector.Vector, rows int) {
	switch x := f.index; {
	case x.set != nil && x.packing == nil:
		f.findInSet(x.set, keys[0])
	case x.unique != nil:
		f.findByUniqueColumn(x.unique, keys)
	case x.set != nil:
		f.packer.pack(x.packing, keys, rows)
		values := mem.Cast[int64](f.packer.low)
		for i, high := range f.packer.high[:len(values)] {
			values[i] |= int64(high & misfit) // No member is negative.
		}
		f.rows = f.dropNulls(x.set.selectMembers(f.rows, values), keys)
		f.ids = x.set.ranks(f.ids, values, f.rows)
	case x.packed != nil:
		f.packer.pack(x.packing, keys, rows)
		f.rows, f.ids = x.packed.find(f.candidates(keys, rows), mem.Resize(f.ids, rows), &f.packer)
	default:
		f.findInSlots(keys, rows, f.candidates(keys, rows))
	}
}

func (f *Finder) candidates(keys []*vector.Vector, rows int) vector.Selection {
	return f.dropNulls(append(f.rows[:0], vector.All(rows)...), keys)
}

// dropNulls removes the rows that a NULL keeps from matching.
func (f *Finder) dropNulls(rows vector.Selection, keys []*vector.Vector) vector.Selection {
	for k, key := range keys {
		if !f.index.nullsMatch[k] {
			rows = compute.DropNulls(rows, key)
		}
	}
	return rows
}

func (f *Finder) findInSet(set *rankSet, key *vector.Vector) {
	values := set.align(key, &f.aligned)
	f.rows = compute.DropNulls(set.selectMembers(f.rows, values), key)
	f.ids = set.ranks(f.ids, values, f.rows)
}

func (f *Finder) findInSlots(keys []*vector.Vector, rows int, candidates vector.Selection) {
	s, hashes := f.index.slots, f.hasher.Hash(keys, rows)
	s.warm(hashes)
	ids, n, slots, words := mem.Resize(f.ids, rows), 0, s.taggedSlots, s.words
	for _, row := range candidates {
		word := words[slots.seek(slots.home(hashes[row]), hashes[row])]
		candidates[n], ids[n] = row, uint32(word)-1
		n += mem.Bit(word != 0)
	}
	f.rows, f.ids = candidates[:n], ids[:n]
	if n == 0 || f.check.allMatch(keys, f.rows, s.keys.Columns, f.ids) {
		return
	}
	n = 0
	for _, row := range f.rows {
		word := words[s.seekKey(keys, int(row), hashes[row], s.keys)]
		f.rows[n], f.ids[n] = row, uint32(word)-1
		n += mem.Bit(word != 0)
	}
	f.rows, f.ids = f.rows[:n], f.ids[:n]
}
