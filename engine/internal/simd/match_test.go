package simd

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestMatchMarksEveryOccurrence(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	wanted := [4]byte{',', 0, 0xff, ','}
	for length := range 300 {
		text, want := make([]byte, length), make([]Matches, (length+63)/64)
		for i := range text {
			text[i] = ",\x00\xff\x01\x80-\xac"[random.IntN(7)]
			for j, c := range wanted {
				if text[i] == c {
					want[i/64][j] |= 1 << (i % 64)
				}
			}
		}
		portable := make([]Matches, len(want))
		matchPortable(portable, text, wanted)
		if got := Match(make([]Matches, 5), text, wanted); !slices.Equal(got, want) || !slices.Equal(portable, want) {
			t.Fatalf("%q: got %x and, portably, %x; want %x", text, got, portable, want)
		}
	}
}
