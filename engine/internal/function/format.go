package function

import (
	"cmp"

	"github.com/lakebook/lakebook/engine/internal/function/datefmt"
	"github.com/lakebook/lakebook/engine/internal/function/numfmt"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// formatter makes the kernel of TO_CHAR(value [, format [, nls]]).
func formatter(r *request) Kernel {
	switch t := r.scalar.Args[0]; {
	case t.Kind.IsDatetime():
		return datetimeFormatter(t, r.NoFastPaths)
	case t.Kind.IsNumeric() && len(r.Args) > 1:
		return numberFormatter()
	default:
		return func(args columns, rows int, out *vector.Vector) error {
			return eachText(args, rows, out, func(dst []byte, i int) []byte { return appendPlain(dst, t.Kind, args[0], i) })
		}
	}
}

// appendPlain writes a value that is not a datetime as Oracle does when no format is given.
func appendPlain(dst []byte, kind types.Kind, v *vector.Vector, i int) []byte {
	switch {
	case kind == number && v.Form == vector.Ints && v.Scale == 0:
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

func datetimeFormatter(t types.Type, plainOnly bool) Kernel {
	standard, fractionDigits := datefmt.DefaultDate, cmp.Or(t.Scale, types.Of(timestamp).Scale)
	switch t.Kind {
	case timestamp:
		standard = datefmt.DefaultTimestamp
	case zoned:
		standard = datefmt.DefaultZoned
	}
	models := compiler[*datefmt.Model]{compile: func(texts []string) (*datefmt.Model, error) {
		if _, err := parseNLS(texts[1]); err != nil {
			return nil, err
		}
		return datefmt.Compile(cmp.Or(texts[0], standard), fractionDigits)
	}}
	var whole vector.Vector
	var days *dayTexts
	return func(args columns, rows int, out *vector.Vector) error {
		out.Reset(vector.Texts)
		return models.runs(args[1:], rows, func(m *datefmt.Model, from, to int) error {
			if m != nil && m.DateOnly() && to-from == rows && t.Kind != zoned && !plainOnly {
				if days == nil || days.model != m {
					days = &dayTexts{model: m}
				}
				days.write(wholeSeconds(args[0], &whole).Ints, out)
				out.InheritNulls(args...)
				out.MarkEmptyNull()
				return nil
			}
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

// dayTexts remembers how a model writes each day. A column has far fewer days than rows.
type dayTexts struct {
	model *datefmt.Model
	bytes []byte
	slots []dayText
	spans []vector.Span
}

type dayText struct {
	day  int64
	span vector.Span // Zero in an unused slot.
}

func (d *dayTexts) write(seconds []int64, out *vector.Vector) {
	const slots, mostBytes = 4096, 1 << 20
	if d.slots == nil || len(d.bytes) > mostBytes {
		d.slots, d.bytes = make([]dayText, slots), nil
	}
	d.spans = mem.Resize(d.spans, len(seconds))
	for i, second := range seconds {
		day := types.DayOfSecond(second)
		slot := &d.slots[day&(slots-1)]
		if slot.day != day || slot.span == 0 {
			start := len(d.bytes)
			d.bytes = d.model.Append(d.bytes, types.Moment{Seconds: second})
			*slot = dayText{day, vector.NewSpan(start, len(d.bytes)-start)}
		}
		d.spans[i] = slot.span
	}
	copy(out.MakeSpans(len(seconds), d.bytes), d.spans)
}
