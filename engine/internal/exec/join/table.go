package join

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/compute"
	"github.com/lakebook/lakebook/engine/internal/exec/pile"
	"github.com/lakebook/lakebook/engine/internal/hashtab"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/simd"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// BytesPerRow is about what indexing a right row takes, beyond the row itself.
const BytesPerRow = 48

// table is the stored right side. The rows of each key are adjacent in a list, so a key
// with very many costs no chain to follow.
type table struct {
	rows   *vector.Batch // For an outer join, each column has one more: a NULL.
	keys   *vector.Batch
	index  *hashtab.Index // Nil if there are no keys; all rows then have key 0.
	byKey  []uint32       // Nil if each key's number is its one row.
	starts []uint32       // Of each key's rows in byKey; nil if each has just one.
	sorted bool           // Each key's rows are in the order of the bounds.
}

// Build indexes the right side's rows, which are the join's from now on.
func (j *Join) Build(blocks []*pile.Block) error {
	rows, err := pile.Concat(j.ctx, j.RightInputs.Forms(), blocks, j.settings.WorkerCount())
	if err != nil {
		return err
	}
	t := &table{rows: rows, keys: vector.NewBatch(len(j.RightKeys))}
	j.table, t.keys.Rows = t, rows.Rows
	for k, place := range j.RightKeys {
		t.keys.Columns[k].View(rows.Columns[place], 0, rows.Rows)
	}
	ids, err := j.indexKeys(t)
	if err == nil && len(j.bounds) > 0 && (t.index == nil || t.hasLongLists()) {
		err = j.listByBounds(t, ids)
	}
	if j.padsRight() {
		for _, column := range rows.Columns {
			column.AppendNull()
		}
	}
	return err
}

// indexKeys returns the number of each row's key.
func (j *Join) indexKeys(t *table) (ids []uint32, err error) {
	if len(j.RightKeys) == 0 {
		ids = make([]uint32, t.rows.Rows)
		t.listByKey(ids, 1)
		return ids, nil
	}
	if t.index, ids, err = hashtab.NewIndex(j.ctx, t.keys, j.nullsMatch, j.settings); err != nil {
		return nil, err
	}
	j.hasRows, j.hasNullKey = j.hasRows || t.rows.Rows > 0, j.hasNullKey || compute.AnyNull(t.keys.Columns[0])
	if j.testsRow() {
		t.listIncompleteFirst()
	} else if !j.asksOnlyExistence() {
		t.list(ids, t.index.Len())
	}
	return ids, nil
}

// list sorts the rows by their keys' numbers.
func (t *table) list(ids []uint32, distinct int) {
	inOrder, highest := true, uint32(0)
	for row, id := range ids {
		if inOrder = inOrder && id == uint32(row); id != hashtab.Missing {
			highest = max(highest, id)
		}
	}
	if inOrder {
		return
	}
	if distinct == len(ids) && !slices.Contains(ids, hashtab.Missing) {
		t.byKey = make([]uint32, len(ids))
		for row, id := range ids {
			t.byKey[id] = uint32(row)
		}
		return
	}
	t.listByKey(ids, int(highest)+1)
}

// listByKey is list for any ids below a number. It keeps the order of each key's rows.
func (t *table) listByKey(ids []uint32, keys int) {
	counts := make([]uint32, keys+2)
	t.byKey = mem.Resize(t.byKey, len(ids))
	for _, id := range ids {
		if id != hashtab.Missing {
			counts[id+2]++
		}
	}
	for id := 2; id < len(counts); id++ {
		counts[id] += counts[id-1]
	}
	for row, id := range ids { // Each key's cursor ends where the next key starts.
		if id != hashtab.Missing {
			t.byKey[counts[id+1]] = uint32(row)
			counts[id+1]++
		}
	}
	t.starts, t.byKey = counts[:keys+1], t.byKey[:counts[keys]]
}

// maxListed is the most values that a join filter passes to a source as a list.
const maxListed = 256

// Filter returns a sieve of a key's values, and a domain that holds them.
func (j *Join) Filter(key int) (*hashtab.Sieve, source.Domain) {
	values, kind := j.table.keys.Columns[key], j.node.Keys[key].Left.Type().Kind
	var domain source.Domain
	switch {
	case values.Len() <= maxListed:
		domain.Values = make([]types.Value, 0, values.Len())
		for row := range values.Len() {
			if value := values.Value(row, kind); !value.IsNull() {
				domain.Values = append(domain.Values, value)
			}
		}
		slices.SortFunc(domain.Values, types.Compare)
		domain.Values = slices.CompactFunc(domain.Values, func(a, b types.Value) bool { return types.Compare(a, b) == 0 })
	case values.Form == vector.Ints: // What lies under a NULL can only widen the range.
		least, greatest := simd.Extremes(values.Ints)
		domain.Low = types.NewExact(kind, types.NewDecimal(least, values.Scale))
		domain.High = types.NewExact(kind, types.NewDecimal(greatest, values.Scale))
	}
	return j.table.index.NewSieve(values), domain
}

// RightRemainder returns the right side's rows, and those of them that are still to be output.
func (j *Join) RightRemainder() (*vector.Batch, []uint32) {
	matched := make([]bool, j.table.rows.Rows)
	for _, p := range j.probers {
		for row, flag := range p.rightMatched[:len(matched)] {
			matched[row] = mem.Bit(matched[row])|mem.Bit(flag) != 0
		}
	}
	remainder, n := make([]uint32, len(matched)), 0
	for row, flag := range matched {
		remainder[n] = uint32(row)
		n += mem.Bit(flag == (j.node.Kind == plan.RightSemi))
	}
	return j.table.rows, remainder[:n]
}
