package window

import (
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// candidates is the rows that a function may take its value from: all, or those not NULL.
type candidates struct {
	before, positions []uint32 // How many lie before each position, and where each is; nil for all.
}

func newCandidates(values *vector.Vector, ignoreNulls bool) (c candidates) {
	if !ignoreNulls || !values.HasNulls() {
		return c
	}
	c.before = make([]uint32, 1, len(values.Nulls)+1)
	for i, null := range values.Nulls {
		if !null {
			c.positions = append(c.positions, uint32(i))
		}
		c.before = append(c.before, uint32(len(c.positions)))
	}
	return c
}

// nth returns the position of the nth candidate in a range, counting from 1 at either end,
// or otherwise if there are too few.
func (c candidates) nth(from, to, n int, fromLast bool, otherwise int) uint32 {
	if c.before != nil {
		from, to = int(c.before[from]), int(c.before[to])
	}
	at := from + n - 1
	if fromLast {
		at = to - n
	}
	switch {
	case n > to-from:
		return uint32(otherwise)
	case c.before != nil:
		return c.positions[at]
	}
	return uint32(at)
}

// pool returns the values followed by those to fall back on, so that one gather makes a result.
func pool(values, fallbacks *vector.Vector) *vector.Vector {
	pooled := new(vector.Vector)
	pooled.Append(values)
	pooled.Append(fallbacks)
	return pooled
}

func argumentOr(call plan.WindowCall, place int, otherwise *plan.Const) plan.Expr {
	if place < len(call.Args) {
		return call.Args[place]
	}
	return otherwise
}

// neighbour prepares LAG or LEAD.
func (w *Window) neighbour(call plan.WindowCall) function {
	input, back := w.Inputs.Place(call.Args[0]), call.Name == "LAG"
	offset := w.argument(argumentOr(call, 1, plan.NewConst(types.NewInt(1))))
	fallback := w.argument(argumentOr(call, 2, &plan.Const{Typ: call.Column.Typ}))
	return func(s *slice, out *vector.Vector) (*vector.Vector, error) {
		values, picks := s.column(input), make([]uint32, len(s.rows))
		c, perRow := newCandidates(values, call.IgnoreNulls), mem.Bit(fallback.constant == nil)
		n, err := offset.count(s, 0, 0)
		for from, to := range s.eachPartition {
			for i := from; i < to && err == nil; i++ {
				if offset.constant == nil {
					n, err = offset.count(s, i, 0)
				}
				switch otherwise := len(picks) + perRow*i; {
				case n == 0:
					picks[i] = uint32(i)
				case back:
					picks[i] = c.nth(from, i, n, true, otherwise)
				default:
					picks[i] = c.nth(i+1, to, n, false, otherwise)
				}
			}
		}
		fallbacks, _ := fallback.at(s, 0)
		vector.Gather(out, pool(values, fallbacks), picks)
		return out, err
	}
}

// nthValue prepares FIRST_VALUE, LAST_VALUE or NTH_VALUE.
func (w *Window) nthValue(call plan.WindowCall) function {
	input, framer := w.Inputs.Place(call.Args[0]), w.framer(call.Frame)
	nth, fromLast := w.argument(argumentOr(call, 1, plan.NewConst(types.NewInt(1)))), call.FromLast || call.Name == "LAST_VALUE"
	return func(s *slice, out *vector.Vector) (*vector.Vector, error) {
		f, err := framer(s)
		if err != nil {
			return nil, err
		}
		values, picks := s.column(input), make([]uint32, len(s.rows))
		c := newCandidates(values, call.IgnoreNulls)
		for i := range picks {
			n, err := nth.count(s, i, 1)
			if err != nil {
				return nil, err
			}
			picks[i] = c.nth(int(f.starts[i]), int(f.ends[i]), n, fromLast, len(picks))
		}
		vector.Gather(out, pool(values, vector.FromValues(call.Column.Typ.Kind, types.Value{})), picks)
		return out, nil
	}
}
