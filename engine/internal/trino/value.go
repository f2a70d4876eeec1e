package trino

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/types"
)

const (
	maxDigits     = 38 // Of a decimal, in Trino as in Lakebook.
	integerDigits = 18 // That a bigint always holds.
)

// class is the type that Trino holds a value in.
type class uint8

const (
	unsupported class = iota
	boolean
	integer // bigint.
	decimal // decimal(whole + scale, scale), exactly.
	double
	text     // varchar, never empty.
	datetime // timestamp of any precision.

	// Aggregates that are finished as they arrive, so that nothing more can be done with them there.
	decimalMean
	doubleSum
	doubleMean
)

// value is a Trino expression. Its SQL needs no parentheses to be an operand.
type value struct {
	sql          string
	class        class
	whole, scale int // Of a number: the most digits before the point, and after it.
}

func newValue(c class, format string, args ...any) value {
	return value{sql: fmt.Sprintf(format, args...), class: c}
}

func (v value) String() string { return v.sql }

// with returns another expression of the same type.
func (v value) with(format string, args ...any) value {
	v.sql = fmt.Sprintf(format, args...)
	return v
}

func (v value) isNumber() bool { return v.class == integer || v.class == decimal }

func (v value) typeName() string {
	if v.class == decimal {
		return fmt.Sprintf("decimal(%d,%d)", v.whole+v.scale, v.scale)
	}
	return [...]string{boolean: "boolean", integer: "bigint", double: "double", text: "varchar", datetime: "timestamp(9)"}[v.class]
}

// as casts v to the type of another value.
func (v value) as(other value) value {
	if v.typeName() == other.typeName() {
		return other.with("%s", v)
	}
	return other.with("CAST(%s AS %s)", v, other.typeName())
}

func decimalType(whole, scale int) (value, error) {
	if scale == 0 {
		whole = max(whole, 1)
	}
	if whole+scale > maxDigits {
		return value{}, source.Obstacle("a number might need more than 38 digits")
	}
	return value{class: decimal, whole: whole, scale: scale}, nil
}

func classOf(kind types.Kind) class {
	switch {
	case kind == types.Boolean:
		return boolean
	case kind == types.Number:
		return integer
	case kind.IsFloat():
		return double
	case kind.IsText():
		return text
	case kind == types.Date || kind == types.Timestamp:
		return datetime
	}
	return unsupported
}

// unify gives values one type, so that none of Trino's own coercions, which may round, applies.
func unify(values ...value) (_ []value, err error) {
	common := values[0]
	for _, v := range values {
		if v.isNumber() && common.isNumber() {
			common = value{class: max(common.class, v.class), whole: max(common.whole, v.whole), scale: max(common.scale, v.scale)}
		} else if v.class != common.class {
			return nil, source.Obstacle("it mixes values of different types")
		}
	}
	if common.class == decimal {
		if common, err = decimalType(common.whole, common.scale); err != nil {
			return nil, err
		}
	}
	unified := make([]value, len(values))
	for i, v := range values {
		unified[i] = v.as(common)
	}
	return unified, nil
}

// spell returns a constant's type and, as its SQL, the unquoted text that casts to it.
func spell(constant types.Value, kind types.Kind) (v value, err error) {
	switch v.class = classOf(kind); {
	case v.class == unsupported:
		return v, source.Obstaclef("values of type %s are not sent", kind)
	case constant.IsNull():
	case v.class == boolean:
		v.sql = strconv.FormatBool(constant.Exact.Sign() != 0)
	case v.class == integer:
		number := constant.Exact.Normalize()
		if v.whole, v.scale = number.WholeDigits(), number.Scale(); v.scale > 0 || v.whole > integerDigits {
			v, err = decimalType(v.whole, v.scale)
		}
		v.sql = number.String()
	case v.class == double && math.IsInf(constant.Float, 0):
		v.sql = strconv.FormatFloat(constant.Float, 'E', -1, 64) + "inity"
	case v.class == double:
		v.sql = strconv.FormatFloat(constant.Float, 'E', -1, 64)
	case v.class == text:
		if v.sql = constant.Text; !utf8.ValidString(v.sql) {
			err = source.Obstacle("a constant is not valid UTF-8")
		}
	default:
		at := types.MomentOf(constant.Exact).Time()
		if v.sql = at.Format("2006-01-02 15:04:05.999999999"); at.Year() < 1 {
			err = source.Obstacle("a date is before the year 1")
		}
	}
	return v, err
}

func literal(constant types.Value, kind types.Kind) (value, error) {
	v, err := spell(constant, kind)
	switch {
	case err != nil:
		return v, err
	case constant.IsNull():
		return v.with("CAST(NULL AS %s)", v.typeName()), nil
	case v.class == boolean:
		return v, nil
	case v.class == text:
		return v.with("%s", quote(v.sql)), nil
	case v.class == decimal:
		return v.with("CAST('%s' AS %s)", v, v.typeName()), nil
	}
	keyword, _, _ := strings.Cut(v.typeName(), "(")
	return v.with("%s '%s'", strings.ToUpper(keyword), v), nil
}

func quote(s string) string     { return "'" + strings.ReplaceAll(s, "'", "''") + "'" }
func quoteName(s string) string { return `"` + strings.ReplaceAll(s, `"`, `""`) + `"` }

func join(values []value, separator string) string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = v.sql
	}
	return strings.Join(texts, separator)
}
