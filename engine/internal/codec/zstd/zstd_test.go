package zstd

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/lakebook/lakebook/engine/internal/codec/codectest"
)

func compressor(t testing.TB, options ...zstd.EOption) func([]byte) []byte {
	encoder, err := zstd.NewWriter(nil, append(options, zstd.WithEncoderConcurrency(1))...)
	if err != nil {
		t.Fatal(err)
	}
	return func(data []byte) []byte { return encoder.EncodeAll(data, nil) }
}

func TestExpandsOnlyAsFarAsItIsAsked(t *testing.T) {
	var d Decoder
	var scratch Scratch
	for _, level := range []zstd.EncoderLevel{zstd.SpeedFastest, zstd.SpeedBetterCompression} {
		compress := compressor(t, zstd.WithEncoderLevel(level), zstd.WithEncoderCRC(false))
		for _, size := range []int{0, 1, 300, 5000, 700_000} {
			for i, data := range codectest.Columns(size) {
				const skippable = "\x53\x2a\x4d\x18\x02\x00\x00\x00ab"
				dst := make([]byte, size)
				d.Reset(dst, append(append(compress(data[:size/5]), skippable...), compress(data[size/5:])...))
				for wanted := 1; wanted < 8*size; wanted *= 8 {
					n, err := d.Expand(wanted, &scratch)
					if err != nil || n < min(wanted, size) || n >= wanted+maxBlockBytes || !bytes.Equal(dst[:n], data[:n]) {
						t.Fatalf("column %d of %d bytes at level %v: asked for %d, got %d and %v", i, size, level, wanted, n, err)
					}
				}
			}
		}
	}
}

func TestChecksumIsCheckedBeforeAnyByteIsGiven(t *testing.T) {
	const size = 3 * maxBlockBytes
	src := compressor(t)(codectest.Columns(size)[3])
	src[len(src)-10]++
	var d Decoder
	d.Reset(make([]byte, size), src)
	if _, err := d.Expand(1, new(Scratch)); err == nil {
		t.Error("the damage went unnoticed")
	}
}

func FuzzAgainstLibrary(f *testing.F) {
	const room = 4000
	compress := compressor(f, zstd.WithEncoderCRC(false))
	for _, data := range append(codectest.Columns(room), codectest.Columns(200)...) {
		f.Add(compress(data))
	}
	library, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true))
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, src []byte) {
		var d Decoder
		buffer := bytes.Repeat([]byte{0xee}, room+64)
		d.Reset(buffer[:room], src)
		n, err := d.Expand(room+1, new(Scratch))
		if bytes.Count(buffer[room:], []byte{0xee}) != 64 {
			t.Fatal("it wrote past the buffer")
		}
		// The two differ in which damage they notice, but never in what they give.
		if want, theirs := library.DecodeAll(src, make([]byte, 0, room)); err == nil && theirs == nil && !bytes.Equal(buffer[:n], want) {
			t.Fatalf("got %q, want %q", buffer[:n], want)
		}
	})
}

func TestDamageStaysWithinTheBuffer(t *testing.T) {
	const size, guard = 3000, 64
	compress, random := compressor(t, zstd.WithEncoderCRC(false)), rand.New(rand.NewPCG(1, 1))
	var d Decoder
	var scratch Scratch
	buffer := make([]byte, guard+size+guard)
	for _, data := range codectest.Columns(size) {
		sound := compress(data)
		for range 3000 {
			src := bytes.Clone(sound)
			src[random.IntN(len(src))] ^= 1 << random.IntN(8)
			d.Reset(buffer[guard:][:size], src)
			n, _ := d.Expand(size+1, &scratch)
			if n > size || bytes.Count(buffer[:guard], []byte{0})+bytes.Count(buffer[guard+size:], []byte{0}) != 2*guard {
				t.Fatalf("%x wrote outside its buffer", src)
			}
		}
	}
}
