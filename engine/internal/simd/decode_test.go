package simd

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// addRandom seeds a fuzz target with bytes of many lengths and every small number.
func addRandom(f *testing.F) {
	random := rand.NewChaCha8([32]byte{1})
	for i := range 130 {
		data := make([]byte, random.Uint64()%700)
		_, _ = random.Read(data)
		f.Add(data, uint8(i))
	}
}

func bitsAt(src []byte, start, width int) (v uint64) {
	for i := range width {
		v |= uint64(src[(start+i)/8]>>((start+i)%8)&1) << i
	}
	return v
}

func FuzzUnpack(f *testing.F) {
	addRandom(f)
	f.Fuzz(func(t *testing.T, packed []byte, w uint8) {
		width := int(w % 65)
		wide := make([]int64, len(packed)*8/max(width, 1))
		Unpack64(wide, packed, uint(width))
		want, largest := make([]uint32, len(wide)), uint32(0)
		for i, v := range wide {
			if uint64(v) != bitsAt(packed, i*width, width) {
				t.Fatalf("width %d: Unpack64 is wrong at %d", width, i)
			}
			want[i], largest = uint32(v), max(largest, uint32(v))
		}
		if width > 32 {
			return
		}
		for _, unpack := range []func([]uint32, []byte, uint) uint32{Unpack, unpackPortable} {
			got := make([]uint32, len(want))
			if unpack(got, packed, uint(width)) != largest || !slices.Equal(got, want) {
				t.Fatalf("width %d: got %v, want %v", width, got, want)
			}
		}
	})
}

func FuzzSpread(f *testing.F) {
	addRandom(f)
	f.Fuzz(func(t *testing.T, flags []byte, threshold uint8) {
		const absent = 1 << 30
		present := make([]uint64, (len(flags)+63)/64)
		var src, want []uint32
		for i, flag := range flags {
			if want = append(want, absent); flag < threshold {
				present[i/64] |= 1 << (i % 64)
				src, want[i] = append(src, uint32(i)), uint32(i)
			}
		}
		for _, spread := range []func(_, _ []uint32, _ []uint64, _ uint32){Spread, spreadPortable} {
			got := make([]uint32, len(want))
			if spread(got, src, present, absent); !slices.Equal(got, want) {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
	})
}

func FuzzLoad(f *testing.F) {
	addRandom(f)
	f.Fuzz(func(t *testing.T, src []byte, factor uint8) {
		narrow := make([]int64, len(src)/4)
		Load32(narrow, src, int32(factor)*1000)
		for i, v := range narrow {
			if v != int64(int32(bitsAt(src, i*32, 32)))*int64(factor)*1000 {
				t.Fatalf("Load32 is wrong at %d", i)
			}
		}
	})
}
