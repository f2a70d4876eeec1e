package function

import (
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

const dataOutOfRange sqlerr.Code = 25137

// fitter returns the maker that holds values to a type's declared sizes, or nil if it has none.
// With no column, it is for CAST.
func fitter(t types.Type, column string) maker {
	switch {
	case t.Kind == number && t.Precision > 0:
		return pure(func(args columns, _ int, out *vector.Vector) error { return fitNumbers(args[0], t, column, out) })
	case (t.Kind == timestamp || t.Kind == zoned) && t.Scale < types.NanoScale:
		return pure(func(args columns, rows int, out *vector.Vector) error { return fitSeconds(args, rows, t.Scale, out) })
	case t.Kind.IsBytes() && t.Length > 0:
		return func(r *request) Kernel {
			return func(args columns, rows int, out *vector.Vector) error {
				return fitTexts(args, rows, t, column, column == "" && r.Args[0].Kind.IsBytes(), out)
			}
		}
	}
	return nil
}

func fitNumbers(v *vector.Vector, t types.Type, column string, out *vector.Vector) error {
	if err := halfAway.exact(v, t.Scale, out); err != nil {
		return err
	}
	wholeDigits := t.Precision - t.Scale
	if digits := wholeDigits + out.Scale; out.Form == vector.Ints && digits >= 0 {
		var sizes uint64
		for _, n := range out.Ints {
			sizes |= size(n)
		}
		if digits > vector.MaxScale || sizes < uint64(vector.Pow10(digits))-1 {
			return nil
		}
	}
	for i := range out.Len() {
		if d := out.Decimal(i); d.Sign() != 0 && d.Magnitude() > wholeDigits && !isNull(out, i) {
			if column != "" {
				column = " of column " + column
			}
			return sqlerr.New(sqlerr.PrecisionExceeded, "value %s is larger than the precision%s allows: %s", v.Decimal(i), column, t)
		}
	}
	return nil
}

func fitSeconds(args columns, rows, scale int, out *vector.Vector) error {
	if v := args[0]; v.Form == vector.Ints && v.Scale <= scale {
		return identity(args, rows, out)
	}
	unit := int32(vector.Pow10(types.NanoScale - scale))
	return eachRow(args, rows, out, vector.Ints, func(i int) error {
		m := momentAt(args[0], i)
		if m.Nanos = (m.Nanos + unit/2) / unit * unit; m.Nanos == 1e9 {
			m.Seconds, m.Nanos = m.Seconds+1, 0
		}
		appendMoment(out, m)
		return nil
	})
}

// fitTexts pads CHAR, and cuts or refuses a longer value. Lengths are in characters, but for RAW.
func fitTexts(args columns, rows int, t types.Type, column string, mayCut bool, out *vector.Vector) error {
	longest := 0
	for _, span := range args[0].Spans {
		longest = max(longest, span.Len())
	}
	if longest <= t.Length && t.Kind != types.Char {
		return identity(args, rows, out)
	}
	return eachRow(args, rows, out, vector.Texts, func(i int) error {
		text := args[0].Text(i)
		length, end := len(text), min(len(text), t.Length)
		if t.Kind != raw {
			length, end = characterCount(text), skipCharacters(text, t.Length)
		}
		switch {
		case length <= t.Length || mayCut:
		case column == "":
			return sqlerr.New(dataOutOfRange, "data value out of range: '%s' does not fit %s", text, t)
		default:
			return sqlerr.New(sqlerr.ValueTooLarge, "value too large for column %s (actual: %d, maximum: %d)", column, length, t.Length)
		}
		dst := append(out.Bytes, text[:end]...)
		for ; t.Kind == types.Char && length < t.Length; length++ {
			dst = append(dst, ' ')
		}
		return endText(out, dst)
	})
}

// unpad drops trailing blanks, but keeps one of a text that has nothing else.
func unpad(args columns, rows int, out *vector.Vector) error {
	v, spans := args[0], out.MakeSpans(rows, args[0].Bytes)
	for i, span := range v.Spans {
		n := span.Len()
		for n > 1 && v.Bytes[span.Offset()+n-1] == ' ' {
			n--
		}
		spans[i] = vector.NewSpan(span.Offset(), n)
	}
	out.InheritNulls(v)
	return nil
}
