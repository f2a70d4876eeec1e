package function

import (
	"bytes"
	"math"
	"unicode/utf8"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// The kernels here measure text, or give spans of it. None copies any.

// textUnit is what positions and lengths count.
type textUnit bool

const (
	characters textUnit = false
	octets     textUnit = true
)

// within returns the cheapest unit that counts the same in a vector.
func (u textUnit) within(r *request, v *vector.Vector) textUnit { return u || textUnit(r.allASCII(v)) }

func (u textUnit) count(text []byte) int {
	if u == octets {
		return len(text)
	}
	return characterCount(text)
}

func (u textUnit) skip(text []byte, n int) int {
	if u == octets {
		return min(n, len(text))
	}
	return skipCharacters(text, n)
}

func (u textUnit) length(r *request) Kernel {
	return func(args columns, rows int, out *vector.Vector) error {
		v, results := args[0], out.MakeInts(rows, 0)
		unit := u.within(r, v)
		for i, span := range v.Spans {
			if results[i] = int64(span.Len()); unit == characters {
				results[i] = int64(characterCount(span.Of(v.Bytes)))
			}
		}
		out.InheritNulls(v)
		return nil
	}
}

func (u textUnit) substring(r *request) Kernel {
	return func(args columns, rows int, out *vector.Vector) error {
		v, spans := args[0], out.MakeSpans(rows, args[0].Bytes)
		unit := u.within(r, v)
		if starts, lengths := args[1], args[len(args)-1]; u == characters && unit == octets && areWhole(starts) && areWhole(lengths) {
			unlimited := int64(mem.Bit(len(args) == 2)) * math.MaxInt32
			for i, span := range v.Spans {
				from, n := substringBounds(span.Len(), int(starts.Ints[i]), int(max(lengths.Ints[i], unlimited)))
				spans[i] = vector.NewSpan(span.Offset()+from, n)
			}
		} else {
			for i, span := range v.Spans {
				text, start := span.Of(v.Bytes), intOr(args, 1, i, 1)
				total := len(text) // More than enough, unless counting from the end.
				if start < 0 {
					total = unit.count(text)
				}
				from, n := substringBounds(total, start, intOr(args, 2, i, math.MaxInt32))
				from = unit.skip(text, from)
				to := from + unit.skip(text[from:], n)
				if u == octets {
					from, to = wholeCharacters(text, from, to)
				}
				spans[i] = vector.NewSpan(span.Offset()+from, to-from)
			}
		}
		out.InheritNulls(args...)
		out.MarkEmptyNull()
		return nil
	}
}

func substringBounds(total, start, length int) (from, n int) {
	if from = max(start, 1) - 1; start < 0 {
		from = total + start
	}
	from = int(min(uint(from), uint(total))) // Before the start is as empty as after the end.
	return from, max(0, min(length, total-from))
}

func wholeCharacters(text []byte, from, to int) (int, int) {
	for from < to && !utf8.RuneStart(text[from]) {
		from++
	}
	for from < to && to < len(text) && !utf8.RuneStart(text[to]) {
		to--
	}
	return from, to
}

func (u textUnit) position(r *request) Kernel {
	return func(args columns, rows int, out *vector.Vector) error {
		results, unit := out.MakeInts(rows, 0), u.within(r, args[0])
		out.InheritNulls(args...)
		for i := range results {
			text, part := args[0].Text(i), args[1].Text(i)
			var at int
			if len(args) == 2 && len(part) == 1 {
				at = indexByte(args[0].Bytes, args[0].Spans[i], part[0])
			} else if len(args) == 2 {
				at = bytes.Index(text, part)
			} else if occurrence := intOr(args, 3, i, 1); occurrence > 0 {
				at = unit.find(text, part, intOr(args, 2, i, 1), occurrence)
			} else if !isNull(out, i) {
				return outOfRange(occurrence)
			}
			if at > 0 && unit == characters {
				at = characterCount(text[:at])
			}
			results[i] = int64(at + 1)
		}
		return nil
	}
}

// find returns the byte offset of an occurrence, or -1. Occurrences may overlap.
func (u textUnit) find(text, part []byte, start, occurrence int) int {
	if start == 0 || len(part) == 0 {
		return -1
	}
	if start > 0 {
		at := u.skip(text, start-1) - 1
		for range occurrence {
			next := bytes.Index(text[at+1:], part)
			if next < 0 {
				return -1
			}
			at += 1 + next
		}
		return at
	}
	if start += u.count(text); start < 0 {
		return -1
	}
	at := u.skip(text, start) + 1
	for ; occurrence > 0 && at >= 0; occurrence-- {
		at = bytes.LastIndex(text[:min(len(text), at-1+len(part))], part)
	}
	return at
}

func outOfRange(argument any) error {
	return sqlerr.New(sqlerr.ArgumentOutOfRange, "argument '%v' is out of range", argument)
}

// trimSet is the characters that TRIM removes.
type trimSet struct {
	ascii [256]bool
	wide  string // The whole set, if some of it is not ASCII.
}

func newTrimSet(texts []string) (*trimSet, error) {
	set := &trimSet{}
	for _, c := range []byte(texts[0]) {
		if set.ascii[c] = c < utf8.RuneSelf; !set.ascii[c] {
			set.wide = texts[0]
		}
	}
	set.ascii[' '] = set.ascii[' '] || texts[0] == ""
	return set, nil
}

func trim(left, right bool) maker {
	return func(*request) Kernel {
		sets := compiler[*trimSet]{compile: newTrimSet}
		return func(args columns, rows int, out *vector.Vector) error {
			v, spans := args[0], out.MakeSpans(rows, args[0].Bytes)
			copy(spans, v.Spans)
			err := sets.runs(args[1:], rows, func(set *trimSet, from, to int) error {
				if set != nil {
					set.trim(spans[from:to], v.Bytes, left, right)
				}
				return nil
			})
			out.InheritNulls(args...)
			out.MarkEmptyNull()
			return err
		}
	}
}

func (set *trimSet) trim(spans []vector.Span, data []byte, left, right bool) {
	for i, span := range spans {
		start, end := span.Offset(), span.Offset()+span.Len()
		for left && start < end && set.ascii[data[start]] {
			start++
		}
		for right && start < end && set.ascii[data[end-1]] {
			end--
		}
		if set.wide != "" && left {
			start = end - len(bytes.TrimLeft(data[start:end], set.wide))
		}
		if set.wide != "" && right {
			end = start + len(bytes.TrimRight(data[start:end], set.wide))
		}
		spans[i] = vector.NewSpan(start, end-start)
	}
}
