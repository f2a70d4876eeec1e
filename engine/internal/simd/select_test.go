package simd

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
)

func addSeeds(f *testing.F) {
	for seed := range uint64(200) {
		f.Add(seed)
	}
}

func randoms[T any](n int, next func() T) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = next()
	}
	return values
}

func FuzzSelectionsAgreeWithTheirTwins(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, seed uint64) {
		r := rand.New(rand.NewPCG(seed, 0))
		n, shift := r.IntN(300), r.IntN(64)
		number, flag := func() int64 { return int64(r.Uint64()) >> shift }, func() bool { return r.IntN(2) == 0 }
		a, b, flags, passes := randoms(n, number), randoms(n, number), randoms(n, flag), randoms(1+r.IntN(80), flag)
		codes := randoms(n, func() uint32 { return r.Uint32N(uint32(len(passes))) })
		words, low, high, orders, want := append(randoms(r.IntN(9), r.Uint64), 7), number(), number(), uint8(r.IntN(8)), flag()
		low, high = min(low, high), max(low, high)
		got, twin, start := make([]uint16, n), make([]uint16, n), progress{}
		check := func(name string, passed, twinPassed int) {
			if !slices.Equal(got[:passed], twin[:twinPassed]) {
				t.Errorf("%s: got %v, want %v", name, got[:passed], twin[:twinPassed])
			}
		}
		check("between", SelectBetween(got, a, low, high), start.between(twin, a, low, high))
		check("ordered", SelectOrdered(got, a, b, orders), start.ordered(twin, a, b, orders))
		check("codes", SelectCodes(got, codes, passes), start.codes(twin, codes, passes))
		check("flags", SelectFlags(got, flags, want), start.flags(twin, flags, want))
		check("members", SelectMembers(got, a, words, low), start.members(twin, a, words, low))
	})
}

func FuzzCodesAgreeWithTheirTwins(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, seed uint64) {
		r := rand.New(rand.NewPCG(seed, 1))
		table := randoms(1+r.IntN(40), func() uint32 { return r.Uint32N(30) })
		codes := randoms(r.IntN(100), func() uint32 { return r.Uint32N(uint32(len(table))) })
		got, want := make([]uint32, len(codes)), make([]uint32, len(codes))
		if LookUpCodes(got, table, codes) != lookUpPortable(want, table, codes) || !slices.Equal(got, want) {
			t.Errorf("looked up %v, want %v", got, want)
		}
		CombineCodes(got, 7, codes)
		if combinePortable(want, 7, codes); !slices.Equal(got, want) {
			t.Errorf("combined %v, want %v", got, want)
		}
	})
}

func FuzzTotalsAreExact(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, seed uint64) {
		r := rand.New(rand.NewPCG(seed, 2))
		n, groups, shift := r.IntN(600), 1+r.IntN(14), 2*r.IntN(20)
		ids := randoms(n, func() uint32 { return r.Uint32N(uint32(groups)) })
		ints := randoms(n, func() int64 { return int64(r.Uint64()) >> shift })
		floats := randoms(n, func() float64 { return math.Ldexp(r.Float64()-0.5, r.IntN(20)) })
		given := ids
		if groups == 1 {
			given = nil
		}
		counts, sums, floatErrors := make([]int64, groups), make([]int64, groups), make([]big.Rat, groups)
		CountByGroup(counts, ids)
		summed := SumIntBlocks(sums, given, ints)
		floatsSummed := SumFloatBlocks(groups, given, floats, func(g int, sum FloatLanes) {
			for _, part := range append(sum.High[:], sum.Low[:]...) {
				floatErrors[g].Add(&floatErrors[g], new(big.Rat).SetFloat64(part))
			}
		})
		intSums := make([]big.Int, groups)
		for i, id := range ids {
			if counts[id]--; i < summed {
				intSums[id].Add(&intSums[id], big.NewInt(ints[i]))
			}
			if i < floatsSummed {
				floatErrors[id].Sub(&floatErrors[id], new(big.Rat).SetFloat64(floats[i]))
			}
		}
		for g := range groups {
			if counts[g] != 0 || intSums[g].Cmp(big.NewInt(sums[g])) != 0 || floatErrors[g].Sign() != 0 {
				t.Errorf("group %d: count off by %d, sum %d for %v, float sum off by %v", g, counts[g], sums[g], &intSums[g], &floatErrors[g])
			}
		}
	})
}
