package sort

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lakebook/lakebook/engine/internal/exec/pile"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/internal/vector/vectortest"
	"github.com/lakebook/lakebook/engine/types"
)

// pileUp returns the same random rows as one batch, and as a pile of blocks in assorted forms.
func pileUp(t *testing.T, r *rand.Rand, rows, columns int) (*vector.Batch, *pile.Pile, []pile.Place) {
	whole, values, kinds := &vector.Batch{Rows: rows}, make([][]types.Value, columns), make([]types.Kind, columns)
	for c := range values {
		source := vectortest.NewSource(r)
		values[c], kinds[c] = source.Values(rows), source.Kind
		whole.Columns = append(whole.Columns, vector.FromValues(source.Kind, values[c]...))
	}
	var blocks []*pile.Block
	for from := 0; from < rows; from += blocks[len(blocks)-1].Rows {
		b := &vector.Batch{Rows: min(rows-from, 1+r.IntN(1+rows/4))}
		for c := range values {
			b.Columns = append(b.Columns, vectortest.InAnyForm(r, kinds[c], values[c][from:][:b.Rows]))
		}
		blocks = append(blocks, new(pile.Packer).Pack(b.Clone()))
	}
	piled, err := pile.New(t.Context(), blocks, 2)
	if err != nil {
		t.Fatal(err)
	}
	var places []pile.Place
	for b, block := range blocks {
		for row := range block.Rows {
			places = append(places, piled.First(b)+pile.Place(row))
		}
	}
	return whole, piled, places
}

func TestOrderAgreesWithAStableComparisonSort(t *testing.T) {
	for seed := range uint64(400) {
		r := rand.New(rand.NewPCG(seed, 2))
		rows, keys := 1+r.IntN(300), make([]Key, r.IntN(4))
		if seed%40 == 0 {
			rows += 3 * leastShared
		}
		for k := range keys {
			keys[k] = Key{k, r.IntN(2) == 0, r.IntN(2) == 0}
		}
		whole, piled, places := pileUp(t, r, rows, len(keys))
		want := make([]int, rows)
		for i := range want {
			want[i] = i
		}
		slices.SortStableFunc(want, func(a, b int) int { return Compare(keys, whole, a, whole, b) })
		order, err := Pile(t.Context(), piled, keys, 3)
		if err != nil {
			t.Fatal(err)
		}
		sorted := vector.NewBatch(len(keys))
		for c, column := range piled.Columns {
			column.Gather(sorted.Columns[c], order.Places)
		}
		for i, row := range want {
			shared := 0
			for i > 0 && shared < len(keys) && Compare(keys[:shared+1], whole, want[i-1], whole, row) == 0 {
				shared++
			}
			if piled.Bare(order.Places[i]) != places[row] || int(order.Shared[i]) != shared || Compare(keys, sorted, i, whole, row) != 0 {
				t.Fatalf("seed %d: position %d is wrong", seed, i)
			}
		}
	}
}

func TestNullFitsBesideTheWholeRangeOfIntegers(t *testing.T) {
	values := &vector.Vector{Ints: []int64{math.MaxInt64, 0, math.MinInt64 + 1, math.MinInt64}, Nulls: []bool{false, true, false, false}}
	got, err := Batch(t.Context(), &vector.Batch{Columns: []*vector.Vector{values}, Rows: 4}, []Key{{}}, 1)
	if want := []uint32{3, 2, 0, 1}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}
