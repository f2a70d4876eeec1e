package function

import (
	"cmp"

	"github.com/lakebook/lakebook/engine/internal/function/datefmt"
	"github.com/lakebook/lakebook/engine/internal/function/numfmt"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// formatter makes the kernel of TO_CHAR(value [, format [, nls]]).
func formatter(r *request) Kernel {
	switch t := r.scalar.Args[0]; {
	case t.Kind.IsDatetime():
		return datetimeFormatter(t, r.Formats.writing(t.Kind))
	case t.Kind.IsNumeric() && len(r.Args) > 1:
		return numberFormatter()
	default:
		return func(args columns, rows int, out *vector.Vector) error {
			if t.Kind == number && !r.NoFastPaths && writeIntegers(args[0], out) {
				return nil
			}
			return eachText(args, rows, out, func(dst []byte, i int) []byte { return appendPlain(dst, t.Kind, args[0], i) })
		}
	}
}

// appendPlain writes a value that is not a datetime as Oracle does when no format is given.
func appendPlain(dst []byte, kind types.Kind, v *vector.Vector, i int) []byte {
	switch {
	case kind == number && areWhole(v):
		return types.AppendScaled(dst, kind, v.Ints[i], 0)
	case kind == number:
		return numfmt.AppendDefault(dst, v.Decimal(i))
	case kind == float:
		return numfmt.AppendDefaultFloat(dst, v.Floats[i], 32)
	case kind == double:
		return numfmt.AppendDefaultFloat(dst, v.Floats[i], 64)
	case kind == raw:
		return types.AppendHex(dst, v.Text(i))
	}
	return types.AppendExact(dst, kind, v.Decimal(i))
}

func numberFormatter() Kernel {
	models := compiler[*numfmt.Model]{compile: func(texts []string) (*numfmt.Model, error) {
		locale, err := parseNLS(texts[1])
		if err != nil {
			return nil, err
		}
		return numfmt.Compile(texts[0], locale)
	}}
	return func(args columns, rows int, out *vector.Vector) error {
		out.Reset(vector.Texts)
		return models.runs(args[1:], rows, func(m *numfmt.Model, from, to int) error {
			return appendRows(args, from, to, out, func(i int) error {
				if v := args[0]; v.Form == vector.Floats {
					return endText(out, m.AppendFloat(out.Bytes, v.Floats[i]))
				}
				return endText(out, m.Append(out.Bytes, args[0].Decimal(i)))
			})
		})
	}
}

func datetimeFormatter(t types.Type, standard string) Kernel {
	fractionDigits := cmp.Or(t.Scale, types.Of(timestamp).Scale)
	models := compiler[*datefmt.Model]{compile: func(texts []string) (*datefmt.Model, error) {
		if _, err := parseNLS(texts[1]); err != nil {
			return nil, err
		}
		return datefmt.Compile(cmp.Or(texts[0], standard), fractionDigits)
	}}
	return func(args columns, rows int, out *vector.Vector) error {
		out.Reset(vector.Texts)
		return models.runs(args[1:], rows, func(m *datefmt.Model, from, to int) error {
			return appendRows(args, from, to, out, func(i int) error {
				moment := momentAt(args[0], i)
				if t.Kind != zoned {
					moment.Offset = 0
				}
				return endText(out, m.Append(out.Bytes, moment))
			})
		})
	}
}
