package eval

import (
	"github.com/lakebook/lakebook/engine/internal/function"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

type call struct {
	kernel function.Kernel
	span   sqlerr.Span
	args   []*flat
	values []*vector.Vector
	out    vector.Vector
}

func (s *scope) compileCall(e *plan.Call) node {
	c := &call{kernel: e.Fn.NewKernel(), span: e.Span, values: make([]*vector.Vector, len(e.Args))}
	for _, arg := range e.Args {
		c.args = append(c.args, s.flat(arg))
	}
	return c
}

func (c *call) value(in *vector.Batch) (_ *vector.Vector, err error) {
	for i, arg := range c.args {
		if c.values[i], err = arg.value(in); err != nil {
			return nil, err
		}
	}
	if err := c.kernel(c.values, in.Rows, &c.out); err != nil {
		return nil, sqlerr.Place(err, c.span)
	}
	return &c.out, nil
}

// flat looks up the values of a node that may be coded. A constant is expanded only once.
type flat struct {
	node
	scratch, view vector.Vector
}

func (s *scope) flat(e plan.Expr) *flat { return &flat{node: s.compile(e)} }

func (f *flat) value(in *vector.Batch) (*vector.Vector, error) {
	if _, fixed := f.node.(*constant); fixed && 0 < in.Rows && in.Rows <= f.scratch.Len() {
		f.view.View(&f.scratch, 0, in.Rows)
		return &f.view, nil
	}
	v, err := f.node.value(in)
	if err != nil {
		return nil, err
	}
	return v.Flat(&f.scratch), nil
}
