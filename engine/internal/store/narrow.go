package store

import (
	"slices"
	"sort"

	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/segment"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// narrow cuts whole parts down to the rows that the index finds for a filter: by hash if that
// gives the whole key and the hash table fits, and otherwise by a search in the order of the
// leading column.
func (x *index) narrow(wholes []morsel, filter source.Filter) (err error) {
	if keys := x.keysIn(filter); keys != nil {
		if err := x.narrowToKeys(wholes, keys); !sqlerr.Is(err, sqlerr.OutOfMemory) {
			return err
		}
	}
	domain := domainOf(filter, x.positions[0])
	for i := 0; i < len(wholes) && domain != nil && err == nil; i++ {
		if err = x.ctx.Err(); err == nil {
			err = wholes[i].narrowToDomain(x.definition.Columns[0], domain)
		}
	}
	return err
}

// domainOf returns the filter's domain for a column, preferring one that lists its values.
func domainOf(filter source.Filter, position int) (found *source.Domain) {
	for i, d := range filter.Domains {
		if d.Column == position && !d.OnlyNull && (found == nil || d.Values != nil) {
			found = &filter.Domains[i]
		}
	}
	return found
}

// keysIn returns every key that the filter allows, if they make no more than a batch.
func (x *index) keysIn(filter source.Filter) (keys []*vector.Vector) {
	choices, count := make([][]types.Value, len(x.positions)), 1
	for i, position := range x.positions {
		switch d := domainOf(filter, position); {
		case d == nil:
			return nil
		case d.Values != nil:
			choices[i] = d.Values
		case !d.Low.IsNull() && types.Compare(d.Low, d.High) == 0:
			choices[i] = []types.Value{d.Low}
		}
		if count *= len(choices[i]); count == 0 || count > config.MaxBatchRows {
			return nil
		}
	}
	stride := 1
	for i, values := range choices {
		key := vector.New(x.table.Schema.Columns[x.positions[i]].Type.Kind)
		for row := range count {
			key.AppendValue(values[row/stride%len(values)])
		}
		keys, stride = append(keys, key), stride*len(values)
	}
	return keys
}

func (x *index) narrowToKeys(wholes []morsel, keys []*vector.Vector) error {
	parts := make([]part, len(wholes))
	for i, whole := range wholes {
		parts[i] = whole.part
	}
	err := x.newFinder(parts).find(keys, func(int) bool { return false }, func(matches []match) error {
		for _, m := range matches {
			wholes[m.part].listed = append(wholes[m.part].listed, m.row)
		}
		return nil
	})
	for i := 0; i < len(wholes) && err == nil; i++ {
		wholes[i].list(wholes[i].listed)
	}
	return err
}

func (m *morsel) list(rows []uint32) {
	slices.Sort(rows)
	m.listed = slices.Compact(rows)
	m.to = len(m.listed)
}

func (m *morsel) narrowToDomain(id int, d *source.Domain) error {
	b := m.part.block(id)
	if b == nil {
		return nil
	}
	column, err := b.load()
	if err != nil {
		return err
	}
	order := b.ascending(column)
	var buffer segment.Buffer
	rank := func(value types.Value, orEqual bool) int { // NULL is highest, so it serves as no bound.
		return sort.Search(len(order), func(i int) bool {
			c := types.Compare(column.Rowset(&buffer, order[i:i+1]).Value(0, b.kind), value)
			return c > 0 || c == 0 && !orEqual
		})
	}
	var rows []uint32
	for _, value := range d.Values {
		rows = append(rows, order[rank(value, false):rank(value, true)]...)
	}
	if from, to := 0, rank(d.High, !d.High.IsNull()); d.Values == nil {
		if !d.Low.IsNull() {
			from = min(to, rank(d.Low, false))
		}
		rows = slices.Clone(order[from:to])
	}
	m.list(slices.DeleteFunc(rows, func(row uint32) bool { return m.part.deleted.has(int(row)) }))
	return nil
}

// ascending returns the block's rows in the order of their values. They are kept with the column.
func (b *block) ascending(column *segment.Column) []uint32 {
	if order := b.order.Load(); order != nil {
		return *order
	}
	values := column.Read(new(segment.Buffer), 0, b.rows, nil)
	order := make([]uint32, b.rows)
	for i := range order {
		order[i] = uint32(i)
	}
	slices.SortFunc(order, func(i, j uint32) int { return vector.Compare(values, int(i), values, int(j)) })
	b.order.Store(&order)
	return order
}
