package compute

import (
	"encoding/binary"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// SameText reports whether two spans hold the same bytes. Short ones are compared as two
// words under a mask, with no call and no branch on their length.
func SameText(a []byte, x vector.Span, b []byte, y vector.Span) bool {
	i, j, length := x.Offset(), y.Offset(), x.Len()
	if length > 16 || i+16 > len(a) || j+16 > len(b) {
		return mem.String(x.Of(a)) == mem.String(y.Of(b))
	}
	a, b = a[i:i+16], b[j:j+16]
	head := binary.LittleEndian.Uint64(a) ^ binary.LittleEndian.Uint64(b)
	tail := binary.LittleEndian.Uint64(a[8:]) ^ binary.LittleEndian.Uint64(b[8:])
	return head&LowBytes(length)|tail&LowBytes(length-8)|uint64(length^y.Len()) == 0
}

// LowBytes returns a mask of a word's first n bytes, where n may be from -8 to 16.
func LowBytes(n int) uint64 { return byteMasks[(n+8)&31] }

var byteMasks = func() (masks [32]uint64) {
	for i := range masks {
		masks[i] = 1<<(8*max(i-8, 0)) - 1
	}
	return masks
}()

// TextWord returns up to eight bytes from an offset on, the first lowest, with zeros for the rest.
func TextWord(bytes []byte, from, length int) uint64 {
	if from+8 <= len(bytes) {
		return binary.LittleEndian.Uint64(bytes[from:]) & LowBytes(length)
	}
	var word uint64
	for i := range min(length, 8) {
		word |= uint64(bytes[from+i]) << (8 * i)
	}
	return word
}
