package trino

import (
	"math"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/types"
)

// call translates the functions and operators that are known to agree. It is the whole list.
func call(e *plan.Call, args []value) (value, error) {
	const exactInDouble = 15 // Digits. Trino then converts by one correctly rounded division.
	name, result := e.Fn.Name, e.Fn.Result.Kind
	isArithmetic := name == "+" || name == "-" || name == "*"
	switch {
	case len(args) == 0:
	case name == "ABS" || name == "-" && len(args) == 1:
		if v := args[0]; v.class == decimal || v.class == double || v.class == integer && v.whole <= integerDigits { // The least bigint has no opposite.
			return v.with("%s(%s)", strings.ToLower(name), v), nil
		}
	case isArithmetic && len(args) == 2 && args[0].isNumber() && args[1].isNumber():
		return arithmetic(args[0], name, args[1])
	case (isArithmetic || name == "/") && len(args) == 2 && result == types.BinaryDouble && args[0].class == double && args[1].class == double:
		return newValue(double, "(%s %s %s)", args[0], name, args[1]), nil
	case name == "MOD" && args[0].class == integer && args[1].class == integer:
		return args[0].with("IF(%[2]s = 0, %[1]s, mod(%[1]s, %[2]s))", args[0], args[1]), nil
	case name == "TO_BINARY_DOUBLE" && len(args) == 1:
		if v := args[0]; v.class == integer || v.class == decimal && v.whole+v.scale <= exactInDouble {
			return v.as(value{class: double}), nil
		}
	case name == "TO_BOOLEAN" && len(args) == 1 && args[0].class == integer:
		return newValue(boolean, "(%s <> 0)", args[0]), nil
	case name == "EXTRACT" && args[1].class == datetime:
		switch field := strings.ToUpper(constantOf(e.Args[0]).Text); field {
		case "YEAR", "QUARTER", "MONTH", "DAY", "HOUR", "MINUTE":
			return value{class: integer, whole: 6}.with("EXTRACT(%s FROM %s)", field, args[1]), nil
		}
	case name == "TRUNC" && args[0].class == datetime:
		if unit := unitOf(e.Args[1:]); unit != "" {
			return args[0].with("date_trunc('%s', %s)", unit, args[0]), nil
		}
	case name == "TO_DATE" && len(args) == 1 && args[0].class == datetime:
		return args[0].with("date_trunc('second', %s)", args[0]), nil
	case args[0].class == text:
		if v, ok := textCall(e, args); ok {
			return v, nil
		}
	}
	return value{}, source.Obstaclef("Trino's %s may give another answer", name)
}

func textCall(e *plan.Call, args []value) (v value, ok bool) {
	switch e.Fn.Name {
	case "LIKE": // With an escape, a pattern can be wrong, and must then fail as it does here.
		return newValue(boolean, "(%s LIKE %s)", args[0], args[1]), len(args) == 2 && !constantOf(e.Args[1]).IsNull()
	case "LENGTH":
		return value{class: integer, whole: 10}.with("length(%s)", args[0]), true
	case "||", "CONCAT":
		_, err := unify(args...)
		return newValue(text, "nullif(concat_ws('', %s), '')", join(args, ", ")), err == nil
	case "SUBSTR":
		for _, arg := range e.Args[1:] {
			if n, isWhole := constantOf(arg).Exact.Int64(0); !isWhole || n < 1 || n > math.MaxInt32/2 {
				return v, false
			}
		}
		return newValue(text, "nullif(substr(%s), '')", join(args, ", ")), true
	}
	return v, false
}

// arithmetic works in a type that is wide enough for any result, so it neither rounds nor overflows.
func arithmetic(a value, op string, b value) (value, error) {
	whole, scale := max(a.whole, b.whole)+1, max(a.scale, b.scale)
	if a.class == integer && b.class == integer {
		if op == "*" {
			whole = a.whole + b.whole
		}
		if whole <= integerDigits {
			return value{class: integer, whole: whole}.with("(%s %s %s)", a, op, b), nil
		}
	}
	a, b = asDecimal(a), asDecimal(b)
	if whole = max(a.whole, b.whole) + 1; op == "*" {
		whole, scale = a.whole+b.whole, a.scale+b.scale
	}
	result, err := decimalType(whole, scale)
	// Releases differ in the precision that they give the result.
	return result.with("CAST(%s %s %s AS %s)", a, op, b, result.typeName()), err
}

func asDecimal(v value) value {
	if v.class == decimal {
		return v
	}
	return v.as(value{class: decimal, whole: max(v.whole, 1)})
}

// constantOf returns NULL for what is not a constant.
func constantOf(e plan.Expr) types.Value {
	if constant, ok := e.(*plan.Const); ok {
		return constant.Value
	}
	return types.Value{}
}

// unitOf returns Trino's name for the unit of a TRUNC, or "".
func unitOf(format []plan.Expr) string {
	if len(format) == 0 {
		return "day"
	}
	return map[string]string{
		"YYYY": "year", "YEAR": "year", "Q": "quarter", "MM": "month", "MON": "month", "MONTH": "month",
		"IW": "week", "DD": "day", "HH": "hour", "HH24": "hour", "MI": "minute",
	}[strings.ToUpper(constantOf(format[0]).Text)]
}
