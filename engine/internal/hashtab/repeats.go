package hashtab

import (
	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

func (t *Table) assignUnchecked(keys []*vector.Vector, hashes []uint64) []uint32 {
	for i := range t.ids {
		t.ids[i] = uint32(t.Len() + i)
	}
	t.fresh = append(t.fresh[:0], vector.All(len(hashes))...)
	t.addHashed(keys, hashes)
	t.slots.used, t.repeats = t.slots.used-len(hashes), true
	return t.ids
}

// AllowRepeats lets the table number a key twice, when keys seem so nearly unique that
// looking them up is waste. Merge then finds the repeats.
func (t *Table) AllowRepeats() { t.sampler.allowed = true }

// IsFull reports whether the table has collected enough keys, or has given up collecting. Going on
// in its Successor then spares the copying and indexing that growth would cost.
func (t *Table) IsFull() bool {
	if t.sampler.isSkipping() {
		return t.Len() > collectedKeys-config.MaxBatchRows
	}
	return t.repeats
}

// Successor returns an empty table that goes on as this one would have.
func (t *Table) Successor() *Table {
	next := &Table{Keys: vector.NewBatch(len(t.Keys.Columns)), mode: min(t.mode, packed), useMemo: t.useMemo, sampler: t.sampler}
	if t.sampler.isSkipping() && t.IsFull() {
		next.mode = hashed
		next.slots.hashes = make([]uint64, 0, collectedKeys)
		for i, column := range next.Keys.Columns {
			column.Form = t.Keys.Columns[i].Form
			column.Reserve(collectedKeys, len(t.Keys.Columns[i].Bytes)*17/16)
		}
	}
	return next
}

// uniqueness judges from the first rows whether keys are nearly unique. While lookups are skipped
// it still watches a sample of the keys, and gives up for good once most of those are repeats.
type uniqueness struct {
	allowed     bool
	rows, fresh int // So far, of the first rows or of the watched ones.
	toSkip      int // At most. It bounds the harm of a frequent key that the sample leaves out.
	watched     map[uint64]struct{}
}

const (
	sampledRows   = 1 << 15
	mostSkipped   = 1 << 22
	oneWatchedIn  = 128
	collectedKeys = 1 << 16
)

// So many of the first rows must pass for each repeat. Packed keys are cheaper to look up.
const rowsPerHashedRepeat, rowsPerPackedRepeat = 40, 80

func (u *uniqueness) note(rows, fresh, rowsPerRepeat int) {
	if !u.allowed {
		return
	}
	if u.rows, u.fresh = u.rows+rows, u.fresh+fresh; u.rows >= sampledRows {
		*u = uniqueness{toSkip: mostSkipped * mem.Bit((u.rows-u.fresh)*rowsPerRepeat < u.rows)}
	}
}

func (u *uniqueness) skips(hashes []uint64) bool {
	if !u.isSkipping() {
		return false
	}
	if u.watched == nil {
		u.watched = map[uint64]struct{}{}
	}
	known := len(u.watched)
	for _, hash := range hashes {
		if hash%oneWatchedIn == 0 {
			u.watched[hash], u.rows = struct{}{}, u.rows+1
		}
	}
	const verdictRows = 256
	if u.fresh, u.toSkip = u.fresh+len(u.watched)-known, u.toSkip-len(hashes); u.rows >= verdictRows {
		u.toSkip *= mem.Bit(2*u.fresh > u.rows)
		u.rows, u.fresh = 0, 0
	}
	return true
}

func (u *uniqueness) isSkipping() bool { return u.toSkip > 0 }
