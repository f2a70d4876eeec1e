package window

import (
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// argument is an input of a function. A constant is not stored with every row.
type argument struct {
	input    int
	constant *vector.Vector
}

func (w *Window) argument(e plan.Expr) argument {
	if c, ok := e.(*plan.Const); ok {
		return argument{constant: vector.FromValues(c.Typ.Kind, c.Value)}
	}
	return argument{input: w.Inputs.Place(e)}
}

// operand is an argument's values in a slice.
type operand struct {
	*vector.Vector
	stride int // 0 for a constant.
}

func (a argument) in(s *slice) operand {
	if a.constant != nil {
		return operand{a.constant, 0}
	}
	return operand{s.column(a.input), 1}
}

// count reads the value at a position as a whole number, which must be at least least.
func (o operand) count(position, least int) (int, error) {
	const huge = 1 << 40 // Beyond any partition, and safe to add to a position.
	row := position * o.stride
	if o.IsNull(row) {
		return 0, sqlerr.New(sqlerr.ArgumentOutOfRange, "an analytic function's count or offset is NULL")
	}
	n, fits := int64(0), o.Form == vector.Ints && o.Scale == 0
	if fits {
		n = o.Ints[row]
	} else if n, fits = o.Decimal(row).Trunc(0).Int64(0); !fits {
		n = huge * int64(o.Decimal(row).Sign())
	}
	if n < int64(least) {
		return 0, sqlerr.New(sqlerr.ArgumentOutOfRange, "argument '%s' is out of range", o.Decimal(row))
	}
	return int(min(n, huge)), nil
}

// counts returns the count for each row of a piece.
func (o operand) counts(p *piece, least int) (_ []int, err error) {
	counts := p.counts[:0]
	for position, n := p.from, 0; position < p.to && err == nil; position++ {
		if o.stride > 0 || position == p.from {
			n, err = o.count(position, least)
		}
		counts = append(counts, n)
	}
	p.counts = counts
	return counts, err
}
