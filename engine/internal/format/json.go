package format

import (
	"encoding/hex"
	"errors"
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// ErrValueTooLong reports a nested value whose JSON text no vector can hold.
var ErrValueTooLong = errors.New("a value's JSON text is over the limit of 256 MB")

// AppendJSONComma appends a comma, unless an array or an object has just been opened.
func AppendJSONComma(dst []byte) []byte {
	if last := dst[len(dst)-1]; last == '[' || last == '{' {
		return dst
	}
	return append(dst, ',')
}

// EndJSONKey makes a key of the value that dst holds from start on. One that is not text
// becomes the text of its JSON.
func EndJSONKey(dst []byte, start int) []byte {
	if start < len(dst) && dst[start] != '"' {
		dst = append(dst[:start], AppendJSONText(nil, dst[start:])...)
	}
	return append(dst, ':')
}

// AppendJSON appends row i of v as it appears in the JSON text of a nested column. The value
// is known to be present, so a NULL there is empty text.
func AppendJSON(dst []byte, v *vector.Vector, i int, kind types.Kind) []byte {
	switch v, i = v.Locate(i); {
	case kind.IsBytes() && v.IsNull(i):
		return append(dst, `""`...)
	case kind.IsText():
		return AppendJSONText(dst, v.Text(i))
	case kind == types.Raw:
		return append(hex.AppendEncode(append(dst, '"'), v.Text(i)), '"')
	case kind.IsFloat():
		return appendJSONFloat(dst, v.Floats[i], kind)
	case kind == types.Boolean:
		return strconv.AppendBool(dst, v.Decimal(i).Sign() != 0)
	case kind.IsDatetime():
		layout, moment := `"2006-01-02T15:04:05.999999999"`, types.MomentOf(v.Decimal(i))
		if kind == types.Date && moment.Seconds%types.SecondsPerDay == 0 {
			layout = `"2006-01-02"`
		}
		return moment.Time().AppendFormat(dst, layout)
	}
	return v.Decimal(i).Append(dst)
}

func appendJSONFloat(dst []byte, f float64, kind types.Kind) []byte {
	switch {
	case math.IsNaN(f):
		return append(dst, `"NaN"`...)
	case math.IsInf(f, 1):
		return append(dst, `"Infinity"`...)
	case math.IsInf(f, -1):
		return append(dst, `"-Infinity"`...)
	}
	style, bits := byte('f'), 64
	if size := math.Abs(f); size != 0 && (size < 1e-6 || size >= 1e21) {
		style = 'e'
	}
	if kind == types.BinaryFloat {
		bits = 32
	}
	return strconv.AppendFloat(dst, f, style, -1, bits)
}

// AppendJSONText appends text as a JSON string. A byte that is not UTF-8 is taken as Latin-1.
func AppendJSONText(dst, text []byte) []byte {
	dst = append(dst, '"')
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		switch {
		case r == '"' || r == '\\':
			dst = append(dst, '\\', text[0])
		case r < ' ' || r == utf8.RuneError && size == 1:
			dst = hex.AppendEncode(append(dst, `\u00`...), text[:1])
		default:
			dst = append(dst, text[:size]...)
		}
		text = text[size:]
	}
	return append(dst, '"')
}
