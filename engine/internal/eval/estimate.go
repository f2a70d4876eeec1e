package eval

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/compute"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// estimated rounds or compares a quotient, a root or a logarithm without finding its 38 digits. It
// works in floats, and computes exactly just the rows at which their error could change the result.
type estimated struct {
	twins     []*flat
	estimates []*vector.Vector
	judge     judge
	exact     *Program
	input     subset
	doubtful  vector.Selection

	out, scratch, aligned vector.Vector
}

// estimation returns how to settle an expression from estimates of its operands, if that pays.
func (s *scope) estimation(e plan.Expr) (operands []plan.Expr, by judge) {
	if s.settings.NoFastPaths || !slices.ContainsFunc(plan.Operands(e), isEstimable) || plan.IsVolatile(e) {
		return nil, nil
	}
	switch e := e.(type) {
	case *plan.Compare:
		if e.Op != plan.Same {
			return plan.Operands(e), comparing(e.Op)
		}
	case *plan.Call:
		operand, decimals := soleOperand(e)
		scale, whole := int64(0), true
		if decimals != nil {
			scale, whole = decimals.Value.Exact.Int64(0)
			whole = whole && !decimals.Value.IsNull()
		}
		if operand == e.Args[0] && whole && 0 <= scale && scale <= vector.MaxScale {
			return e.Args[:1], rounding(e.Fn.Name, int(scale))
		}
	}
	return nil, nil
}

func (s *scope) compileEstimated(e plan.Expr, operands []plan.Expr, by judge) node {
	columns := plan.AddColumns(nil, e)
	n := &estimated{judge: by, exact: compilePlain(e, columns), input: s.subset(columns), estimates: make([]*vector.Vector, len(operands))}
	for _, operand := range operands {
		n.twins = append(n.twins, s.flat(inFloats(operand, true)))
	}
	return n
}

func (e *estimated) value(in *vector.Batch) (_ *vector.Vector, err error) {
	for i, twin := range e.twins {
		if e.estimates[i], err = twin.value(in); err != nil {
			return nil, err
		}
	}
	e.doubtful = mem.Resize(e.doubtful, in.Rows)
	e.doubtful = e.doubtful[:e.judge(e.estimates, &e.out, e.doubtful)]
	e.out.InheritNulls(e.estimates...)
	if e.doubtful = compute.DropNulls(e.doubtful, &e.out); len(e.doubtful) == 0 {
		return &e.out, nil
	}
	out, err := e.exact.Run(e.input.of(in, e.doubtful))
	if err != nil {
		return nil, err
	}
	exact := out.Columns[0].Flat(&e.scratch)
	e.out.RaiseScale(exact.Scale)
	if aligned := exact.AtScale(e.out.Scale, &e.aligned); aligned != nil && e.out.Form == vector.Ints {
		for i, row := range e.doubtful {
			e.out.Ints[row] = aligned.Ints[i]
		}
		return &e.out, nil
	}
	e.out.Widen()
	for i, row := range e.doubtful {
		e.out.Decimals[row] = exact.Decimal(i)
	}
	return &e.out, nil
}

// isEstimable reports whether an exact expression has a long result that floats would spare.
func isEstimable(e plan.Expr) bool {
	call, ok := e.(*plan.Call)
	switch {
	case !ok || call.Type().Kind != types.Number:
		return false
	case call.Fn.Name == "*" || call.Fn.Name == "ABS":
		return slices.ContainsFunc(call.Args, func(factor plan.Expr) bool { return isEstimable(factor) && !isLogarithm(factor) })
	}
	return call.Fn.Name == "/" || call.Fn.Name == "SQRT" || isLogarithm(e) || call.IsDateDifference()
}

// isLogarithm leaves out bases near 1, by whose logarithms floats cannot divide.
func isLogarithm(e plan.Expr) bool {
	call, ok := e.(*plan.Call)
	if ok && call.Fn.Name == "LOG" {
		base, ok := call.Args[0].(*plan.Const)
		return ok && base.Value.Exact.Cmp(types.NewDecimal(2, 0)) >= 0
	}
	return ok && call.Fn.Name == "LN"
}

// inFloats returns the twin of an exact expression. Nothing in it cancels digits, so its error is
// a few units in the last place; but that of a logarithm is not relative, so one can only be
// outermost. Divisors stay exact, so that whatever would fail gives an infinity or NaN.
func inFloats(e plan.Expr, outermost bool) plan.Expr {
	asFloat := func(e plan.Expr) plan.Expr {
		converted := plan.Apply("TO_BINARY_DOUBLE", e)
		if _, fixed := e.(*plan.Const); fixed {
			value, _ := Constant(converted) // Every NUMBER converts.
			return &plan.Const{Value: value, Typ: converted.Type()}
		}
		return converted
	}
	if !isEstimable(e) || isLogarithm(e) && !outermost {
		return asFloat(e)
	}
	call := e.(*plan.Call)
	if call.IsDateDifference() {
		// Dates are held as timestamps are, and the interval between those as a number of seconds.
		instant := &plan.Column{Typ: types.Of(types.Timestamp)}
		interval := &plan.Call{Fn: plan.Apply("-", instant, instant).Fn, Args: call.Args}
		seconds := &plan.Call{Fn: plan.Apply("TO_BINARY_DOUBLE", e).Fn, Args: []plan.Expr{interval}}
		return plan.Apply("/", seconds, asFloat(plan.NewConst(types.NewInt(types.SecondsPerDay))))
	}
	args := []plan.Expr{inFloats(call.Args[0], false)}
	if len(call.Args) > 1 && call.Fn.Name == "/" {
		args = append(args, asFloat(call.Args[1]))
	} else if len(call.Args) > 1 {
		args = append(args, inFloats(call.Args[1], false))
	}
	return plan.Apply(call.Fn.Name, args...)
}
