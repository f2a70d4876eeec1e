package store

import (
	"cmp"
	"context"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// index is an index on one version of a table.
type index struct {
	ctx        context.Context // The statement's, since a lookup may have to build the index first.
	store      *Store
	table      *Table
	definition Index
	positions  []int
}

func (s *Store) index(ctx context.Context, t *Table, definition Index) *index {
	return &index{ctx, s, t, definition, t.Schema.Positions(definition)}
}

func (x *index) Name() string   { return x.definition.Name }
func (x *index) Columns() []int { return x.positions }
func (x *index) Unique() bool   { return x.definition.Unique }

func (x *index) storedRows() (rows int) {
	for _, p := range x.table.parts {
		rows += p.rows
	}
	return rows
}

// match says that a row of a part has the key at some position among those looked up.
type match struct {
	key       uint16
	part, row uint32
}

// finder looks up keys in some parts of a table. It belongs to one goroutine.
type finder struct {
	*index
	parts    []part
	partOf   map[uint64]uint32 // By serial.
	hashes   *hashIndex
	digester keyDigester
	heads    []uint32
	matches  []match
	keys     *fetcher
	// ignore, if set, rules out a candidate before its key is fetched.
	ignore func(match) bool
}

func (x *index) newFinder(parts []part) *finder {
	f := &finder{index: x, parts: parts, partOf: make(map[uint64]uint32, len(parts)), keys: x.table.newFetcher(parts, x.positions),
		hashes: x.store.indexes.get(x.table.id, x.definition.Columns, x.store.pool.budget)}
	for i, p := range parts {
		f.partOf[p.serial] = uint32(i)
	}
	return f
}

// find emits the live rows that have the keys which it is not told to skip, at most a batch at a
// time, in the order of the keys and then of the rows. Here NULL equals NULL.
func (f *finder) find(keys []*vector.Vector, skip func(key int) bool, emit func([]match) error) error {
	if len(f.parts) == 0 {
		return nil
	}
	digests := f.digester.digests(keys)
	f.heads = mem.Resize(f.heads, len(digests))
	chains, err := f.hashes.seek(f.index, f.parts, digests, f.heads)
	if err != nil {
		return err
	}
	f.matches = f.matches[:0]
	for key, head := range f.heads {
		if head != 0 && !skip(key) {
			f.walk(chains, head, uint32(digests[key]), uint16(key))
		}
		if len(f.matches) >= config.MaxBatchRows || key == len(f.heads)-1 {
			if err := f.confirm(keys, emit); err != nil {
				return err
			}
		}
	}
	return nil
}

// walk adds the candidates in one chain.
func (f *finder) walk(c chains, next, tag uint32, key uint16) {
	start := len(f.matches)
	for ; next != 0; next = c.entries[next-1].next {
		if c.entries[next-1].tag != tag {
			continue
		}
		serial, row := c.locate(next - 1)
		part, ok := f.partOf[serial]
		if m := (match{key, part, row}); ok && !f.parts[part].deleted.has(int(row)) && (f.ignore == nil || !f.ignore(m)) {
			f.matches = append(f.matches, m)
		}
	}
	if found := f.matches[start:]; len(found) > 1 {
		slices.SortFunc(found, func(a, b match) int { return cmp.Or(cmp.Compare(a.part, b.part), cmp.Compare(a.row, b.row)) })
	}
}

// confirm emits those of the candidates whose keys are really equal.
func (f *finder) confirm(keys []*vector.Vector, emit func([]match) error) error {
	for candidates := range slices.Chunk(f.matches, config.MaxBatchRows) {
		stored, err := f.keys.fetch(candidates)
		if err != nil {
			return err
		}
		equal := candidates[:0]
		for i, m := range candidates {
			if slices.EqualFunc(keys, stored.Columns, func(a, b *vector.Vector) bool { return vector.Compare(a, int(m.key), b, i) == 0 }) {
				equal = append(equal, m)
			}
		}
		if len(equal) > 0 {
			if err := emit(equal); err != nil {
				return err
			}
		}
	}
	f.matches = f.matches[:0]
	return nil
}

// fetcher reads some columns of matched rows.
type fetcher struct {
	table     *Table
	parts     []part
	positions []int

	cursor         *cursor
	gathered, lent *vector.Batch
	order, rows    []uint32
}

func (t *Table) newFetcher(parts []part, positions []int) *fetcher {
	return &fetcher{table: t, parts: parts, positions: positions}
}

// fetch returns a row for each match. It visits each part once, however the matches are mixed.
func (f *fetcher) fetch(matches []match) (*vector.Batch, error) {
	if f.cursor == nil {
		f.cursor, f.gathered, f.lent = f.table.newCursor(f.positions), vector.NewBatch(len(f.positions)), vector.NewBatch(len(f.positions))
	}
	const placeBits = 16
	f.order, f.rows = mem.Resize(f.order, len(matches)), mem.Resize(f.rows, len(matches))
	byPart := make([]uint64, len(matches))
	for i, m := range matches {
		byPart[i] = uint64(m.part)<<placeBits | uint64(i)
	}
	slices.Sort(byPart)
	for i, packed := range byPart {
		f.order[uint16(packed)], f.rows[i] = uint32(i), matches[uint16(packed)].row
	}
	f.gathered.Reset()
	for from, to := 0, 0; from < len(matches); from = to {
		part := byPart[from] >> placeBits
		for to < len(matches) && byPart[to]>>placeBits == part {
			to++
		}
		f.cursor.moveTo(f.parts[part], from, to, f.rows)
		f.cursor.next(config.MaxBatchRows)
		found := &vector.Batch{Columns: make([]*vector.Vector, len(f.positions)), Rows: to - from}
		for i := range found.Columns {
			var err error
			if found.Columns[i], err = f.cursor.column(i, nil); err != nil {
				return nil, err
			}
		}
		if found.Rows == len(matches) {
			return found, nil
		}
		f.gathered.Append(found)
	}
	vector.GatherBatch(f.lent, f.gathered, f.order)
	return f.lent, nil
}

// probe is source.Probe.
type probe struct {
	finder  *finder
	rows    *fetcher
	keyRows []uint16
}

func (x *index) NewProbe(columns []int) source.Probe {
	return &probe{finder: x.newFinder(x.table.parts), rows: x.table.newFetcher(x.table.parts, columns)}
}

func (p *probe) Find(keys []*vector.Vector, emit func(keyRows []uint16, found *vector.Batch) error) error {
	anyNull := func(key int) bool {
		return slices.ContainsFunc(keys, func(v *vector.Vector) bool { return v.IsNull(key) })
	}
	return p.finder.find(keys, anyNull, func(matches []match) error {
		found, err := p.rows.fetch(matches)
		if err != nil {
			return err
		}
		p.keyRows = p.keyRows[:0]
		for _, m := range matches {
			p.keyRows = append(p.keyRows, m.key)
		}
		return emit(p.keyRows, found)
	})
}
