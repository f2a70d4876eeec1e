package arrowconv

import (
	"math"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/apache/arrow/go/v17/arrow/array"
	"github.com/apache/arrow/go/v17/arrow/memory"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// Converter copies vectors into arrays. The zero Converter is ready for use.
type Converter struct{ flat, scaled vector.Vector }

// Array returns a vector's rows as an array of the type that TypeOf gave.
func (c *Converter) Array(t arrow.DataType, v *vector.Vector) (arrow.Array, error) {
	v = v.Flat(&c.flat)
	buffers := c.buffers(t, v)
	if buffers == nil {
		builder := array.NewBuilder(memory.DefaultAllocator, t)
		err := appendTo(builder, v)
		return builder.NewArray(), err
	}
	validity, nulls := validityOf(v.Nulls)
	return array.MakeFromData(array.NewData(t, v.Len(), append([]*memory.Buffer{validity}, buffers...), nil, nulls, 0)), nil
}

// buffers returns those of the values, if the type holds them much as the flat vector does.
func (c *Converter) buffers(t arrow.DataType, v *vector.Vector) []*memory.Buffer {
	switch t.ID() {
	case arrow.INT64, arrow.TIMESTAMP:
		if ints, ok := Unscaled(t, v, &c.scaled); ok {
			return []*memory.Buffer{copyOf(ints)}
		}
	case arrow.FLOAT64:
		if v.Form == vector.Floats {
			return []*memory.Buffer{copyOf(v.Floats)}
		}
	case arrow.STRING, arrow.BINARY:
		if v.Form == vector.Texts {
			return textBuffers(v)
		}
	}
	return nil
}

func copyOf[T int64 | float64](values []T) *memory.Buffer {
	return memory.NewBufferBytes(mem.Cast[byte](append([]T(nil), values...)))
}

func textBuffers(v *vector.Vector) []*memory.Buffer {
	offsets, total := make([]int32, len(v.Spans)+1), 0
	for i, span := range v.Spans {
		total += span.Len() * mem.Bit(!v.HasNulls() || !v.Nulls[i])
		offsets[i+1] = int32(total)
	}
	if total > math.MaxInt32 {
		return nil
	}
	const block = 16 // Moving so much at once is quicker than a call of copy.
	text := make([]byte, total+block)
	for i, span := range v.Spans {
		from, at, length := span.Offset(), int(offsets[i]), int(offsets[i+1]-offsets[i])
		if length <= block && from+block <= len(v.Bytes) {
			*(*[block]byte)(text[at:]) = [block]byte(v.Bytes[from:])
		} else {
			copy(text[at:], v.Bytes[from:from+length])
		}
	}
	return []*memory.Buffer{memory.NewBufferBytes(mem.Cast[byte](offsets)), memory.NewBufferBytes(text[:total])}
}

// validityOf returns nil if no row is NULL.
func validityOf(flags []bool) (validity *memory.Buffer, nulls int) {
	bitmap := make([]byte, (len(flags)+7)/8)
	for i, null := range mem.FlagBytes(flags) {
		bitmap[i>>3] |= (null ^ 1) << (i & 7)
		nulls += int(null)
	}
	if nulls == 0 {
		return nil, 0
	}
	return memory.NewBufferBytes(bitmap), nulls
}
