package function

import (
	"encoding/binary"
	"math/bits"

	"github.com/lakebook/lakebook/engine/internal/compute"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/simd"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// Whole numbers go to and from text eight digits at a time, with no branch on their length.

const zeroDigits = '0' * everyByte

// eightDigits returns the digits of a number below 1e8, one in each byte, the first lowest.
func eightDigits(n uint64) uint64 {
	fours := n/1e4 | n%1e4<<32
	hundreds := fours * 10486 >> 20 & 0x7f_0000007f
	pairs := hundreds | (fours-100*hundreds)<<16
	tens := pairs * 103 >> 10 & 0x000f_000f_000f_000f
	return tens | (pairs-10*tens)<<8
}

// valueOfDigits is the inverse of eightDigits.
func valueOfDigits(digits uint64) uint64 {
	pairs := (digits*10 + digits>>8) & 0x00ff_00ff_00ff_00ff
	fours := (pairs*100 + pairs>>16) & 0x0000ffff_0000ffff
	return (fours*1e4 + fours>>32) & 0xffffffff
}

// writeIntegers gives the text of whole numbers from 0 up to 1e16, and reports whether all are such.
// Each is written with leading zeros in a slot of its own, and its span starts after those.
func writeIntegers(v, out *vector.Vector) bool {
	if !areWhole(v) || len(v.Ints) == 0 {
		return false
	}
	least, greatest := simd.Extremes(v.Ints)
	if least < 0 || greatest >= 1e16 {
		return false
	}
	spans, slot := out.MakeSpans(len(v.Ints), nil), 8<<mem.Bit(greatest >= 1e8)
	out.Bytes = mem.Resize(out.Bytes, slot*len(spans))
	for i, n := range v.Ints {
		text, zeros, lower := out.Bytes[slot*i:], 0, uint64(n)
		counted := -1 // Whether the zeros of the lower digits lead.
		if slot > 8 {
			upper := eightDigits(lower / 1e8)
			binary.LittleEndian.PutUint64(text, upper+zeroDigits)
			text, zeros, lower, counted = text[8:], bits.TrailingZeros64(upper)/8, lower%1e8, -mem.Bit(upper == 0)
		}
		digits := eightDigits(lower)
		binary.LittleEndian.PutUint64(text, digits+zeroDigits)
		zeros += bits.TrailingZeros64(digits|1<<56) / 8 & counted
		spans[i] = vector.NewSpan(slot*i+zeros, slot-zeros)
	}
	out.InheritNulls(v)
	return true
}

// readIntegers gives the values of texts of 1 to 16 digits, and reports whether all are such.
func readIntegers(v, out *vector.Vector) bool {
	results, data := out.MakeInts(len(v.Spans), 0), v.Bytes
	for i, span := range v.Spans {
		from, length := span.Offset(), span.Len()
		var upper uint64
		if length > 8 && length <= 16 {
			upper = (word(data[from:]) ^ zeroDigits) << (8 * (16 - length) & 63)
			from, length = from+length-8, 8
		}
		lower := (compute.TextWord(data, from, min(length, 8)) ^ zeroDigits) << (8 * uint(8-length))
		const pastNine = (0x80 - 10) * everyByte
		if (length > 8 || (upper|lower|(upper+pastNine)|(lower+pastNine))&highBits != 0) && !isNull(v, i) {
			return false
		}
		results[i] = int64(valueOfDigits(upper)*1e8 + valueOfDigits(lower))
	}
	out.InheritNulls(v)
	return true
}
