package function

import (
	"github.com/lakebook/lakebook/engine/internal/compute"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// copyBlock is how much is moved to copy a short text. Moves of 16 bytes are inlined, where copy is a call.
const copyBlock = 32

// piece is an argument of a concatenation, with NULL as an empty span.
type piece struct {
	spans, ownSpans []vector.Span
	bytes, ownBytes []byte
}

func (p *piece) set(v *vector.Vector) {
	if p.spans, p.bytes = v.Spans, v.Bytes; len(v.Bytes) < 16*len(v.Spans) { // Most of a constant or a small dictionary is near its end.
		p.ownBytes = mem.Resize(p.ownBytes, len(v.Bytes)+copyBlock)
		copy(p.ownBytes, v.Bytes)
		p.bytes = p.ownBytes
	}
	if compute.AnyNull(v) {
		p.ownSpans = mem.Resize(p.ownSpans, len(v.Spans))
		for i, null := range v.Nulls {
			p.ownSpans[i] = v.Spans[i] & vector.Span(mem.Bit(null)-1)
		}
		p.spans = p.ownSpans
	}
}

// concat makes the kernel that joins its arguments. It lays out the rows first, so that the
// copying needs no checks for room.
func concat(*request) Kernel {
	var pieces []piece
	return func(args columns, rows int, out *vector.Vector) error {
		spans := out.MakeSpans(rows, nil)
		clear(spans)
		pieces = mem.ZeroExtend(pieces, len(args))
		for n, v := range args {
			pieces[n].set(v)
			for i, span := range pieces[n].spans[:len(spans)] {
				spans[i] += vector.Span(span.Len())
			}
		}
		total, shortest := 0, vector.Span(1)
		for i, length := range spans {
			if length > maxResultBytes || total > maxBatchBytes {
				return resultTooLong()
			}
			spans[i] = vector.NewSpan(total, int(length))
			total, shortest = total+int(length), min(shortest, length)
		}
		out.Bytes = mem.Resize(out.Bytes, total+copyBlock)
		join(out.Bytes, pieces, rows)
		if out.Bytes = out.Bytes[:total]; shortest == 0 {
			out.MarkEmptyNull()
		}
		return nil
	}
}

// join copies each row's pieces to dst, and may overwrite up to copyBlock bytes after them.
func join(dst []byte, pieces []piece, rows int) {
	at := 0
	for i := range rows {
		for n := range pieces {
			src, span := pieces[n].bytes, pieces[n].spans[i]
			if from := span.Offset(); span.Len() <= copyBlock && from+copyBlock <= len(src) {
				to, source := (*[copyBlock]byte)(dst[at:at+copyBlock]), (*[copyBlock]byte)(src[from:from+copyBlock])
				*(*[16]byte)(to[:]) = [16]byte(source[:])
				*(*[16]byte)(to[16:]) = [16]byte(source[16:])
			} else {
				copy(dst[at:], span.Of(src))
			}
			at += span.Len()
		}
	}
}
