package store

import (
	"context"
	"sync/atomic"

	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

const batchesPerMorsel = 16

// Source returns a table as queries read it. Its last column is the hidden ROWID.
func (tx *Tx) Source(ctx context.Context, id string) source.Table {
	t := tx.Table(id)
	s := &tableSource{table: t}
	s.description = source.Description{Name: t.Schema.Name, Storage: source.Internal, Columns: make([]source.Column, 0, len(t.Schema.Columns)+1)}
	d := &s.description
	for position, c := range t.Schema.Columns {
		d.Columns = append(d.Columns, source.Column{Name: c.Name, Type: c.Type, NotNull: t.Schema.Required(position)})
	}
	d.Columns = append(d.Columns, source.Column{Name: source.RowID, Type: types.Of(types.Number), NotNull: true, Hidden: true})
	for _, definition := range t.Schema.Indexes {
		d.Indexes = append(d.Indexes, tx.store.index(ctx, t, definition))
	}
	return s
}

type tableSource struct {
	table       *Table
	description source.Description
}

func (s *tableSource) Describe() *source.Description { return &s.description }

func (t *Table) bounds(p part, position int) source.Bounds {
	if position == len(t.Schema.Columns) {
		return source.Bounds{NoNulls: true}
	}
	return p.bounds(&t.Schema.Columns[position])
}

// prune returns the parts whose bounds the filter does not exclude.
func (t *Table) prune(filter source.Filter) (kept []part) {
	for _, p := range t.parts {
		if !filter.Excludes(func(position int) source.Bounds { return t.bounds(p, position) }) {
			kept = append(kept, p)
		}
	}
	return kept
}

func (s *tableSource) Estimate(_ context.Context, columns []int, filter source.Filter) (source.Estimate, error) {
	t, estimate := s.table, source.Estimate{Columns: make([]source.ColumnEstimate, len(columns))}
	parts := t.prune(filter)
	for _, p := range parts {
		estimate.Rows += float64(p.liveRows())
	}
	for i, position := range columns {
		if position == len(t.Schema.Columns) {
			estimate.Columns[i].Distinct = estimate.Rows
			continue
		}
		estimate.Columns[i].Min, estimate.Columns[i].Max = t.withParts(parts).Extremes(position)
		for _, p := range parts {
			if b := p.block(t.Schema.Columns[position].ID); b != nil {
				estimate.Bytes += b.bytes
			}
		}
	}
	return estimate, nil
}

// Extremes returns about the least and the greatest value of the column at a position.
func (t *Table) Extremes(position int) (least, greatest types.Value) {
	for _, p := range t.parts {
		b := t.bounds(p, position)
		if types.Compare(b.Min, least) < 0 {
			least = b.Min
		}
		if greatest.IsNull() || !b.Max.IsNull() && types.Compare(b.Max, greatest) > 0 {
			greatest = b.Max
		}
	}
	return least, greatest
}

// morsel is rows [from, to) of a part or, if listed is not nil, of that list of its rows.
type morsel struct {
	part     part
	from, to int
	listed   []uint32
}

type tableScan struct {
	table   *Table
	request source.Request
	morsels []morsel
	claimed atomic.Int64
}

func (s *tableSource) Scan(_ context.Context, request source.Request) (source.Scan, error) {
	parts := s.table.parts
	if !request.Settings.NoPruning {
		parts = s.table.prune(request.Filter)
	}
	wholes := make([]morsel, len(parts))
	for i, p := range parts {
		wholes[i] = morsel{part: p, to: p.rows}
	}
	if through, ok := request.Index.(*index); ok {
		if err := through.narrow(wholes, request.Filter); err != nil {
			return nil, err
		}
	}
	scan := &tableScan{table: s.table, request: request}
	size := batchesPerMorsel * request.Settings.BatchSize()
	for _, whole := range wholes {
		for from := 0; from < whole.to; from += size {
			scan.morsels = append(scan.morsels, morsel{whole.part, from, min(whole.to, from+size), whole.listed})
		}
	}
	request.Counters.Groups.Add(int64(len(parts)))
	request.Counters.GroupsTotal.Add(int64(len(s.table.parts)))
	request.Counters.Total.Add(int64(len(scan.morsels)))
	return scan, nil
}

func (s *tableScan) NewReader() source.Reader {
	return &reader{scan: s, cursor: s.table.newCursor(s.request.Columns)}
}

func (s *tableScan) Close() {}

type reader struct {
	scan    *tableScan
	cursor  *cursor
	current morsel
}

func (r *reader) NextMorsel() (int, bool, error) {
	number := int(r.scan.claimed.Add(1) - 1)
	if number >= len(r.scan.morsels) {
		return 0, false, nil
	}
	r.scan.request.Counters.Done.Add(1)
	r.current = r.scan.morsels[number]
	r.cursor.moveTo(r.current.part, r.current.from, r.current.to, r.current.listed)
	return number, true, nil
}

func (r *reader) Bounds(column int) source.Bounds {
	bounds := r.scan.table.bounds(r.current.part, r.scan.request.Columns[column])
	bounds.Attained = bounds.Attained && r.current.to-r.current.from == r.current.part.rows
	return bounds
}

func (r *reader) NextBatch() (int, error) {
	return r.cursor.next(r.scan.request.Settings.BatchSize()), nil
}

func (r *reader) Column(column int, selection vector.Selection) (*vector.Vector, error) {
	return r.cursor.column(column, selection)
}
