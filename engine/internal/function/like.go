package function

import (
	"bytes"

	"github.com/lakebook/lakebook/engine/internal/function/pattern"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/simd"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

func like(r *request) Kernel {
	patterns := compiler[*pattern.Like]{compile: func(texts []string) (*pattern.Like, error) {
		return pattern.CompileLike(texts[0], texts[1])
	}}
	return func(args columns, rows int, out *vector.Vector) error {
		results := out.MakeInts(rows, 0)
		out.InheritNulls(args...)
		if len(args) == 2 && !r.NoFastPaths && changesOften(args[1]) {
			for i := range results {
				results[i] = int64(mem.Bit(pattern.MatchOnce(args[1].Text(i), args[0].Text(i))))
			}
			return nil
		}
		return patterns.runs(args[1:], rows, func(p *pattern.Like, from, to int) error {
			if p != nil {
				matchLike(p, args[0].Spans[from:to], args[0].Bytes, results[from:to], r.NoFastPaths)
			}
			return nil
		})
	}
}

// changesOften judges from the first rows whether a pattern differs from row to row, as in a join.
func changesOften(patterns *vector.Vector) bool {
	const shortRun = 8
	rows := min(patterns.Len(), 2*shortRun)
	if rows == 0 {
		return false
	}
	first := sameTextUntil(patterns, 0, rows)
	return first < rows && sameTextUntil(patterns, first, rows)-first < shortRun
}

func matchLike(p *pattern.Like, spans []vector.Span, data []byte, results []int64, plainOnly bool) {
	shape, literal := p.Shape()
	if plainOnly {
		shape, literal = pattern.General, nil
	}
	switch {
	case shape == pattern.Prefix || shape == pattern.Suffix:
		matchEnds(literal, shape == pattern.Suffix, spans, data, results)
		return
	case len(p.Prefix()) > 0 && !plainOnly:
		matchEnds(p.Prefix(), false, spans, data, results)
	default:
		markContaining(literal, spans, data, results)
	}
	if shape == pattern.Contains {
		return
	}
	for i, candidate := range results {
		if candidate != 0 {
			results[i] = int64(mem.Bit(p.Match(spans[i].Of(data))))
		}
	}
}

// matchEnds marks the texts that start with a literal, or that end with it.
func matchEnds(literal []byte, atEnd bool, spans []vector.Span, data []byte, results []int64) {
	var first [8]byte
	mask := uint64(1)<<(8*copy(first[:], literal)) - 1
	want, fromEnd := word(first[:]), mem.Bit(atEnd)
	for i, span := range spans {
		spare := span.Len() - len(literal)
		at := span.Offset() + fromEnd*max(spare, 0)
		match := mem.Bit(spare >= 0)
		if at+8 <= len(data) {
			if match &= mem.Bit(word(data[at:])&mask == want); len(literal) <= 8 {
				results[i] = int64(match)
				continue
			}
		}
		results[i] = int64(mem.Bit(match != 0 && bytes.HasPrefix(data[at:], literal)))
	}
}

// markContaining marks the texts that contain a literal. Where they lie one after another it
// searches them as one, so a text that does not match costs no call.
func markContaining(literal []byte, spans []vector.Span, data []byte, results []int64) {
	const lookAhead = 32 // Rows.
	if len(literal) == 0 {
		for i := range results {
			results[i] = 1
		}
		return
	}
	// No occurrence starts in [clearFrom, clearTo). If found, one starts at clearTo.
	clearFrom, clearTo, found := 0, 0, false
	for i, span := range spans {
		start, last := span.Offset(), span.Offset()+span.Len()-len(literal)
		if last < start {
			results[i] = 0
			continue
		}
		if start < clearFrom || start > clearTo || !found && last >= clearTo {
			end := last + len(literal)
			ahead := spans[min(i+lookAhead, len(spans)-1)]
			if reach := ahead.Offset() + ahead.Len(); reach > end && reach-start < 2*lookAhead*(span.Len()+8) {
				end = reach
			}
			at := simd.Index(data[start:end], literal)
			if clearFrom, clearTo, found = start, start+at, at >= 0; !found {
				clearTo = end - len(literal) + 1
			}
		}
		results[i] = int64(mem.Bit(found) & mem.Bit(clearTo <= last))
	}
}
