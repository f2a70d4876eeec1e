package codec

import (
	"bytes"
	"encoding/binary"
	"io"
	"math/rand/v2"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

func compressed(t testing.TB, text []byte) map[Kind][]byte {
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	var buffer bytes.Buffer
	through := func(w io.WriteCloser) []byte {
		_, err := w.Write(text)
		must(err)
		must(w.Close())
		return bytes.Clone(buffer.Next(buffer.Len()))
	}
	block := make([]byte, lz4.CompressBlockBound(len(text)))
	n, err := lz4.CompressBlock(text, block, nil)
	must(err)
	lengths := binary.BigEndian.AppendUint64(nil, uint64(len(text))<<32|uint64(n))
	encoder, err := zstd.NewWriter(&buffer)
	must(err)
	return map[Kind][]byte{
		None: text, Snappy: snappy.Encode(nil, text), LZ4: block[:n], LZ4Hadoop: append(lengths, block[:n]...),
		Zstd: through(encoder), Gzip: through(gzip.NewWriter(&buffer)), Zlib: through(zlib.NewWriter(&buffer)),
		Brotli: through(brotli.NewWriter(&buffer)),
	}
}

func TestBlocksExpandWithinTheirBuffer(t *testing.T) {
	text := bytes.Repeat([]byte("a lake of many files, "), 500)
	var d Decompressor
	for kind, src := range compressed(t, text) {
		if got, err := d.Block(kind, make([]byte, len(text)), src); err != nil || !bytes.Equal(got, text) {
			t.Errorf("%s: got %d bytes, %v", kind, len(got), err)
		}
		if _, err := d.Block(kind, make([]byte, len(text)-1), src); err == nil {
			t.Errorf("%s: a short buffer was accepted", kind)
		}
	}
}

func TestStoredFindsIncompressibleSnappy(t *testing.T) {
	for _, size := range []int{1, 60, 61, 300, 70000} {
		text := make([]byte, size)
		_, _ = rand.NewChaCha8([32]byte{}).Read(text)
		if got, ok := Stored(Snappy, snappy.Encode(nil, text)); !ok || !bytes.Equal(got, text) {
			t.Errorf("%d random bytes were not found in place", size)
		}
	}
	if _, ok := Stored(Snappy, snappy.Encode(nil, make([]byte, 1000))); ok {
		t.Error("compressed bytes were taken as stored")
	}
}

func FuzzBlock(f *testing.F) {
	for kind, src := range compressed(f, bytes.Repeat([]byte("abcde"), 40)) {
		f.Add(uint8(kind), src)
	}
	f.Fuzz(func(t *testing.T, k uint8, src []byte) {
		kind := Kind(k) % (LZ4Hadoop + 1)
		got, err := new(Decompressor).Block(kind, make([]byte, 4096), src)
		if stored, ok := Stored(kind, src); ok && err == nil && !bytes.Equal(stored, got) {
			t.Errorf("%s: Stored and Block disagree", kind)
		}
	})
}

// repetitive returns bytes with runs, near and far repeats, and noise, of many lengths.
func repetitive(random *rand.Rand) (text []byte) {
	longest, farthest := 2<<random.IntN(7), 2<<random.IntN(14)
	for size := random.IntN(20000); len(text) < size; {
		distance := random.IntN(min(farthest, len(text)+1)) * random.IntN(2)
		for range 1 + random.IntN(longest) {
			if text = append(text, byte(random.Uint32())); distance > 0 {
				text[len(text)-1] = text[len(text)-1-distance]
			}
		}
	}
	return text
}

// The kernel and the library's decoder agree, and the kernel writes nothing past the block.
func FuzzSnappy(f *testing.F) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		src := snappy.Encode(nil, repetitive(random))
		f.Add(bytes.Clone(src))
		src[random.IntN(len(src))] = byte(random.Uint32())
		f.Add(src)
	}
	f.Fuzz(func(t *testing.T, src []byte) {
		size, err := snappy.DecodedLen(src)
		if err != nil || size > 1<<20 {
			return
		}
		want, wantErr := snappy.DecodeStrict(nil, src)
		dst := make([]byte, size+100)
		var e Expansion
		e.Start(new(Decompressor), Snappy, dst[:size], src)
		got, err := e.Through(size / 3)
		if err == nil {
			got, err = e.Through(size)
		}
		if wantErr == nil && (err != nil || !bytes.Equal(got, want)) || !bytes.Equal(dst[size:], make([]byte, 100)) {
			t.Fatalf("the decoders disagree: %v", err)
		}
		if _, lenientErr := snappy.Decode(nil, src); lenientErr != nil && err == nil {
			t.Fatalf("accepted a block for which the library says %v", lenientErr)
		}
	})
}
