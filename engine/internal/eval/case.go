package eval

import (
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// choice evaluates CASE. Each branch adds the results for its rows to a pool, which brings
// them to one scale, and each row notes its place there. When every result is a constant
// the pool is a dictionary, and the places are its codes.
type choice struct {
	branches  []branch // ELSE is last.
	constants *vector.Vector
	computes  bool // Some result is not a constant.
	pool, out vector.Vector
	places    []uint32
}

type branch struct {
	condition *condition // Nil for ELSE.
	result    *Program   // Nil for a constant.
	input     subset
	place     uint32 // Of the constant.
}

func (s *scope) compileCase(e *plan.Case) node {
	c := &choice{constants: vector.New(e.Typ.Kind)}
	otherwise := c.newBranch(s, e.Else) // First, so that a constant's place is 0, and quick to fill in.
	for _, when := range e.Whens {
		b := c.newBranch(s, when.Result)
		b.condition = s.condition(when.Condition, true)
		c.branches = append(c.branches, b)
	}
	c.branches = append(c.branches, otherwise)
	return c
}

func (c *choice) newBranch(s *scope, result plan.Expr) branch {
	if constant, ok := result.(*plan.Const); ok {
		c.constants.AppendValue(constant.Value)
		return branch{place: uint32(c.constants.Len() - 1)}
	}
	c.computes = true
	columns := plan.AddColumns(nil, result)
	return branch{result: Compile([]plan.Expr{result}, columns, s.settings), input: s.subset(columns)}
}

func (c *choice) value(in *vector.Batch) (*vector.Vector, error) {
	c.places = mem.ZeroExtend(c.places[:0], in.Rows)
	if c.computes {
		c.pool.Reset(c.constants.Form)
		c.pool.Append(c.constants)
	}
	if err := c.assign(in); err != nil {
		return nil, err
	}
	if c.computes {
		vector.Gather(&c.out, &c.pool, c.places)
	} else {
		c.out.ViewCodes(c.places, c.constants)
	}
	return &c.out, nil
}

func (c *choice) assign(in *vector.Batch) error {
	whens, otherwise := c.branches[:len(c.branches)-1], &c.branches[len(c.branches)-1]
	undecided := vector.All(in.Rows)
	for i := range whens {
		b := &whens[i]
		rows, err := b.condition.pass(in, undecided)
		if err == nil && len(rows) > 0 {
			err = c.take(b, in, rows)
		}
		if err != nil || len(rows) == len(undecided) || i == len(whens)-1 && otherwise.result == nil {
			return err
		}
		if len(rows) > 0 {
			undecided = b.condition.remainder(undecided)
		}
	}
	return c.take(otherwise, in, undecided)
}

func (c *choice) take(b *branch, in *vector.Batch, rows vector.Selection) error {
	places := c.places
	if b.result == nil {
		for _, row := range rows {
			places[row] = b.place
		}
		return nil
	}
	out, err := b.result.Run(b.input.of(in, rows))
	if err != nil {
		return err
	}
	first := uint32(c.pool.Len())
	c.pool.Append(out.Columns[0])
	for i, row := range rows {
		places[row] = first + uint32(i)
	}
	return nil
}
