package sort

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/internal/vector/vectortest"
)

func TestOrderAgreesWithAStableComparisonSort(t *testing.T) {
	var sorter Sorter
	for seed := range uint64(150) {
		r := rand.New(rand.NewPCG(seed, 2))
		rows := r.IntN(600)
		if seed%30 == 0 {
			rows += 2 * sharedRange
		}
		var keys []Key
		for range 1 + r.IntN(3) {
			source := vectortest.NewSource(r)
			keys = append(keys, Key{vector.FromValues(source.Kind, source.Values(rows)...), r.IntN(2) == 0, r.IntN(2) == 0})
		}
		want := make([]uint32, rows)
		for i := range want {
			want[i] = uint32(i)
		}
		slices.SortStableFunc(want, func(a, b uint32) int { return Compare(keys, int(a), keys, int(b)) })
		if got, err := sorter.Order(t.Context(), keys, rows, 3); err != nil || !slices.Equal(got, want) {
			t.Fatalf("seed %d: the orders differ (%v)", seed, err)
		}
	}
}
