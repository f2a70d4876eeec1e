package sort

import (
	"bytes"
	"context"
	"math/bits"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/compute"
	"github.com/lakebook/lakebook/engine/internal/exec/pile"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/parallel"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// field is a stretch of the string of bits that orders a row. It is 0 where its key is NULL, but
// for the field that says so.
type field struct {
	kind    fieldKind
	key     int
	column  *pile.Column
	bits    int
	reverse bool
	skipped int // Of text: the bytes that all values start with.
}

type fieldKind uint8

const (
	nullField fieldKind = iota
	intField
	floatField
	textField // Its bytes, padded with zeros.
	lengthField
	magnitudeField // Of a decimal: its sign and exponent, then its digits in two halves.
	highField
	lowField
)

// addFields appends the fields of one key. Those that cannot tell rows apart are left out.
func (s *sorter) addFields(ctx context.Context, index int, key Key) error {
	column := s.rows.Columns[key.Column]
	f := field{key: index, column: column, reverse: key.Descending}
	add := func(kind fieldKind, bits int) {
		if f.kind, f.bits = kind, bits; bits > 0 {
			s.fields = append(s.fields, f)
		}
	}
	if column.HasNulls {
		s.fields = append(s.fields, field{kind: nullField, key: index, column: column, bits: 1, reverse: key.NullsFirst})
	}
	switch column.Form {
	case vector.Ints:
		add(intField, bits.Len64(uint64(column.Greatest-column.Least)))
	case vector.Floats:
		add(floatField, 64)
	case vector.Decimals:
		add(magnitudeField, magnitudeBits)
		add(highField, 64)
		add(lowField, 64)
	default:
		texts, err := s.surveyTexts(ctx, key.Column)
		if err != nil {
			return err
		}
		f.skipped = len(texts.prefix)
		add(textField, 8*(texts.longest-f.skipped))
		add(lengthField, bits.Len(uint(texts.longest))*mem.Bit(texts.endInZero))
	}
	return nil
}

// textSurvey sums up some texts.
type textSurvey struct {
	prefix    []byte
	longest   int  // 0 until there is one.
	endInZero bool // Some do, so that padding alone would confuse them with shorter ones.
}

func (t *textSurvey) add(text []byte) {
	if t.longest == 0 {
		t.prefix = text
	}
	if !bytes.HasPrefix(text, t.prefix) {
		common := 0
		for common < len(text) && text[common] == t.prefix[common] {
			common++
		}
		t.prefix = t.prefix[:common]
	}
	t.longest = max(t.longest, len(text))
}

func (t *textSurvey) addAll(v *vector.Vector) {
	for _, span := range v.Spans {
		if span.Len() == 0 {
			continue
		}
		if len(t.prefix) > 0 || span.Len() > t.longest {
			t.add(span.Of(v.Bytes))
		}
		t.endInZero = t.endInZero || v.Bytes[span.Offset()+span.Len()-1] == 0
	}
}

func (s *sorter) surveyTexts(ctx context.Context, column int) (all textSurvey, err error) {
	surveys, scratch := make([]textSurvey, len(s.rows.Blocks)), make([]vector.Vector, len(s.workers))
	err = parallel.For(ctx, len(s.workers), len(surveys), func(worker, b int) error {
		s.rows.Blocks[b].UnpackColumn(&scratch[worker], column)
		surveys[b].addAll(&scratch[worker])
		return nil
	})
	for _, one := range slices.DeleteFunc(surveys, func(t textSurvey) bool { return t.longest == 0 }) {
		all.add(one.prefix)
		all.longest, all.endInZero = max(all.longest, one.longest), all.endInZero || one.endInZero
	}
	return all, err
}

// reader reads fields for one worker.
type reader struct {
	words    []uint64
	lengths  []int64 // Of the text last read.
	values   vector.Vector
	gathered *pile.Column // What values holds, for the current places.
}

// read returns a word for each place, whose highest bits are the field's from one on.
func (r *reader) read(f *field, from int, places []pile.Place) []uint64 {
	r.words = mem.Resize(r.words, len(places))
	if f.column.Form == vector.Texts {
		r.lengths = mem.Resize(r.lengths, len(places))
		f.column.Peek(r.words, r.lengths, places, f.skipped+from/8)
		for i := 0; i < len(places) && f.kind != textField; i++ {
			if f.kind == nullField {
				r.words[i] = uint64(mem.Bit(r.lengths[i] == 0)) << 63
			} else {
				r.words[i] = uint64(r.lengths[i]) << (64 - f.bits) << from
			}
		}
		return r.words
	}
	if r.gathered != f.column {
		r.gathered = f.column
		f.column.Gather(&r.values, places)
	}
	r.readNumbers(f, uint(64-f.bits+from)&63)
	return r.words
}

func (r *reader) readNumbers(f *field, shift uint) {
	words, v := r.words, &r.values
	switch f.kind {
	case nullField:
		for i, null := range v.Nulls {
			words[i] = uint64(mem.Bit(null)) << 63
		}
		return
	case intField:
		least := f.column.Least
		for i, n := range v.Ints {
			words[i] = uint64(n-least) << shift
		}
	case floatField:
		for i, value := range v.Floats {
			words[i] = compute.Unsigned(compute.FloatKey(value)) << shift
		}
	default:
		for i, d := range v.Decimals {
			words[i] = decimalWords(d)[f.kind-magnitudeField] << shift
		}
	}
	for i, null := range v.Nulls {
		words[i] &= uint64(mem.Bit(null)) - 1
	}
}

const magnitudeBits = 12

// decimalWords returns words that order as a decimal does. Its digits are scaled until they just
// reach 2^124, after which a greater exponent means a greater magnitude.
func decimalWords(d types.Decimal) [3]uint64 {
	const zero, bias = 1 << (magnitudeBits - 1), 1 << (magnitudeBits - 2)
	hi, lo, exponent, negative := d.Parts()
	if hi|lo == 0 {
		return [3]uint64{zero}
	}
	for hi < 1<<60 {
		room := bits.LeadingZeros64(hi) + mem.Bit(hi == 0)*bits.LeadingZeros64(lo) - 4
		digits := max(1, min(vector.MaxScale, room*3/10))
		carry, low := bits.Mul64(lo, uint64(vector.Pow10(digits)))
		hi, lo, exponent = hi*uint64(vector.Pow10(digits))+carry, low, exponent-digits
	}
	if negative {
		return [3]uint64{uint64(zero - bias - exponent), ^hi, ^lo}
	}
	return [3]uint64{uint64(zero + bias + exponent), hi, lo}
}
