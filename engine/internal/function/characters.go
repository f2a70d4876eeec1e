package function

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"unicode/utf8"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

const (
	everyByte = 0x0101010101010101
	highBits  = 0x80 * everyByte

	// maxResultBytes bounds the text that a function builds, so that a runaway one fails early.
	maxResultBytes = 16 << 20
	maxBatchBytes  = 1 << 30
	maxPadding     = 32767 // Oracle's longest VARCHAR2.

	textTooLong sqlerr.Code = 1489
)

func resultTooLong() error {
	return sqlerr.New(textTooLong, "result is too long: a function can build text of at most %d MB, and %d MB in a batch of rows",
		maxResultBytes>>20, maxBatchBytes>>20)
}

func word(text []byte) uint64 { return binary.LittleEndian.Uint64(text) }

func isASCII(text []byte) bool {
	var seen uint64
	for ; len(text) >= 32; text = text[32:] {
		seen |= word(text) | word(text[8:]) | word(text[16:]) | word(text[24:])
	}
	for ; len(text) >= 8; text = text[8:] {
		seen |= word(text)
	}
	for _, c := range text {
		seen |= uint64(c)
	}
	return seen&highBits == 0
}

func characterCount(text []byte) int {
	if isASCII(text) {
		return len(text)
	}
	return utf8.RuneCount(text)
}

// skipCharacters returns the length in bytes of the first n characters, or of all if there are fewer.
func skipCharacters(text []byte, n int) int {
	if n >= len(text) || isASCII(text[:n]) {
		return min(n, len(text))
	}
	at := 0
	for ; n > 0 && at < len(text); n-- {
		_, size := utf8.DecodeRune(text[at:])
		at += size
	}
	return at
}

// indexByte is bytes.IndexByte within a span. It reads whole words, past the span's end if need
// be, which for short texts is faster than a call.
func indexByte(data []byte, span vector.Span, c byte) int {
	const short = 64
	if span.Len() > short || span.Offset()+span.Len()+8 > len(data) {
		return bytes.IndexByte(span.Of(data), c)
	}
	for at := 0; at < span.Len(); at += 8 {
		w := word(data[span.Offset()+at:]) ^ uint64(c)*everyByte
		if zeros := (w - everyByte) &^ w & highBits; zeros != 0 {
			if at += bits.TrailingZeros64(zeros) / 8; at < span.Len() {
				return at
			}
		}
	}
	return -1
}

// extent returns the range of bytes in which a vector's texts lie. It is dense if they fill enough
// of it that one pass over the range beats a pass over each.
func extent(v *vector.Vector) (start, end int, dense bool) {
	start = math.MaxInt
	total := 0
	for _, span := range v.Spans {
		if span.Len() > 0 {
			start, end, total = min(start, span.Offset()), max(end, span.Offset()+span.Len()), total+span.Len()
		}
	}
	start = min(start, end)
	return start, end, end-start <= 2*total+16*len(v.Spans)
}

// mapExtent changes all the texts of a dense vector in one call, which keeps each byte in its
// place. It reports whether it could.
func mapExtent(v, out *vector.Vector, change func(dst, src []byte) bool) bool {
	start, end, dense := extent(v)
	if !dense {
		return false
	}
	spans := out.MakeSpans(len(v.Spans), nil)
	if out.Bytes = mem.Resize(out.Bytes, end-start); !change(out.Bytes, v.Bytes[start:end]) {
		return false
	}
	for i, span := range v.Spans {
		spans[i] = (span - vector.NewSpan(start, 0)) * vector.Span(min(span.Len(), 1))
	}
	out.InheritNulls(v)
	return true
}

// allASCII reports whether a character is sure to be a byte throughout a vector.
func (e Env) allASCII(v *vector.Vector) bool {
	start, end, dense := extent(v)
	return dense && !e.NoFastPaths && isASCII(v.Bytes[start:end])
}
