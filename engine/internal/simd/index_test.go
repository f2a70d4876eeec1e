package simd

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func checkIndex(t *testing.T, text, literal []byte) {
	if got, want := Index(text, literal), bytes.Index(text, literal); got != want {
		t.Fatalf("Index(%q, %q) = %d, want %d", text, literal, got, want)
	}
}

func TestIndexAgreesWithPackageBytes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	letters := func(most int) []byte {
		text := make([]byte, random.IntN(most))
		for i := range text {
			text[i] = 'a' + byte(random.IntN(3))
		}
		return text
	}
	for range 20000 {
		checkIndex(t, letters(200), letters(8))
	}
}

func FuzzIndex(f *testing.F) {
	f.Add([]byte("a text that is longer than a block of thirty-two"), []byte("two"))
	f.Fuzz(checkIndex)
}
