package pile

import (
	"math/bits"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/compute"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/simd"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// Block is a compact copy of some rows.
type Block struct {
	Rows   int
	chunks []chunk
}

// chunk is one column of a block. Each value is a word: an integer, a float's bits, or a text's
// offset above its length.
type chunk struct {
	words
	lengthBits uint
	bytes      []byte          // Followed by slack.
	decimals   []types.Decimal // Their words only tell which are NULL.
	form       vector.Form
	scale      int
	greatest   int64
}

// slack is how far past a word or a text a load may reach.
const slack = 32

func (c *chunk) span(word int64) vector.Span {
	return vector.NewSpan(int(word>>(c.lengthBits&63)), int(word&(1<<(c.lengthBits&63)-1)))
}

// Packer makes blocks for one worker. The zero value is ready for use.
type Packer struct{ words []int64 }

// Pack copies a flat batch that is not empty. All of its Bytes are copied, used or not.
func (p *Packer) Pack(b *vector.Batch) *Block {
	block := &Block{Rows: b.Rows, chunks: make([]chunk, len(b.Columns))}
	for i, v := range b.Columns {
		block.chunks[i] = p.pack(v)
	}
	return block
}

// Replace gives a column of a block that is in no pile new values.
func (p *Packer) Replace(b *Block, column int, v *vector.Vector) { b.chunks[column] = p.pack(v) }

func (p *Packer) pack(v *vector.Vector) chunk {
	c := chunk{words: words{hasNulls: compute.AnyNull(v)}, form: v.Form, scale: v.Scale}
	values := v.Ints
	switch v.Form {
	case vector.Floats:
		values = mem.Cast[int64](v.Floats)
	case vector.Decimals:
		p.words = mem.ZeroExtend(p.words[:0], v.Len())
		values, c.decimals = p.words, slices.Clone(v.Decimals)
	case vector.Texts:
		values, c.bytes = p.textWords(v, &c), slices.Concat(v.Bytes, make([]byte, slack))
	}
	if c.hasNulls && v.Form != vector.Texts {
		values = p.markNulls(values, v.Nulls, &c)
	} else {
		c.least, c.greatest = simd.Extremes(values)
	}
	span := uint64(c.greatest - c.least)
	if c.hasNulls {
		span = max(span, uint64(c.null-c.least))
	}
	c.store(values, span)
	return c
}

// textWords makes NULL the empty text at offset 0, whose word is 0.
func (p *Packer) textWords(v *vector.Vector, c *chunk) []int64 {
	lengths := 0
	for _, span := range v.Spans {
		lengths |= span.Len()
	}
	c.lengthBits, p.words = uint(bits.Len(uint(lengths))), mem.Resize(p.words, len(v.Spans))
	for row, span := range v.Spans {
		p.words[row] = int64(span.Offset())<<(c.lengthBits&63) | int64(span.Len())
	}
	for row, null := range v.Nulls {
		p.words[row] &= int64(mem.Bit(null)) - 1
	}
	return p.words
}

// markNulls finds the range of the values, and returns them with a word outside it for NULL.
func (p *Packer) markNulls(values []int64, nulls []bool, c *chunk) []int64 {
	filler := values[max(0, slices.Index(nulls, false))] // What lies under a NULL must not stretch the range.
	p.words = mem.Resize(p.words, len(values))
	replaceWhere(p.words, values, nulls, filler)
	c.least, c.greatest = simd.Extremes(p.words)
	if c.null = c.greatest + 1; c.null == c.least { // The range is every word, but some go unused.
		for _, value := range slices.Sorted(slices.Values(p.words)) {
			c.null += int64(mem.Bit(value == c.null))
		}
	}
	replaceWhere(p.words, p.words, nulls, c.null)
	return p.words
}

func replaceWhere(dst, values []int64, flags []bool, with int64) {
	dst, values = dst[:len(flags)], values[:len(flags)]
	for i, flag := range flags {
		dst[i] = values[i] ^ (values[i]^with)&-int64(mem.Bit(flag))
	}
}

// Size returns the bytes that the block takes.
func (b *Block) Size() int64 {
	bytes := 64 + 2*mem.SizeOf(b.chunks) // A pile lists the chunks again.
	for i := range b.chunks {
		c := &b.chunks[i]
		bytes += mem.SizeOf(c.packed) + mem.SizeOf(c.bytes) + mem.SizeOf(c.decimals)
	}
	return bytes
}

// Unpack resets dst to the block's rows. It borrows the block's bytes.
func (b *Block) Unpack(dst *vector.Batch) {
	for i, v := range dst.Columns {
		b.UnpackColumn(v, i)
	}
	dst.Rows = b.Rows
}

// UnpackColumn is Unpack for one column.
func (b *Block) UnpackColumn(dst *vector.Vector, column int) { b.chunks[column].unpack(dst, b.Rows) }

func (c *chunk) unpack(dst *vector.Vector, rows int) {
	values := makeWords(dst, c.form, c.scale, rows, c.bytes)
	c.loadAll(values)
	if c.hasNulls {
		dst.Nulls = mem.Resize(dst.Nulls, rows)
		for row, value := range values {
			dst.Nulls[row] = value == c.null
		}
	}
	switch c.form {
	case vector.Texts:
		for row, word := range values {
			dst.Spans[row] = c.span(word)
		}
	case vector.Decimals:
		dst.Form, dst.Ints, dst.Decimals = vector.Decimals, dst.Ints[:0], append(dst.Decimals, c.decimals...)
	}
}

// makeWords resets v to some rows of a form, and returns their memory as words. Decimals start as Ints.
func makeWords(v *vector.Vector, form vector.Form, scale, rows int, bytes []byte) []int64 {
	switch form {
	case vector.Floats:
		return mem.Cast[int64](v.MakeFloats(rows))
	case vector.Texts:
		return mem.Cast[int64](v.MakeSpans(rows, bytes))
	}
	return v.MakeInts(rows, scale)
}
