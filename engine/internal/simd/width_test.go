package simd

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func checkIntWidth[T Narrower](t *testing.T, random *rand.Rand, n int) {
	base := random.Int64() - 1<<62
	narrow, want := make([]T, n), make([]int64, n)
	for i := range narrow {
		narrow[i] = T(random.Uint32())
		want[i] = base + int64(narrow[i])
	}
	wide, back := make([]int64, n), make([]T, n)
	WidenInts(wide, narrow, base)
	NarrowInts(back, want, base)
	if !slices.Equal(wide, want) || !slices.Equal(back, narrow) {
		t.Fatalf("%d values of %d bytes do not survive", n, bytesOf[T]())
	}
	if least, greatest := Extremes(want); least != slices.Min(want) || greatest != slices.Max(want) {
		t.Fatalf("wrong extremes of %v: %d and %d", want, least, greatest)
	}
}

func checkCodeWidth[T uint8 | uint16](t *testing.T, random *rand.Rand, n int) {
	narrow, want := make([]T, n), make([]uint32, n)
	for i := range narrow {
		narrow[i] = T(random.Uint32())
		want[i] = uint32(narrow[i])
	}
	wide, back := make([]uint32, n), make([]T, n)
	WidenCodes(wide, narrow)
	NarrowCodes(back, want)
	if !slices.Equal(wide, want) || !slices.Equal(back, narrow) {
		t.Fatalf("%d codes of %d bytes do not survive", n, bytesOf[T]())
	}
}

func TestWidthsRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for n := 1; n < 100; n++ {
		checkIntWidth[uint8](t, random, n)
		checkIntWidth[uint16](t, random, n)
		checkIntWidth[uint32](t, random, n)
		checkCodeWidth[uint8](t, random, n)
		checkCodeWidth[uint16](t, random, n)
	}
}
