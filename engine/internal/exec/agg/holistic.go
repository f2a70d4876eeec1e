package agg

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/eval"
	"github.com/lakebook/lakebook/engine/internal/exec/pile"
	"github.com/lakebook/lakebook/engine/internal/exec/sort"
	"github.com/lakebook/lakebook/engine/internal/parallel"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

const concatenationTooLong sqlerr.Code = 1489

func (o *Ordered) list(g *Groups) (_ *vector.Vector, err error) {
	var separator types.Value
	if len(o.call.Args) > 1 {
		if separator, err = eval.Constant(o.call.Args[1]); err != nil {
			return nil, err
		}
	}
	s, err := g.sort(o.keys)
	if err != nil {
		return nil, err
	}
	var texts vector.Vector
	var seen map[string]bool
	out, start := vector.New(types.Varchar), 0
	endGroups := func(position int) {
		for out.Len() < g.count && s.starts[out.Len()+1] == position {
			out.EndText(start)
			start, seen = len(out.Bytes), nil
		}
	}
	for from, to := range parallel.Steps(g.ctx, 0, len(s.Places)) {
		g.rows.Columns[o.arg].Gather(&texts, s.Places[from:to])
		for i := range to - from {
			endGroups(from + i)
			text := texts.Text(i)
			if len(text) == 0 || seen[string(text)] {
				continue
			}
			if o.call.Distinct {
				if seen == nil {
					seen = map[string]bool{}
				}
				seen[string(text)] = true
			}
			if len(out.Bytes) > start {
				out.Bytes = append(out.Bytes, separator.Text...)
			}
			if out.Bytes = append(out.Bytes, text...); len(out.Bytes)-start > vector.MaxTextBytes {
				return nil, sqlerr.New(concatenationTooLong, "result of LISTAGG is longer than %d MB", (vector.MaxTextBytes+1)>>20)
			}
		}
	}
	endGroups(len(s.Places))
	return out, g.ctx.Err()
}

// sortValues returns a way to get the rows of each group that have a value, in its ascending order.
func (g *Groups) sortValues(column int, valueStarts []int) (func(number int) sort.Order, error) {
	s, err := g.sort([]sort.Key{{Column: column}})
	return func(number int) sort.Order { return s.group(number).Part(0, valueStarts[number+1]-valueStarts[number]) }, err
}

// mode gives the least of the most frequent values.
func (o *Ordered) mode(g *Groups) (*vector.Vector, error) {
	starts, err := g.starts(o.arg)
	if err != nil {
		return nil, err
	}
	valuesOf, err := g.sortValues(o.arg, starts)
	if err != nil {
		return nil, err
	}
	modes := slices.Repeat([]pile.Place{noPlace}, g.count)
	for number := range modes {
		rows, first, most := valuesOf(number), 0, 0
		for i, shared := range rows.Shared {
			if shared < 2 {
				first = i
			}
			if i-first >= most {
				modes[number], most = g.rows.Bare(rows.Places[first]), i-first+1
			}
		}
	}
	return g.gather(o.arg, modes)
}
