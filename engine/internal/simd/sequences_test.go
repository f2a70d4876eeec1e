package simd

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func FuzzSequences(f *testing.F) {
	for seed := range uint64(40) {
		f.Add(seed, uint8(seed))
	}
	f.Fuzz(func(t *testing.T, seed uint64, wide uint8) {
		random := rand.New(rand.NewPCG(seed, 0))
		stream, literals := make([]byte, 1+random.IntN(3000)), make([]byte, 20_000, 20_000+SequenceSlack)
		for _, data := range [][]byte{stream, literals} {
			for i := range data {
				data[i] = byte(random.Uint32())
			}
		}
		d := SequenceDecoder{Recent: [3]uint64{1, 4, 8}, Unread: 8*len(stream) - 1 - random.IntN(8)}
		for code, mostBits := range [3]int{LiteralsCode: 16, DistanceCode: 31, MatchCode: 16} {
			for i := range d.Tables[code] {
				width := random.IntN(10)
				d.Tables[code][i] = SequenceState{ExtraBits: uint8(random.IntN(1 + min(mostBits, int(wide)))), StateBits: uint8(width),
					Next: uint16(random.IntN(513 - 1<<width)), Base: uint32(code + random.IntN(4))}
			}
		}
		twin, sequences := d, make([]Sequence, 400)
		d.Decode(sequences, stream, false)
		got := bytes.Repeat([]byte("history"), 100+random.IntN(3000))
		want, written, left, fits := bytes.Clone(got), 600, literals, true
		for i, s := range sequences {
			if s != twin.decodeOne(stream, false) {
				t.Fatalf("sequence %d differs", i)
			}
			if fits {
				written, left, fits = executeOne(want, written, left, s)
			}
		}
		n, rest, ok := Execute(got, 600, literals, sequences)
		if d != twin || n != written || ok != fits || len(rest) != len(left) || !bytes.Equal(got[:n], want[:n]) {
			t.Fatalf("the kernels stopped at %d, and their twins at %d", n, written)
		}
	})
}
