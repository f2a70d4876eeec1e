package eval

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/function"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// determinant is some parts of an expression that decide its value, and may well repeat: the
// operand of a costly call, the day or hour of a datetime, or a few coded columns.
type determinant struct {
	parts   []plan.Expr
	period  function.Period // If not zero, only this much of the one part matters.
	columns []*plan.Column  // These stand for the parts ...
	rest    plan.Expr       // ... in what is left of the expression.
}

// determinantOf returns the innermost determinant that has not proved futile, if there is one.
func (s *scope) determinantOf(e plan.Expr) (d determinant, ok bool) {
	if s.settings.NoFastPaths || plan.IsVolatile(e) {
		return d, false
	}
	const mostColumns, mostOperands = 6, 4
	d = determinant{columns: plan.AddColumns(nil, e), rest: e}
	if d.parts = plan.AsExprs(d.columns); !s.settings.NoDictionaries && len(d.parts) <= mostColumns && areLabels(d.columns) && !s.isFutile(d) {
		return d, true
	}
	operands := costlyOperands(nil, e)
	for _, operand := range operands[:min(len(operands), mostOperands)] {
		if d, ok = factorOut(e, operand); ok && !s.isFutile(d) {
			return d, true
		}
	}
	return d, false
}

func (s *scope) isFutile(d determinant) bool {
	return slices.ContainsFunc(s.futile, func(tried determinant) bool {
		return tried.period == d.period && slices.EqualFunc(tried.parts, d.parts, plan.Identical)
	})
}

// areLabels reports whether there are several columns, and text among them. Floats will not do,
// since as keys 0 and -0 are the same.
func areLabels(columns []*plan.Column) bool {
	has := func(form vector.Form) bool {
		return slices.ContainsFunc(columns, func(c *plan.Column) bool { return vector.FormOf(c.Typ.Kind) == form })
	}
	return len(columns) > 1 && has(vector.Texts) && !has(vector.Floats)
}

// costlyOperands appends the exact values that costly calls depend on alone, innermost first.
func costlyOperands(found []plan.Expr, e plan.Expr) []plan.Expr {
	for _, operand := range plan.Operands(e) {
		found = costlyOperands(found, operand)
	}
	if call, ok := e.(*plan.Call); ok && !call.Fn.IsCheap() {
		operand, _ := soleOperand(call)
		if operand != nil && vector.FormOf(operand.Type().Kind) == vector.Ints && !slices.Contains(found, operand) {
			return append(found, operand)
		}
	}
	return found
}

// soleOperand returns the one argument of a call that is not a constant, or nil; and the first that is.
func soleOperand(call *plan.Call) (operand plan.Expr, setting *plan.Const) {
	for _, arg := range slices.Backward(call.Args) {
		if constant, ok := arg.(*plan.Const); ok {
			setting = constant
		} else if operand != nil {
			return nil, nil
		} else {
			operand = arg
		}
	}
	return operand, setting
}

// factorOut returns a part as the determinant of e, if nothing else in e varies.
func factorOut(e, part plan.Expr) (d determinant, ok bool) {
	if _, isColumn := part.(*plan.Column); !isColumn && !alwaysComputes(e, part) {
		return d, false
	}
	column := &plan.Column{Typ: part.Type()}
	d = determinant{parts: []plan.Expr{part}, columns: []*plan.Column{column}}
	d.rest = plan.Rewrite(e, func(other plan.Expr) plan.Expr {
		if plan.Identical(other, part) {
			return column
		}
		return other
	})
	if part.Type().Kind.IsDatetime() {
		d.period, _ = periodOf(d.rest)
	}
	return d, plan.UsesOnly(d.rest, d.columns)
}

// alwaysComputes reports whether e evaluates a part for every row, so that doing so first raises no new error.
func alwaysComputes(e, part plan.Expr) bool {
	operands := plan.Operands(e)
	switch e.(type) {
	case *plan.Case, *plan.And, *plan.Or:
		operands = operands[:min(1, len(operands))]
	}
	return plan.Identical(e, part) || slices.ContainsFunc(operands, func(operand plan.Expr) bool { return alwaysComputes(operand, part) })
}

// periodOf returns the period throughout which an expression of one datetime column keeps its value.
func periodOf(e plan.Expr) (period function.Period, varies bool) {
	switch e := e.(type) {
	case *plan.Column:
		return period, true
	case *plan.Call:
		operand, setting := soleOperand(e)
		if _, isColumn := operand.(*plan.Column); isColumn && setting != nil {
			return e.Fn.Period(setting.Value.Text), true
		} else if isColumn {
			return e.Fn.Period(""), true
		}
	}
	for _, operand := range plan.Operands(e) {
		if p, ok := periodOf(operand); ok && varies {
			period = period.Within(p)
		} else if ok {
			period, varies = p, true
		}
	}
	return period, varies
}
