package bind

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

func (b *binder) literal(e *syntax.Literal) (plan.Expr, error) {
	var kind types.Kind
	switch e.Kind {
	case syntax.NullLiteral:
		return null(types.Type{}), nil
	case syntax.BooleanLiteral:
		return boolean(e.Text == "TRUE"), nil
	case syntax.TextLiteral:
		literal := text(e.Text)
		if e.Text != "" { // As in Oracle it is a CHAR, so that 'a ' = 'a'.
			literal.Typ = types.Type{Kind: types.Char, Length: utf8.RuneCountInString(e.Text)}
		}
		return literal, nil
	case syntax.NumberLiteral:
		d, err := types.ParseDecimal(e.Text)
		return plan.NewConst(types.NewExact(types.Number, d)), sqlerr.Place(err, e.At)
	case syntax.FloatLiteral:
		kind = types.BinaryFloat
	case syntax.DoubleLiteral:
		kind = types.BinaryDouble
	case syntax.DateLiteral:
		kind = types.Date
	case syntax.TimestampLiteral:
		if kind = types.Timestamp; hasZone(e.Text) {
			kind = types.TimestampTZ
		}
	}
	value, err := b.env.Functions.ParseValue(kind, e.Text)
	return constant(value), sqlerr.Place(err, e.At)
}

// hasZone reports whether an offset or a region follows a timestamp's time of day.
func hasZone(timestamp string) bool {
	_, clock, _ := strings.Cut(timestamp, ":")
	return strings.ContainsFunc(clock, func(r rune) bool { return r == '+' || r == '-' || unicode.IsLetter(r) })
}

// constant gives a value the type that loses nothing of it.
func constant(value types.Value) *plan.Const {
	c := plan.NewConst(value)
	if value.Kind == types.Timestamp || value.Kind == types.TimestampTZ {
		c.Typ.Scale = types.NanoScale
	}
	return c
}

// intervalField is one field of an interval literal.
type intervalField struct {
	unit      string
	kind      types.Kind
	size      int64  // In months or seconds.
	separator string // What comes before it, and
	limit     int64  // what it must be below, unless it leads.
}

var intervalFields = [...]intervalField{
	{"YEAR", types.IntervalYM, 12, "", 0},
	{"MONTH", types.IntervalYM, 1, "-", 12},
	{"DAY", types.IntervalDS, 24 * 60 * 60, "", 0},
	{"HOUR", types.IntervalDS, 60 * 60, " ", 24},
	{"MINUTE", types.IntervalDS, 60, ":", 60},
	{"SECOND", types.IntervalDS, 1, ":", 60},
}

func interval(e *syntax.Interval) (plan.Expr, error) {
	var first, last int
	for i, f := range intervalFields {
		if f.unit == e.From {
			first = i
		}
		if f.unit == e.To {
			last = i
		}
	}
	kind := intervalFields[first].kind
	if first <= last && kind == intervalFields[last].kind {
		digits, negative := strings.CutPrefix(strings.TrimPrefix(strings.TrimSpace(e.Text), "+"), "-")
		if total, ok := sumFields(digits, intervalFields[first:last+1]); ok {
			if negative {
				total = total.Neg()
			}
			return plan.NewConst(types.NewExact(kind, total)), nil
		}
	}
	return nil, sqlerr.At(e.At, invalidInterval, "the interval is invalid").
		WithHint("Write as in INTERVAL '3' DAY, INTERVAL '1-6' YEAR TO MONTH or INTERVAL '2 03:04:05.6' DAY TO SECOND.")
}

func sumFields(text string, fields []intervalField) (total types.Decimal, ok bool) {
	const leadingLimit = 1_000_000_000
	for i, f := range fields {
		digits, limit := text, f.limit
		if i == 0 {
			limit = leadingLimit
		}
		if i+1 < len(fields) {
			digits, text, _ = strings.Cut(text, fields[i+1].separator)
		}
		digits = strings.TrimSpace(digits)
		whole := digits
		if f.unit == "SECOND" {
			whole, _, _ = strings.Cut("0"+digits, ".")
		}
		value, valid := types.ScanDecimal(digits)
		if n, err := strconv.ParseUint(whole, 10, 32); err != nil || !valid || int64(n) >= limit || strings.ContainsAny(digits, "eE") {
			return total, false
		}
		total = total.Add(value.Round(types.NanoScale).Mul(types.NewDecimal(f.size, 0)))
	}
	return total, true
}
