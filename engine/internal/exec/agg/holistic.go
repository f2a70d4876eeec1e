package agg

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/eval"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

const concatenationTooLong sqlerr.Code = 1489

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
			if s.interrupted() {
				return nil, s.ctx.Err()
			}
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
		for rows := withoutNulls(s.group(g), values); len(rows) > 0 && !s.interrupted(); {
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
