package vector

import (
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/types"
)

// The Append methods add to a flat vector that owns its memory. An exact vector raises its
// scale, or widens, to hold whatever it is given.

// Append copies all the rows of src, which may be coded, onto the end of v.
func (v *Vector) Append(src *Vector) {
	if src.Form == Coded {
		v.appendCoded(src)
		return
	}
	start, n := v.Len(), src.Len()
	v.adopt(src)
	switch v.Form {
	case Texts:
		v.Spans = mem.Extend(v.Spans, n)
		copy(v.Spans[start:], src.Spans)
		v.ownTexts(v.Spans[start:], src.Bytes)
	case Floats:
		v.Floats = mem.Extend(v.Floats, n)
		copy(v.Floats[start:], src.Floats)
	case Ints:
		v.Ints = mem.Extend(v.Ints, n)
		copy(v.Ints[start:], src.Ints)
		v.alignTail(start, src.Scale)
	default:
		v.Decimals = mem.Extend(v.Decimals, n)
		for i := range n {
			v.Decimals[start+i] = src.Decimal(i)
		}
	}
	if v.HasNulls() || src.HasNulls() {
		copy(v.NullFlags()[start:], src.Nulls)
	}
}

// AppendWhole is Append for a flat vector whose bytes are its rows' and little else.
func (v *Vector) AppendWhole(src *Vector) {
	if src.Form != Texts {
		v.Append(src)
		return
	}
	start := len(v.Spans)
	v.Form, v.Spans = Texts, append(v.Spans, src.Spans...)
	shift := v.takeBytes(src)
	for i := range v.Spans[start:] {
		v.Spans[start+i] += shift
	}
	if v.HasNulls() || src.HasNulls() {
		copy(v.NullFlags()[start:], src.Nulls)
	}
}

// takeBytes copies all the bytes of src, and returns what to add to its spans.
func (v *Vector) takeBytes(src *Vector) Span {
	shift := NewSpan(len(v.Bytes), 0)
	v.Bytes = append(v.Bytes, src.Bytes...)
	return shift
}

// appendShifted is AppendRows for texts whose bytes v has taken.
func appendShifted[P Position](v, src *Vector, rows []P, shift Span) {
	start := v.Len()
	v.Form, v.Spans = Texts, mem.Extend(v.Spans, len(rows))
	for i, row := range rows {
		v.Spans[start+i] = src.Spans[row] + shift
	}
	if v.extendNulls(); src.HasNulls() {
		Pick(v.NullFlags()[start:], src.Nulls, rows)
	}
}

// appendCoded copies a small dictionary's bytes once, for all the rows to share.
func (v *Vector) appendCoded(src *Vector) {
	const bytesPerRow = 4
	if dict := src.Dict; dict.Form == Texts && len(dict.Bytes) <= bytesPerRow*len(src.Codes) {
		appendShifted(v, dict, src.Codes, v.takeBytes(dict))
	} else {
		AppendRows(v, dict, src.Codes)
	}
}

// AppendRows copies the given rows of the flat src onto the end of v.
func AppendRows[P Position](v, src *Vector, rows []P) {
	start, n := v.Len(), len(rows)
	v.adopt(src)
	switch v.Form {
	case Texts:
		v.Spans = mem.Extend(v.Spans, n)
		Pick(v.Spans[start:], src.Spans, rows)
		v.ownTexts(v.Spans[start:], src.Bytes)
	case Floats:
		v.Floats = mem.Extend(v.Floats, n)
		Pick(v.Floats[start:], src.Floats, rows)
	case Ints:
		v.Ints = mem.Extend(v.Ints, n)
		Pick(v.Ints[start:], src.Ints, rows)
		v.alignTail(start, src.Scale)
	default:
		v.Decimals = mem.Extend(v.Decimals, n)
		for i, row := range rows {
			v.Decimals[start+i] = src.Decimal(int(row))
		}
	}
	if src.HasNulls() {
		Pick(v.NullFlags()[start:], src.Nulls, rows)
	} else {
		v.extendNulls()
	}
}

// Sharer appends to one vector so that texts from a small dictionary share a single copy of its
// bytes, which then stays in cache however the rows are visited. The zero value is ready for use.
type Sharer struct {
	dict  *Vector
	shift Span
}

// Append is AppendRows, for a src that was looked up in dict, if that is not nil.
func (s *Sharer) Append(v, src, dict *Vector, rows Selection) {
	const smallDictionary = 1 << 10
	if dict == nil || dict.Form != Texts || len(dict.Bytes) > smallDictionary {
		AppendRows(v, src, rows)
		return
	}
	if s.dict != dict {
		s.dict, s.shift = dict, v.takeBytes(dict)
	}
	appendShifted(v, src, rows, s.shift)
}

// adopt puts v in a form that can hold the values of src.
func (v *Vector) adopt(src *Vector) {
	switch {
	case v.Len() == 0:
		v.Form, v.Scale = src.Form, src.Scale
	case src.Form == Decimals:
		v.Widen()
	default:
		v.RaiseScale(src.Scale)
	}
}

