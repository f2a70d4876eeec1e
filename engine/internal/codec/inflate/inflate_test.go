package inflate

import (
	"bytes"
	"compress/flate"
	"io"
	"testing"

	"github.com/lakebook/lakebook/engine/internal/codec/codectest"
)

func deflated(t testing.TB, data []byte, level int) []byte {
	var out bytes.Buffer
	w, err := flate.NewWriter(&out, level)
	if err == nil {
		_, err = w.Write(data)
	}
	if err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestExpandsWhatTheLibraryCompressed(t *testing.T) {
	var d Decoder
	for _, level := range []int{flate.NoCompression, flate.HuffmanOnly, flate.BestSpeed, flate.DefaultCompression} {
		for _, size := range []int{0, 1, 300, 5000, 200_000} {
			for i, data := range codectest.Columns(size) {
				src, dst := deflated(t, data, level), make([]byte, size)
				written, read, err := d.Expand(dst, append(src, "what follows"...))
				if err != nil || read != len(src) || !bytes.Equal(dst[:written], data) {
					t.Fatalf("column %d of %d bytes at level %d: got %d and %v", i, size, level, written, err)
				}
				if _, _, err := d.Expand(dst[:size/2], src); size > 0 && err != ErrTooLong {
					t.Errorf("column %d in a short buffer gives %v", i, err)
				}
				if _, _, err := d.Expand(dst, src[:len(src)-1]); err == nil {
					t.Errorf("column %d was cut short, and passed", i)
				}
			}
		}
	}
}

func FuzzAgainstLibrary(f *testing.F) {
	const room = 4000
	for _, data := range append(codectest.Columns(room), codectest.Columns(60)...) {
		f.Add(deflated(f, data, flate.DefaultCompression))
	}
	f.Fuzz(func(t *testing.T, src []byte) {
		dst := make([]byte, room)
		n, _, err := new(Decoder).Expand(dst, src)
		want, theirs := io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(src)), room+1))
		if theirs == nil && len(want) <= room && (err != nil || !bytes.Equal(dst[:n], want)) {
			t.Fatalf("got %q and %v, want %q", dst[:n], err, want)
		}
	})
}
