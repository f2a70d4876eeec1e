package segment

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// MaxRows is the most rows in a column that Decode accepts.
const MaxRows = 1 << 30

// header opens a stored column. All is little-endian, and each part starts at a multiple of 8:
//
//	header | values | packed | text | null bitmap | XXH3-64 of all that
//
// A value takes 8 bytes (an int64, a float64 or a span), or 24 if it is a decimal.
type header struct {
	Kind                types.Kind
	Encoding            encoding
	Form                vector.Form
	Width, Scale        uint8
	_                   [3]byte
	Rows, Values, Flags uint32 // Flags is the number of bits in the null bitmap.
	_                   uint32
	TextBytes           uint64
	Base                int64
}

const (
	headerSize   = 40
	checksumSize = 8
	decimalWords = 3
)

// The ways in which Decode fails.
var (
	ErrChecksum  = errors.New("its checksum does not match")
	ErrMalformed = errors.New("its contents are not a column")
)

// AppendTo appends the column as it is stored.
func (c *Column) AppendTo(dst []byte) []byte {
	start, v := len(dst), &c.values
	dst = slices.Grow(dst, int(c.StoredSize()))
	dst, _ = binary.Append(dst, binary.LittleEndian, header{ // It cannot fail: a header's size is fixed.
		Kind: c.kind, Encoding: c.encoding, Form: v.Form, Width: uint8(c.width), Scale: uint8(v.Scale),
		Rows: uint32(c.rows), Values: uint32(v.Len()), Flags: uint32(len(v.Nulls)), TextBytes: uint64(len(v.Bytes)), Base: c.base,
	})
	for _, part := range [][]byte{valueBytes(v), c.packed, v.Bytes, bitmapOf(v.Nulls)} {
		dst = append(append(dst, part...), make([]byte, -len(part)&7)...)
	}
	return binary.LittleEndian.AppendUint64(dst, xxh3.Hash(dst[start:]))
}

// StoredSize returns how many bytes AppendTo appends.
func (c *Column) StoredSize() int64 {
	v, size := &c.values, headerSize+checksumSize
	for _, part := range []int{8 * (v.Len() + (decimalWords-1)*len(v.Decimals)), len(c.packed), len(v.Bytes), (len(v.Nulls) + 7) / 8} {
		size += part + -part&7
	}
	return int64(size)
}

func valueBytes(v *vector.Vector) []byte {
	switch v.Form {
	case vector.Ints:
		return mem.Cast[byte](v.Ints)
	case vector.Floats:
		return mem.Cast[byte](v.Floats)
	case vector.Texts:
		return mem.Cast[byte](v.Spans)
	}
	words := make([]uint64, 0, decimalWords*len(v.Decimals))
	for _, d := range v.Decimals {
		hi, lo, exponent, negative := d.Parts()
		words = append(words, lo, hi, uint64(uint16(exponent))|uint64(mem.Bit(negative))<<16)
	}
	return mem.Cast[byte](words)
}

func bitmapOf(flags []bool) []byte {
	bitmap := make([]byte, (len(flags)+7)/8)
	for i, flag := range flags {
		bitmap[i/8] |= byte(mem.Bit(flag)) << (i % 8)
	}
	return bitmap
}

// Decode is the inverse of AppendTo. The column keeps data, which must not change afterwards.
// Whatever the bytes, a column that is returned can be read safely.
func Decode(data []byte) (*Column, error) {
	end := len(data) - checksumSize
	if end < headerSize || xxh3.Hash(data[:end]) != binary.LittleEndian.Uint64(data[end:]) {
		return nil, ErrChecksum
	}
	var h header
	if _, err := binary.Decode(data, binary.LittleEndian, &h); err != nil || !h.isValid() {
		return nil, ErrMalformed
	}
	valueSize := uint64(8)
	if h.Form == vector.Decimals {
		valueSize *= decimalWords
	}
	var parts [4][]byte
	rest := data[headerSize:end]
	for i, size := range []uint64{uint64(h.Values) * valueSize, uint64(h.Rows) * uint64(h.Width), h.TextBytes, (uint64(h.Flags) + 7) / 8} {
		padded := size + -size&7
		if max(size, padded) > uint64(len(rest)) {
			return nil, ErrMalformed
		}
		parts[i], rest = rest[:size:size], rest[padded:]
	}
	c := &Column{kind: h.Kind, encoding: h.Encoding, rows: int(h.Rows), width: int(h.Width), base: h.Base, packed: parts[1]}
	c.values = vector.Vector{Form: h.Form, Scale: int(h.Scale), Bytes: parts[2], Nulls: make([]bool, h.Flags)}
	for i := range c.values.Nulls {
		c.values.Nulls[i] = parts[3][i/8]>>(i%8)&1 != 0
	}
	setValues(&c.values, parts[0])
	if !c.pointsWithinItself() {
		return nil, ErrMalformed
	}
	return c, nil
}

func (h *header) isValid() bool {
	isExact := vector.FormOf(h.Kind) == vector.Ints
	if h.Kind > types.IntervalDS || h.Rows > MaxRows || h.Scale > vector.MaxScale ||
		h.Form != vector.FormOf(h.Kind) && (h.Form != vector.Decimals || !isExact) {
		return false
	}
	isPacked, flagsFitValues := h.Width == 1 || h.Width == 2 || h.Width == 4, h.Flags == 0 || h.Flags == h.Values
	switch h.Encoding {
	case plain:
		return h.Width == 0 && h.Values == h.Rows && flagsFitValues
	case offset:
		return isPacked && h.Form == vector.Ints && h.Values == 0 && (h.Flags == 0 || h.Flags == h.Rows)
	case coded:
		return (isPacked || h.Width == 0) && h.Values > 0 && flagsFitValues
	}
	return false
}

func setValues(v *vector.Vector, stored []byte) {
	switch v.Form {
	case vector.Ints:
		v.Ints = mem.Cast[int64](stored)
	case vector.Floats:
		v.Floats = mem.Cast[float64](stored)
	case vector.Texts:
		v.Spans = mem.Cast[vector.Span](stored)
	default:
		v.Decimals = make([]types.Decimal, 0, len(stored)/8/decimalWords)
		for w := range slices.Chunk(mem.Cast[uint64](stored), decimalWords) {
			v.Decimals = append(v.Decimals, types.DecimalFromParts(w[1], w[0], int(int16(w[2])), w[2]>>16 != 0))
		}
	}
}

// pointsWithinItself reports whether every span is in the text, and every code in the dictionary.
func (c *Column) pointsWithinItself() bool {
	for _, span := range c.values.Spans {
		if span.Offset()+span.Len() > len(c.values.Bytes) {
			return false
		}
	}
	switch {
	case c.encoding != coded || len(c.packed) == 0:
		return true
	case c.width == 1:
		return int(slices.Max(c.packed)) < c.values.Len()
	case c.width == 2:
		return int(slices.Max(mem.Cast[uint16](c.packed))) < c.values.Len()
	}
	return int(slices.Max(mem.Cast[uint32](c.packed))) < c.values.Len()
}
