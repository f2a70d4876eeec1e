package hashtab

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/compute"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// uniqueColumn serves keys of several columns, of which one is integers that tell the rows apart
// on their own. That one leads to the only row that can match, and the others are just compared.
type uniqueColumn struct {
	column int
	set    *rankSet
	rows   []uint32 // By rank.
	keys   *vector.Batch
}

// findUniqueColumn returns nil if there is none. A key's number is then its row.
func findUniqueColumn(keys *vector.Batch) *uniqueColumn {
	const sampledRows = 1 << 12 // Most columns show a repeat early.
	for c, key := range keys.Columns {
		var sample vector.Vector
		sample.View(key, 0, min(keys.Rows, sampledRows))
		if set := newRankSet(&sample); set == nil || set.members < sample.Len() {
			continue
		}
		if set := newRankSet(key); set != nil && set.members == keys.Rows {
			u := &uniqueColumn{c, set, make([]uint32, keys.Rows), keys}
			for row, value := range key.Ints {
				u.rows[set.rank(value)] = uint32(row)
			}
			return u
		}
	}
	return nil
}

func (f *Finder) findByUniqueColumn(u *uniqueColumn, keys []*vector.Vector) {
	f.findInSet(u.set, keys[u.column])
	vector.Pick(f.ids, u.rows, f.ids)
	for c, key := range keys {
		if c == u.column {
			continue
		}
		vector.Gather(&f.check.sought, key, f.rows)
		f.check.fetch(u.keys.Columns[c], f.ids)
		f.equal = f.comparer.Select(f.equal, &f.check.sought, &f.check.stored, compute.Equal)
		if f.index.nullsMatch[c] && compute.AnyNull(&f.check.sought) && compute.AnyNull(&f.check.stored) {
			for i, null := range f.check.sought.Nulls {
				if null && f.check.stored.Nulls[i] {
					f.equal = append(f.equal, uint16(i))
				}
			}
			slices.Sort(f.equal)
		}
		vector.Pick(f.rows, f.rows, f.equal)
		vector.Pick(f.ids, f.ids, f.equal)
		f.rows, f.ids = f.rows[:len(f.equal)], f.ids[:len(f.equal)]
	}
}
