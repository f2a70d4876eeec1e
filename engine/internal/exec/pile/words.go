package pile

import (
	"encoding/binary"
	"math/bits"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/simd"
)

// words holds integers as their distance from the least, in as few whole bytes as that needs.
type words struct {
	packed []byte // Followed by slack, so that any one can be loaded as eight bytes.
	width  uint
	mask   uint64
	least  int64

	hasNulls bool
	null     int64 // If there are any, it stands for them, and is no value of the chunk.
}

func (w *words) at(row uint) int64 {
	return w.least + int64(binary.LittleEndian.Uint64(w.packed[row*w.width:])&w.mask)
}

// store packs values that are no further from the least than span.
func (w *words) store(values []int64, span uint64) {
	w.width = uint(bits.Len64(span)+7) / 8
	w.mask, w.packed = 1<<(8*w.width)-1, make([]byte, uint(len(values))*w.width+slack)
	switch packed, width, least := w.packed, w.width, w.least; width {
	case 0:
	case 1:
		simd.NarrowInts(packed, values, least)
	case 2:
		simd.NarrowInts(mem.Cast[uint16](packed), values, least)
	case 4:
		simd.NarrowInts(mem.Cast[uint32](packed), values, least)
	default:
		for row, value := range values {
			binary.LittleEndian.PutUint64(packed[uint(row)*width:], uint64(value-least))
		}
	}
}

func (w *words) loadAll(values []int64) {
	switch own := *w; w.width {
	case 1:
		simd.WidenInts(values, w.packed[:len(values)], w.least)
	case 2:
		simd.WidenInts(values, mem.Cast[uint16](w.packed)[:len(values)], w.least)
	case 4:
		simd.WidenInts(values, mem.Cast[uint32](w.packed)[:len(values)], w.least)
	default:
		for row := range values {
			values[row] = own.at(uint(row))
		}
	}
}
