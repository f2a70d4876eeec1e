package hashtab

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/internal/vector/vectortest"
	"github.com/lakebook/lakebook/engine/types"
)

type keySource struct {
	r       *rand.Rand
	columns []vectortest.Source
}

func newKeySource(seed uint64) keySource {
	s := keySource{r: rand.New(rand.NewPCG(seed, 1))}
	for range max(1, s.r.IntN(4)) {
		s.columns = append(s.columns, vectortest.NewSource(s.r))
	}
	return s
}

// batch returns some keys as vectors, and as rows.
func (s keySource) batch() (*vector.Batch, [][]types.Value) {
	rows := make([][]types.Value, 1+s.r.IntN(200))
	b := &vector.Batch{Rows: len(rows)}
	for _, column := range s.columns {
		values := column.Values(len(rows))
		b.Columns = append(b.Columns, vectortest.InAnyForm(s.r, column.Kind, values))
		for i, value := range values {
			rows[i] = append(rows[i], value)
		}
	}
	return b, rows
}

func TestMergedNumbersFollowFirstAppearance(t *testing.T) {
	for seed := range uint64(400) {
		s := newKeySource(seed)
		tables := make([]*Table, 1+s.r.IntN(3))
		for i := range tables {
			tables[i] = New(len(s.columns), config.Settings{})
			tables[i].sampler.toSkip = 500 * mem.Bit(s.r.IntN(8) == 0)
		}
		want, wantByTable := map[string]uint32{}, map[*Table]map[uint32]uint32{}
		var runs []Run
		for morsel := range 8 {
			table := tables[s.r.IntN(len(tables))]
			if wantByTable[table] == nil {
				wantByTable[table] = map[uint32]uint32{}
			}
			b, rows := s.batch()
			from := table.Len()
			for i, id := range table.Assign(b.Columns, b.Rows) {
				key := vectortest.Key(rows[i]...)
				if _, known := want[key]; !known {
					want[key] = uint32(len(want))
				}
				if before, seen := wantByTable[table][id]; seen && before != want[key] {
					t.Fatalf("seed %d: two keys share the number %d", seed, id)
				}
				wantByTable[table][id] = want[key]
			}
			runs = append(runs, Run{Table: table, Morsel: morsel, From: from, To: table.Len()})
		}
		merged, total, err := Merge(t.Context(), runs, 2)
		if err != nil || total != len(want) {
			t.Fatalf("seed %d: %d keys, %v; want %d", seed, total, err, len(want))
		}
		for _, run := range merged {
			for i, number := range run.Numbers {
				if want := wantByTable[run.Table][uint32(run.From+i)]; number != want {
					t.Fatalf("seed %d: a key is numbered %d, want %d", seed, number, want)
				}
			}
		}
	}
}

func TestIndexFindsJustItsKeys(t *testing.T) {
	for seed := range uint64(600) {
		s := newKeySource(seed)
		built, builtRows := s.batch()
		built = built.Clone()
		if seed%3 == 0 { // Numbering the rows gives them a unique column.
			s.columns = append(s.columns, vectortest.Source{Kind: types.Number, Next: func() types.Value { return types.NewInt(s.r.Int64N(4)) }})
			built.Columns = append(built.Columns, vector.New(types.Number))
			for i := range builtRows {
				builtRows[i] = append(builtRows[i], types.NewInt(int64(i)))
				built.Columns[len(s.columns)-1].AppendInt(int64(i), 0)
			}
		}
		nullsMatch := slices.Repeat([]bool{seed%4 == 0}, len(s.columns))
		index, ids, err := NewIndex(t.Context(), built, nullsMatch, config.Settings{})
		if err != nil {
			t.Fatal(err)
		}
		numbers := map[string]uint32{}
		for i, row := range builtRows {
			if nullsMatch[0] || !slices.ContainsFunc(row, types.Value.IsNull) {
				numbers[vectortest.Key(row...)] = ids[i]
			}
		}
		finder, sifter := index.NewFinder(), index.NewSieve(built.Columns[0]).NewSifter()
		for range 3 {
			b, rows := s.batch()
			var wantRows vector.Selection
			var wantIDs []uint32
			for i, row := range rows {
				if id, ok := numbers[vectortest.Key(row...)]; ok {
					wantRows, wantIDs = append(wantRows, uint16(i)), append(wantIDs, id)
				}
			}
			if found, ids := finder.Find(b.Columns, b.Rows); !slices.Equal(found, wantRows) || !slices.Equal(ids, wantIDs) {
				t.Fatalf("seed %d: found %v as %v, want %v as %v", seed, found, ids, wantRows, wantIDs)
			}
			sifted, _ := sifter.Select((&vector.Batch{Columns: b.Columns[:1], Rows: b.Rows}).Clone())
			for _, row := range wantRows {
				if !rows[row][0].IsNull() && !slices.Contains(sifted, row) {
					t.Fatalf("seed %d: the sieve lost %v", seed, rows[row])
				}
			}
		}
	}
}

func TestMergeTellsApartKeysThatShareATag(t *testing.T) {
	tables, runs := []*Table{New(1, config.Settings{NoFastPaths: true}), New(1, config.Settings{NoFastPaths: true})}, []Run(nil)
	for i, table := range tables {
		table.Assign([]*vector.Vector{{Ints: []int64{int64(i), 7}}}, 2)
		clear(table.slots.hashes)
		runs = append(runs, Run{Table: table, Morsel: i, To: 2})
	}
	merged, total, err := Merge(t.Context(), runs, 1)
	if want := []uint32{2, 1}; err != nil || total != 3 || !slices.Equal(merged[1].Numbers, want) {
		t.Errorf("%d keys, with the second table's numbered %v (%v); want 3, and %v", total, merged[1].Numbers, err, want)
	}
}

func TestNumbersHoldFromDictionaryToDictionary(t *testing.T) {
	for seed := range uint64(40) {
		r, table, want := rand.New(rand.NewPCG(seed, 4)), New(2, config.Settings{}), map[[2]int64]uint32{}
		for round := range int64(30) {
			keys := []*vector.Vector{{}, {}}
			for _, key := range keys {
				dict := &vector.Vector{Ints: make([]int64, 20+r.IntN(40))}
				for entry := range dict.Ints {
					dict.Ints[entry] = r.Int64N(50) + round*int64(seed%8)
				}
				for row := range key.MakeCodes(500, dict) {
					key.Codes[row] = r.Uint32N(uint32(dict.Len()))
				}
			}
			for row, id := range table.Assign(keys, 500) {
				key := [2]int64{keys[0].Dict.Ints[keys[0].Codes[row]], keys[1].Dict.Ints[keys[1].Codes[row]]}
				if _, known := want[key]; !known {
					want[key] = uint32(len(want))
				}
				if id != want[key] {
					t.Fatalf("seed %d: %v is numbered %d, want %d", seed, key, id, want[key])
				}
			}
		}
	}
}
