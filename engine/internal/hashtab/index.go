package hashtab

import (
	"context"
	"math"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/compute"
	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/parallel"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// Missing is the number of a key that an Index does not hold.
const Missing = math.MaxUint32 - 2

// Index is the distinct keys of a join's build side. It is immutable, and each worker
// searches it through its own Finder.
type Index struct {
	set        *rankSet // If nil, the slots hold the keys.
	slots      *rowSlots
	distinct   int
	nullsMatch []bool
	useMemo    bool
}

// NewIndex indexes the rows of a flat batch of any length, which it keeps. It returns the
// number of each row's key, which is below the number of rows. A key with a NULL in a column
// whose NULLs do not match is Missing.
func NewIndex(ctx context.Context, keys *vector.Batch, nullsMatch []bool, settings config.Settings) (_ *Index, _ []uint32, err error) {
	x := &Index{nullsMatch: nullsMatch, useMemo: !settings.NoFastPaths}
	if len(nullsMatch) == 1 && !nullsMatch[0] && !settings.NoFastPaths {
		x.set = newRankSet(keys.Columns[0])
	}
	ids, workers := mem.Make[uint32](keys.Rows, keys.Rows), parallel.WorkersFor(keys.Rows/2, settings.WorkerCount())
	if x.set != nil {
		x.distinct = x.set.members
		finders := slices.Repeat([]Finder{{index: x}}, workers)
		return x, ids, eachPart(ctx, keys, workers, func(worker, from int, part *vector.Batch) {
			copy(ids[from:], finders[worker].numberAll(part.Columns, part.Rows))
		})
	}
	for k, key := range keys.Columns {
		for row, null := range key.Nulls {
			if null && !nullsMatch[k] {
				ids[row] = Missing
			}
		}
	}
	x.slots, x.distinct, err = newRowSlots(ctx, keys, ids, workers)
	return x, ids, err
}

// Len returns the number of distinct keys.
func (x *Index) Len() int { return x.distinct }

// Finder searches an Index for one worker.
type Finder struct {
	index   *Index
	memo    memo
	hasher  Hasher
	flat    flattener
	check   verifier
	aligned []int64
	touched uint64

	rows     vector.Selection
	ids, all []uint32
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
	if set := f.index.set; set != nil {
		values := set.align(keys[0], &f.aligned)
		f.rows = compute.DropNulls(set.selectMembers(f.rows, values), keys[0])
		f.ids = mem.Resize(f.ids, len(f.rows))
		set.ranks(f.ids, values, f.rows)
		return
	}
	candidates := append(f.rows[:0], vector.All(rows)...)
	for k, key := range keys {
		if !f.index.nullsMatch[k] {
			candidates = compute.DropNulls(candidates, key)
		}
	}
	s, hashes := f.index.slots, f.hasher.Hash(keys, rows)
	f.touched += warm(s.words, s.shift, hashes)
	ids, n, words, shift := mem.Resize(f.ids, rows), 0, s.words, s.shift&63
	for _, row := range candidates {
		word := words[s.seek(hashes[row]>>shift, hashes[row])]
		candidates[n], ids[n] = row, uint32(word)-1
		n += mem.Bit(word != 0)
	}
	f.rows, f.ids = candidates[:n], ids[:n]
	if n == 0 || f.check.allMatch(keys, f.rows, s.keys.Columns, f.ids) {
		return
	}
	n = 0
	for _, row := range f.rows {
		word := words[s.seekKey(keys, int(row), hashes[row])]
		f.rows[n], f.ids[n] = row, uint32(word)-1
		n += mem.Bit(word != 0)
	}
	f.rows, f.ids = f.rows[:n], f.ids[:n]
}
