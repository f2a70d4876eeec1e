package trino

import (
	"fmt"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/source"
)

// scope gives the expression for each column on offer.
type scope map[*plan.Column]value

// expr translates an expression, if Trino gives the same value for every row and cannot fail.
func (s scope) expr(e plan.Expr) (value, error) {
	switch e := e.(type) {
	case *plan.Column:
		if s[e].class > datetime {
			return value{}, source.Obstacle("an average, or a sum of floats, is finished here before it is used")
		}
		return s[e], nil
	case *plan.Const:
		return literal(e.Value, e.Typ.Kind)
	}
	operands, err := s.exprs(plan.Operands(e))
	if err != nil {
		return value{}, err
	}
	v, err := combine(e, operands)
	if len(v.sql) > maxStatementBytes { // Operands that are written twice multiply as they nest.
		return v, errTooLong
	}
	return v, err
}

func (s scope) exprs(exprs []plan.Expr) (values []value, err error) {
	values = make([]value, len(exprs))
	for i, e := range exprs {
		if values[i], err = s.expr(e); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func combine(e plan.Expr, operands []value) (value, error) {
	switch e := e.(type) {
	case *plan.Call:
		return call(e, operands)
	case *plan.Compare:
		return compare(operands[0], e.Op, operands[1])
	case *plan.In:
		return in(e, operands[0])
	case *plan.IsNull:
		return newValue(boolean, "(%s IS NULL)", operands[0]), nil
	case *plan.Not:
		return newValue(boolean, "(NOT %s)", operands[0]), nil
	case *plan.And:
		return newValue(boolean, "(%s)", join(operands, " AND ")), nil
	case *plan.Or:
		return newValue(boolean, "(%s)", join(operands, " OR ")), nil
	case *plan.Case:
		return choose(operands)
	}
	return value{}, source.Obstaclef("%T is not sent", e)
}

func compare(a value, op plan.CompareOp, b value) (value, error) {
	both, err := unify(a, b)
	if err != nil {
		return value{}, err
	}
	if a.class == double { // In Oracle, NaN equals itself and is above all else, as true is above false.
		return newValue(boolean, "IF(is_nan(%[1]s) OR is_nan(%[3]s), is_nan(%[1]s) %[2]s is_nan(%[3]s), %[1]s %[2]s %[3]s)", a, op, b), nil
	}
	return newValue(boolean, "(%s %s %s)", both[0], op, both[1]), nil
}

func in(e *plan.In, arg value) (value, error) {
	values, hasNaN := []value{arg}, false
	for _, constant := range e.Values {
		v, err := literal(constant, e.Arg.Type().Kind)
		if err != nil {
			return v, err
		}
		values, hasNaN = append(values, v), hasNaN || v.sql == "DOUBLE 'NaN'"
	}
	values, err := unify(values...)
	switch {
	case err != nil:
		return value{}, err
	case arg.class == double:
		return newValue(boolean, "IF(is_nan(%[1]s), %[2]t, %[1]s IN (%[3]s))", arg, hasNaN, join(values[1:], ", ")), nil
	}
	return newValue(boolean, "(%s IN (%s))", values[0], join(values[1:], ", ")), nil
}

// choose takes a condition and a result for each branch of a CASE, and then its ELSE.
func choose(operands []value) (value, error) {
	var results []value
	for i := 1; i < len(operands); i += 2 {
		results = append(results, operands[i])
	}
	results, err := unify(append(results, operands[len(operands)-1])...)
	if err != nil {
		return value{}, err
	}
	var branches strings.Builder
	last := len(results) - 1
	for i, result := range results[:last] {
		fmt.Fprintf(&branches, "WHEN %s THEN %s ", operands[2*i], result)
	}
	return results[0].with("CASE %sELSE %s END", &branches, results[last]), nil
}
