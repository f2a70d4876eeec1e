package simd

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func FuzzSortingAgreesWithTheLibrary(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, seed uint64) {
		r := rand.New(rand.NewPCG(seed, 0))
		shift, flip := r.IntN(65), -r.Uint64N(2)
		words := randoms(1+r.IntN(1<<r.IntN(12)), func() uint64 { return r.Uint64()>>shift ^ flip })
		want := slices.Sorted(slices.Values(words))
		fenced := append(slices.Clone(words), 7)
		if Sort(fenced[:len(words)]); !slices.Equal(fenced, append(slices.Clone(want), 7)) {
			t.Errorf("sorted to %v", fenced)
		}
		if few := slices.Clone(words); sortFewPortable(few) && !slices.Equal(few, want) {
			t.Errorf("the twin sorted to %v", few)
		}
		n := r.IntN(len(words))
		if got, twin := partition(slices.Clone(words), words[n]), partitionPortable(slices.Clone(words), words[n], progress{}); got != twin {
			t.Errorf("%d words are below the pivot, and the twin found %d", got, twin)
		}
		if SelectNth(words, n); words[n] != want[n] || slices.Max(words[:n+1]) != want[n] || slices.Min(words[n:]) != want[n] {
			t.Errorf("word %d of %v is not in its place", n, words)
		}
	})
}

func BenchmarkSort(b *testing.B) {
	shuffled := randoms(1<<21, rand.New(rand.NewPCG(1, 2)).Uint64)
	words := slices.Clone(shuffled)
	for b.Loop() {
		copy(words, shuffled)
		Sort(words)
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(words)), "ns/word")
}
