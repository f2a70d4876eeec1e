package function

import (
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// concat joins its arguments, where NULL is empty. It lays out the rows first, so that the
// copying needs no checks for room.
func concat(args columns, rows int, out *vector.Vector) error {
	spans := out.MakeSpans(rows, nil)
	clear(spans)
	for _, v := range args {
		nulls := v.Nulls
		for i, span := range v.Spans[:len(spans)] {
			if i >= len(nulls) || !nulls[i] {
				spans[i] += vector.Span(span.Len())
			}
		}
	}
	total := 0
	for i, length := range spans {
		if length > maxResultBytes || total > maxBatchBytes {
			return resultTooLong()
		}
		spans[i] = vector.NewSpan(total, int(length))
		total += int(length)
	}
	out.Bytes = mem.Resize(out.Bytes, total+copyBlock)
	dst, at := out.Bytes, 0
	for i := range spans {
		for _, v := range args {
			if !isNull(v, i) {
				at += copySpan(dst, at, v.Bytes, v.Spans[i])
			}
		}
	}
	out.Bytes = out.Bytes[:total]
	out.MarkEmptyNull()
	return nil
}

const copyBlock = 32

// copySpan copies a text to dst[at:], and may overwrite up to copyBlock bytes after it. Moves of
// 16 bytes are inlined, where copy is a call.
func copySpan(dst []byte, at int, src []byte, span vector.Span) int {
	if from := span.Offset(); span.Len() <= copyBlock && from+copyBlock <= len(src) {
		to, source := (*[copyBlock]byte)(dst[at:]), (*[copyBlock]byte)(src[from:])
		*(*[16]byte)(to[:]) = [16]byte(source[:])
		*(*[16]byte)(to[16:]) = [16]byte(source[16:])
		return span.Len()
	}
	return copy(dst[at:], span.Of(src))
}
