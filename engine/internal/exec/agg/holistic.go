package agg

import (
	"slices"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/eval"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

const concatenationTooLong sqlerr.Code = 1489

func isPercentile(name string) bool { return strings.HasPrefix(name, "PERCENTILE_") }

func (o *Ordered) list(s *sorted, groups int) (_ *vector.Vector, err error) {
	var separator types.Value
	if len(o.call.Args) > 1 {
		if separator, err = eval.Constant(o.call.Args[1]); err != nil {
			return nil, err
		}
	}
	texts, out := o.column(s.in, o.call.Args[0]), vector.New(types.Varchar)
	for g := range groups {
		var seen map[string]bool
		if o.call.Distinct {
			seen = map[string]bool{}
		}
		start := len(out.Bytes)
		for _, row := range s.group(g) {
			text := mem.String(texts.Text(int(row)))
			if texts.IsNull(int(row)) || seen[text] {
				continue
			}
			if seen != nil {
				seen[text] = true
			}
			if len(out.Bytes) > start {
				out.Bytes = append(out.Bytes, separator.Text...)
			}
			if out.Bytes = append(out.Bytes, text...); len(out.Bytes)-start > vector.MaxTextBytes {
				return nil, sqlerr.New(concatenationTooLong, "result of LISTAGG is longer than %d MB", (vector.MaxTextBytes+1)>>20)
			}
		}
		out.EndText(start)
	}
	return out, nil
}

// withoutNulls trims the NULLs from either end of a group's rows.
func withoutNulls(rows []uint32, values *vector.Vector) []uint32 {
	isNull := func(row uint32) bool { return values.IsNull(int(row)) }
	for len(rows) > 0 && isNull(rows[len(rows)-1]) {
		rows = rows[:len(rows)-1]
	}
	return rows[max(0, slices.IndexFunc(rows, func(row uint32) bool { return !isNull(row) })):]
}

// mode gives the least of the most frequent values.
func (o *Ordered) mode(s *sorted, groups int) *vector.Vector {
	values, out := s.keys[0].Values, vector.New(o.call.Column.Typ.Kind)
	for g := range groups {
		best, most := 0, 0
		for rows := withoutNulls(s.group(g), values); len(rows) > 0; {
			n := leadingTies(s.keys, rows)
			if n > most {
				best, most = int(rows[0]), n
			}
			rows = rows[n:]
		}
		if most == 0 {
			out.AppendNull()
		} else {
			out.AppendRow(values, best)
		}
	}
	return out
}

func (o *Ordered) fraction() (fraction types.Value, err error) {
	if o.call.Name == "MEDIAN" {
		return types.NewExact(types.Number, types.NewDecimal(5, 1)), nil
	}
	fraction, err = eval.Constant(o.call.Args[0])
	if f := fraction.Exact; err == nil && (f.Sign() < 0 || f.Cmp(types.NewDecimal(1, 0)) > 0) {
		const badPercentile sqlerr.Code = 30493
		err = sqlerr.New(badPercentile, "the percentile value should be a number between 0 and 1, not %s", f)
	}
	return fraction, err
}

func (o *Ordered) percentiles(s *sorted, groups int) (*vector.Vector, error) {
	fraction, err := o.fraction()
	if err != nil {
		return nil, err
	}
	kind := o.call.Column.Typ.Kind
	values, out := s.keys[0].Values, vector.New(kind)
	for g := range groups {
		rows := withoutNulls(s.group(g), values)
		switch {
		case len(rows) == 0 || fraction.IsNull():
			out.AppendNull()
		case o.call.Name == "PERCENTILE_DISC":
			place, beyond := split(fraction.Exact, len(rows))
			out.AppendRow(values, int(rows[max(0, place+beyond.Sign()-1)]))
		default:
			if place, beyond := split(fraction.Exact, len(rows)-1); beyond.Sign() == 0 {
				out.AppendRow(values, int(rows[place]))
			} else {
				interpolate(out, kind, values, int(rows[place]), int(rows[place+1]), beyond)
			}
		}
	}
	return out, nil
}

// split returns the whole part of fraction * n, and the rest.
func split(fraction types.Decimal, n int) (int, types.Decimal) {
	exact := fraction.Mul(types.NewDecimal(int64(n), 0))
	whole, _ := exact.Trunc(0).Int64(0)
	return int(whole), exact.Sub(exact.Trunc(0))
}

func interpolate(out *vector.Vector, kind types.Kind, values *vector.Vector, low, high int, weight types.Decimal) {
	if values.Form == vector.Floats {
		a, b, w := values.Floats[low], values.Floats[high], weight.Float64()
		if a != b {
			a = float64((1-w)*a) + float64(w*b)
		}
		out.AppendFloat(a)
		return
	}
	between := values.Decimal(low).Add(values.Decimal(high).Sub(values.Decimal(low)).Mul(weight))
	switch kind {
	case types.Date:
		between = between.Round(0)
	case types.Timestamp, types.IntervalDS:
		between = between.Round(9)
	}
	out.AppendDecimal(between)
}