// alignTail brings the integers from start on, which are at a lower scale, to v's.
func (v *Vector) alignTail(start, scale int) {
	tail := v.Ints[start:]
	if scale == v.Scale || Rescale(tail, tail, v.Scale-scale) {
		return
	}
	v.Widen()
	for i, n := range tail {
		v.Decimals[start+i] = types.NewDecimal(n, scale)
	}
}

// textSlack is how much is moved to copy a short text: two inlined moves, where copy is a call.
const textSlack = 32

// CopyText copies the first length bytes of src, and may overwrite up to 32 of dst in doing so.
func CopyText(dst, src []byte, length int) {
	if length <= textSlack && len(src) >= textSlack {
		*(*[16]byte)(dst), *(*[16]byte)(dst[16:]) = [16]byte(src), [16]byte(src[16:])
	} else {
		copy(dst, src[:length])
	}
}

// ownTexts copies what spans point at in bytes into v, and repoints them.
func (v *Vector) ownTexts(spans []Span, bytes []byte) {
	total := 0
	for _, span := range spans {
		total += span.Len()
	}
	const lookahead = 256
	at, scattered := len(v.Bytes), len(bytes) > 4*total
	own := mem.Extend(v.Bytes, total+textSlack)
	for i, span := range spans {
		if scattered && i%lookahead == 0 {
			Prefetch(bytes, spans[i:min(len(spans), i+lookahead)])
		}
		CopyText(own[at:], bytes[span.Offset():], span.Len())
		spans[i] = NewSpan(at, span.Len())
		at += span.Len()
	}
	v.Bytes = own[:at]
}

func (v *Vector) extendNulls() {
	if v.HasNulls() {
		v.NullFlags()
	}
}

// AppendNull adds a NULL.
func (v *Vector) AppendNull() {
	switch v.Form {
	case Ints:
		v.Ints = append(v.Ints, 0)
	case Decimals:
		v.Decimals = append(v.Decimals, types.Decimal{})
	case Floats:
		v.Floats = append(v.Floats, 0)
	default:
		v.Spans = append(v.Spans, 0)
	}
	v.NullFlags()[v.Len()-1] = true
}

// AppendInt adds coefficient / 10^scale to an exact vector.
func (v *Vector) AppendInt(coefficient int64, scale int) {
	if v.Form != Ints || v.Scale != scale {
		v.AppendDecimal(types.NewDecimal(coefficient, scale))
		return
	}
	v.Ints = append(v.Ints, coefficient)
	v.extendNulls()
}

// AppendDecimal adds d to an exact vector.
func (v *Vector) AppendDecimal(d types.Decimal) {
	if v.Form == Ints {
		n, fits := d.Int64(v.Scale)
		if !fits {
			v.RaiseScale(d.Scale())
			n, fits = d.Int64(v.Scale)
		}
		if fits && v.Form == Ints {
			v.Ints = append(v.Ints, n)
			v.extendNulls()
			return
		}
		v.Widen()
	}
	v.Decimals = append(v.Decimals, d)
	v.extendNulls()
}

// AppendFloat adds f to a Floats vector.
func (v *Vector) AppendFloat(f float64) {
	v.Floats = append(v.Floats, f)
	v.extendNulls()
}

// AppendText adds a copy of text to a Texts vector; empty text adds NULL.
func (v *Vector) AppendText(text []byte) {
	start := len(v.Bytes)
	v.Bytes = mem.Extend(v.Bytes, len(text))
	copy(v.Bytes[start:], text)
	v.EndText(start)
}

// EndText adds as a row what the caller has appended to v.Bytes since its length was start.
func (v *Vector) EndText(start int) {
	if len(v.Bytes) == start {
		v.AppendNull()
		return
	}
	v.Spans = append(v.Spans, NewSpan(start, len(v.Bytes)-start))
	v.extendNulls()
}

// AppendValue adds a value that is NULL, or held as v's are.
func (v *Vector) AppendValue(value types.Value) {
	switch {
	case value.IsNull():
		v.AppendNull()
	case v.Form == Texts:
		v.AppendText(mem.Bytes(value.Text))
	case v.Form == Floats:
		v.AppendFloat(value.Float)
	default:
		v.AppendDecimal(value.Exact)
	}
}

// AppendRow adds row i of src, which may be coded.
func (v *Vector) AppendRow(src *Vector, i int) {
	switch src, i = src.Locate(i); {
	case src.IsNull(i):
		v.AppendNull()
	case src.Form == Texts:
		v.AppendText(src.Text(i))
	case src.Form == Floats:
		v.AppendFloat(src.Floats[i])
	case src.Form == Ints:
		v.AppendInt(src.Ints[i], src.Scale)
	default:
		v.AppendDecimal(src.Decimals[i])
	}
}
