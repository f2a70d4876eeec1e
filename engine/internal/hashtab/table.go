// Package hashtab numbers distinct keys, for grouping, and finds them again, for joins.
//
// A Table uses the cheapest structure that the keys so far allow, and moves on to a more
// general one when they stop allowing it: none at all while one integer key ascends, an
// array while its range is narrow, slots that hold the keys while those are short, and otherwise
// slots that lead to them. In front of those, keys that are all coded or narrow go through a
// memo indexed by their combined codes.
//
// Slots hold no pointers, and tables work a batch at a time so that cache misses overlap.
package hashtab

import (
	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

type mode uint8

const (
	ascending mode = iota
	dense
	packed
	hashed
)

// Table numbers keys from 0, in order of first appearance. NULL is a key like any other.
// It belongs to one goroutine.
type Table struct {
	Keys *vector.Batch // Row i is key number i.

	mode     mode
	useMemo  bool
	memo     memo
	array    denseArray
	packed   packedSlots
	repacked int
	slots    slotArray
	sampler  uniqueness
	repeats  bool // Some key may have two numbers.

	hasher  Hasher
	packer  packer
	flat    flattener
	sharers []vector.Sharer
	check   verifier
	ids     []uint32
	fresh   vector.Selection
}

// New returns an empty table for keys of some columns.
func New(columns int, settings config.Settings) *Table {
	t := &Table{Keys: vector.NewBatch(columns), useMemo: !settings.NoFastPaths}
	if settings.NoFastPaths {
		t.mode = hashed
	} else if columns != 1 {
		t.mode = packed
	}
	return t
}

// Len returns the number of keys.
func (t *Table) Len() int { return t.Keys.Rows }

// Size returns the bytes held.
func (t *Table) Size() int64 {
	return t.Keys.Size() + t.packed.size() +
		mem.SizeOf(t.array.ids) + mem.SizeOf(t.memo.ids) + mem.SizeOf(t.slots.words) + mem.SizeOf(t.slots.hashes)
}

// Assign returns the number of each row's key, adding those that are new. The numbers are
// valid until the next call.
func (t *Table) Assign(keys []*vector.Vector, rows int) []uint32 {
	arrayIsBetter := t.mode < packed && keys[0].Form != vector.Coded
	if t.useMemo && !arrayIsBetter {
		if ids := t.memo.lookup(keys, rows, t.assignFlat); ids != nil {
			return ids
		}
	}
	return t.assignFlat(keys, rows)
}

func (t *Table) assignFlat(keys []*vector.Vector, rows int) []uint32 {
	t.ids = mem.Resize(t.ids, rows)
	if t.mode < packed {
		if flat := t.flat.of(keys); t.assignIntegers(flat[0]) {
			t.addKeys(flat)
			return t.ids
		}
		t.mode, t.array = packed, denseArray{}
	}
	if t.mode == packed {
		if !t.sampler.isSkipping() && t.assignPacked(keys, rows) {
			if len(t.fresh) > 0 {
				t.addKeys(t.flat.of(keys))
			}
			return t.ids
		}
		t.startHashing()
	}
	keys = t.flat.of(keys)
	return t.assignHashed(keys, t.hasher.Hash(keys, rows))
}

func (t *Table) addKeys(keys []*vector.Vector) {
	if len(t.fresh) == 0 {
		return
	}
	t.sharers = mem.ZeroExtend(t.sharers, len(keys))
	for i, column := range t.Keys.Columns {
		t.sharers[i].Append(column, keys[i], t.flat.dicts[i], t.fresh)
	}
	t.Keys.Rows += len(t.fresh)
}

// flattener looks up the values of coded columns.
type flattener struct {
	scratch []vector.Vector
	columns []*vector.Vector
	dicts   []*vector.Vector // Nil for a column that was flat.
}

func (f *flattener) of(keys []*vector.Vector) []*vector.Vector {
	if f.scratch == nil {
		f.scratch, f.columns = make([]vector.Vector, len(keys)), make([]*vector.Vector, len(keys))
		f.dicts = make([]*vector.Vector, len(keys))
	}
	for i, key := range keys {
		if f.columns[i], f.dicts[i] = key.Flat(&f.scratch[i]), nil; key.Form == vector.Coded {
			f.dicts[i] = key.Dict
		}
	}
	return f.columns
}
