package eval

import (
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// pool collects the results of a CASE, which brings them to one scale, and each row notes its
// place there. When every result is a constant the pool is a dictionary, and the places are its codes.
type pool struct {
	constants   *vector.Vector
	computes    bool // Some result is not a constant.
	values, out vector.Vector
	places      []uint32
}

// addConstant returns the place of a result, if it is a constant.
func (p *pool) addConstant(result plan.Expr) (place uint32, fixed bool) {
	constant, fixed := result.(*plan.Const)
	if p.computes = p.computes || !fixed; fixed {
		p.constants.AppendValue(constant.Value)
	}
	return uint32(p.constants.Len() - 1), fixed
}

// begin gives every row the first place.
func (p *pool) begin(rows int) {
	if p.places = mem.ZeroExtend(p.places[:0], rows); p.computes {
		p.values.Reset(p.constants.Form)
		p.values.Append(p.constants)
	}
}

// add returns the place of the first of some results.
func (p *pool) add(results *vector.Vector) uint32 {
	first := p.values.Len()
	p.values.Append(results)
	return uint32(first)
}

func (p *pool) point(rows vector.Selection, place uint32) {
	places := p.places
	for _, row := range rows {
		places[row] = place
	}
}

func (p *pool) end() *vector.Vector {
	if p.computes {
		vector.Gather(&p.out, &p.values, p.places)
	} else {
		p.out.ViewCodes(p.places, p.constants)
	}
	return &p.out
}

// choice evaluates each part of a CASE for just the rows that reach it.
type choice struct {
	pool
	branches []branch // ELSE is last.
}

type branch struct {
	condition *condition // Nil for ELSE.
	result    *Program   // Nil for a constant.
	input     subset
	place     uint32 // Of the constant.
}

func (s *scope) compileCase(e *plan.Case) node {
	if !s.settings.NoFastPaths && needsNoGuards(e) {
		return s.compileOverlay(e)
	}
	c := &choice{pool: pool{constants: vector.New(e.Typ.Kind)}}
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
	if place, fixed := c.addConstant(result); fixed {
		return branch{place: place}
	}
	columns := plan.AddColumns(nil, result)
	return branch{result: Compile([]plan.Expr{result}, columns, s.settings), input: s.subset(columns)}
}

func (c *choice) value(in *vector.Batch) (*vector.Vector, error) {
	c.begin(in.Rows)
	if err := c.assign(in); err != nil {
		return nil, err
	}
	return c.end(), nil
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
	if b.result == nil {
		c.point(rows, b.place)
		return nil
	}
	out, err := b.result.Run(b.input.of(in, rows))
	if err != nil {
		return err
	}
	first, places := c.add(out.Columns[0]), c.places
	for i, row := range rows {
		places[row] = first + uint32(i)
	}
	return nil
}
