package hashtab

import (
	"github.com/lakebook/lakebook/engine/internal/compute"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// verifier checks that rows really equal the keys that their tags led to.
type verifier struct{ stored vector.Vector }

// allMatch reports whether each of the rows equals the known key with the id beside it.
func (v *verifier) allMatch(keys []*vector.Vector, rows vector.Selection, known []*vector.Vector, ids []uint32) bool {
	for i, key := range keys {
		vector.Gather(&v.stored, known[i], ids)
		if vector.Prefetch(v.stored.Bytes, v.stored.Spans); !columnsMatch(key, rows, &v.stored) {
			return false
		}
	}
	return true
}

func columnsMatch(key *vector.Vector, rows vector.Selection, stored *vector.Vector) bool {
	plain := !compute.AnyNull(key) && !compute.AnyNull(stored) && key.Form == stored.Form && key.Scale == stored.Scale
	switch {
	case plain && key.Form == vector.Ints:
		var differences int64
		for i, n := range stored.Ints[:len(rows)] {
			differences |= n ^ key.Ints[rows[i]]
		}
		return differences == 0
	case plain && key.Form == vector.Texts:
		for i, row := range rows {
			if mem.String(key.Text(int(row))) != mem.String(stored.Text(i)) {
				return false
			}
		}
		return true
	}
	for i, row := range rows {
		if vector.Compare(key, int(row), stored, i) != 0 {
			return false
		}
	}
	return true
}

func sameKey(a []*vector.Vector, i int, b []*vector.Vector, j int) bool {
	for column := range a {
		if vector.Compare(a[column], i, b[column], j) != 0 {
			return false
		}
	}
	return true
}
