package hashtab

import (
	"github.com/lakebook/lakebook/engine/internal/compute"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// verifier checks that rows really equal the keys that their tags led to.
type verifier struct{ sought, stored vector.Vector }

func (v *verifier) fetch(known *vector.Vector, ids []uint32) {
	vector.Gather(&v.stored, known, ids)
	vector.Prefetch(v.stored.Bytes, v.stored.Spans)
}

// allMatch reports whether each of the rows equals the known key with the id beside it.
func (v *verifier) allMatch(keys []*vector.Vector, rows vector.Selection, known []*vector.Vector, ids []uint32) bool {
	for i, key := range keys {
		if v.fetch(known[i], ids); !columnsMatch(key, rows, &v.stored) {
			return false
		}
	}
	return true
}

func columnsMatch(key *vector.Vector, rows vector.Selection, stored *vector.Vector) bool {
	if key.Form != stored.Form || key.Scale != stored.Scale || key.Form == vector.Decimals {
		return rowsMatch(key, rows, stored)
	}
	// Values that are the same bits match, if their NULL flags do. Others may match too.
	differences := 0
	switch key.Form {
	case vector.Ints:
		differences = countDifferences(key.Ints, rows, stored.Ints)
	case vector.Floats:
		differences = countDifferences(mem.Cast[int64](key.Floats), rows, mem.Cast[int64](stored.Floats))
	default:
		for i, span := range stored.Spans[:len(rows)] {
			differences += mem.Bit(!compute.SameText(key.Bytes, key.Spans[rows[i]], stored.Bytes, span))
		}
	}
	if key.HasNulls() && stored.HasNulls() {
		differences += countDifferences(key.Nulls, rows, stored.Nulls)
	} else if compute.AnyNull(key) || compute.AnyNull(stored) {
		differences++
	}
	return differences == 0 || rowsMatch(key, rows, stored)
}

func countDifferences[T comparable](values []T, rows vector.Selection, others []T) (n int) {
	for i, other := range others[:len(rows)] {
		n += mem.Bit(values[rows[i]] != other)
	}
	return n
}

func rowsMatch(key *vector.Vector, rows vector.Selection, stored *vector.Vector) bool {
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
