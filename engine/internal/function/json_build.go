package function

import (
	"bytes"
	"cmp"
	"math"
	"strconv"

	"github.com/lakebook/lakebook/engine/internal/function/jsonpath"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

const nullKey sqlerr.Code = 40595

// jsonBuilder writes JSON_OBJECT or JSON_ARRAY.
type jsonBuilder struct {
	*request
	brackets  string
	omitNulls bool
}

func resolveJSONBuilder(brackets, onNull string) func(*request) error {
	return func(r *request) error {
		b := jsonBuilder{request: r, brackets: brackets, omitNulls: cmp.Or(r.JSON.OnNull, onNull) == "ABSENT"}
		args := append([]types.Type(nil), r.Args...)
		if b.isObject() && len(args)%2 == 1 {
			return sqlerr.New(wrongArgumentCount, "JSON_OBJECT needs a value for each key")
		}
		for i := 0; b.isObject() && i < len(args); i += 2 {
			args[i] = types.Of(varchar)
		}
		r.scalar.Name += r.JSON.String()
		r.settle(args, types.Of(varchar), pure(b.build))
		return nil
	}
}

func (b jsonBuilder) isObject() bool { return b.brackets == "{}" }

func (b jsonBuilder) build(args columns, rows int, out *vector.Vector) error {
	return eachRow(nil, rows, out, vector.Texts, func(i int) error {
		dst := append(out.Bytes, b.brackets[0])
		for n := 0; n < len(args); n++ {
			key := args[n]
			if b.isObject() {
				if n++; isNull(key, i) {
					return sqlerr.New(nullKey, "a key of JSON_OBJECT is NULL")
				}
			}
			if b.omitNulls && isNull(args[n], i) {
				continue
			}
			if len(dst) > len(out.Bytes)+1 {
				dst = append(dst, ',')
			}
			if b.isObject() {
				dst = append(jsonpath.AppendString(dst, key.Text(i)), ':')
			}
			dst = appendJSON(dst, b.Args[n].Kind, n < len(b.JSON.IsJSON) && b.JSON.IsJSON[n], args[n], i)
		}
		return endText(out, append(dst, b.brackets[1]))
	})
}

func appendJSON(dst []byte, kind types.Kind, isJSON bool, v *vector.Vector, i int) []byte {
	start := len(dst)
	switch {
	case isNull(v, i):
		return append(dst, "null"...)
	case kind.IsText() && isJSON:
		return append(dst, v.Text(i)...)
	case kind.IsText():
		return jsonpath.AppendString(dst, v.Text(i))
	case kind == number:
		return v.Decimal(i).Append(dst)
	case kind == boolean:
		return strconv.AppendBool(dst, v.Decimal(i).Sign() != 0)
	case kind.IsFloat() && math.Abs(v.Floats[i]) <= math.MaxFloat64:
		return types.AppendFloat(dst, kind, v.Floats[i])
	case kind.IsFloat():
		dst = types.AppendFloat(append(dst, '"'), kind, v.Floats[i])
	case kind == raw:
		dst = types.AppendHex(append(dst, '"'), v.Text(i))
	default:
		dst = types.AppendExact(append(dst, '"'), kind, v.Decimal(i))
	}
	if kind.IsDatetime() { // ISO 8601 has a T before the time, and no blank before an offset.
		dst[start+bytes.IndexByte(dst[start:], ' ')] = 'T'
		if blank := bytes.IndexByte(dst[start:], ' '); blank >= 0 {
			dst = append(dst[:start+blank], dst[start+blank+1:]...)
		}
	}
	return append(dst, '"')
}
