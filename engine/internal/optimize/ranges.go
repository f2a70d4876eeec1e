package optimize

import (
	"strings"
	"time"
	"unicode/utf8"

	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/types"
)

// deriveRanges restates a scan's predicates as ranges of bare columns, by which files, row
// groups and indexes can be searched: a LIKE with a fixed start, and a comparison of a function
// that only rounds a time down, as TRUNC, EXTRACT(YEAR ...) and a cast to DATE do.
func deriveRanges(o *optimizer) {
	for _, scan := range o.scans() {
		var filter []plan.Expr
		for _, conjunct := range scan.Filter {
			filter = conjoin(filter, asRange(conjunct))
		}
		scan.Filter = filter
	}
}

// asRange returns a predicate that is true for the same rows.
func asRange(predicate plan.Expr) plan.Expr {
	switch p := predicate.(type) {
	case *plan.Call:
		if p.Fn.Name == "LIKE" && len(p.Args) == 2 && is[*plan.Column](p.Args[0]) {
			return likeRange(p)
		}
	case *plan.Compare:
		call, isCall := p.Left.(*plan.Call)
		constant, isConstant := p.Right.(*plan.Const)
		if isCall && isConstant && !isNull(constant) && p.Op != plan.NotEqual && p.Op != plan.Same {
			if subject, from, to := preimage(call, constant.Value); subject != nil {
				return timeRange(subject, p.Op, from, to)
			}
		}
	}
	return predicate
}

func textOf(e plan.Expr) string {
	if constant, ok := e.(*plan.Const); ok {
		return constant.Value.Text
	}
	return ""
}

func likeRange(like *plan.Call) plan.Expr {
	column, pattern := like.Args[0], textOf(like.Args[1])
	bound := func(op plan.CompareOp, text string) plan.Expr {
		return compare(column, op, plan.NewConst(types.NewText(text)))
	}
	fixed := strings.IndexAny(pattern, "%_")
	switch {
	case pattern == "" || fixed == 0:
		return like
	case fixed < 0:
		return bound(plan.Equal, pattern)
	case pattern[fixed-1] >= utf8.RuneSelf-1: // Its successor would not be text.
		return allOf([]plan.Expr{bound(plan.GreaterOrEqual, pattern[:fixed]), like})
	}
	terms := []plan.Expr{bound(plan.GreaterOrEqual, pattern[:fixed]), bound(plan.Less, pattern[:fixed-1]+string(pattern[fixed-1]+1))}
	if strings.Trim(pattern[fixed:], "%") != "" {
		terms = append(terms, like)
	}
	return allOf(terms)
}

// timeRange compares a function of subject with a value, given the first time at which the
// function reaches the value and the first at which it exceeds it.
func timeRange(subject plan.Expr, op plan.CompareOp, from, to time.Time) plan.Expr {
	bound := func(op plan.CompareOp, t time.Time) plan.Expr {
		return asRange(compare(subject, op, plan.NewConst(types.NewExact(subject.Type().Kind, types.NewDecimal(t.Unix(), 0)))))
	}
	switch op {
	case plan.Less:
		return bound(plan.Less, from)
	case plan.LessOrEqual:
		return bound(plan.Less, to)
	case plan.Greater:
		return bound(plan.GreaterOrEqual, to)
	case plan.GreaterOrEqual:
		return bound(plan.GreaterOrEqual, from)
	}
	return allOf([]plan.Expr{bound(plan.GreaterOrEqual, from), bound(plan.Less, to)})
}

// period is a unit of the calendar.
type period uint8

const (
	unknownPeriod period = iota
	second
	day
	month
	year
)

// around returns the first start of a period at or after t, and the first after t.
func (p period) around(t time.Time) (from, to time.Time) {
	y, m, d := t.Date()
	switch p {
	case day:
		from = time.Date(y, m, d, 0, 0, 0, 0, time.UTC)
		to = from.AddDate(0, 0, 1)
	case month:
		from = time.Date(y, m, 1, 0, 0, 0, 0, time.UTC)
		to = from.AddDate(0, 1, 0)
	case year:
		from = time.Date(y, 1, 1, 0, 0, 0, 0, time.UTC)
		to = from.AddDate(1, 0, 0)
	default:
		from, to = t, t.Add(time.Second)
	}
	if from.Before(t) {
		from = to
	}
	return from, to
}

// preimage recognises a function that never decreases as a time does, and returns that time
// with the bounds that timeRange needs; or nil.
func preimage(call *plan.Call, value types.Value) (subject plan.Expr, from, to time.Time) {
	if len(call.Args) == 0 {
		return nil, from, to
	}
	subject, unit := call.Args[0], unknownPeriod
	whole, isWhole := value.Exact.Int64(0)
	at := time.Unix(whole, 0).UTC()
	switch name := call.Fn.Name; {
	case (name == "CAST" || name == "TO_DATE") && len(call.Args) == 1 && call.Type().Kind == types.Date:
		unit = second
	case name == "TRUNC" && len(call.Args) == 1:
		unit = day
	case name == "TRUNC":
		unit = truncatedPeriod(textOf(call.Args[1]))
	case name == "EXTRACT" && strings.EqualFold(textOf(subject), "YEAR") && isWhole && whole > 0 && whole < 9999:
		subject, unit, at = call.Args[1], year, time.Date(int(whole), 1, 1, 0, 0, 0, 0, time.UTC)
	case name == "TO_CHAR" && len(call.Args) == 2:
		unit, at = printedPeriod(textOf(call.Args[1]), value.Text)
	}
	kind := subject.Type().Kind
	if unit == unknownPeriod || !isWhole || kind != types.Date && kind != types.Timestamp {
		return nil, from, to
	}
	from, to = unit.around(at)
	return subject, from, to
}

func truncatedPeriod(format string) period {
	switch strings.ToUpper(format) {
	case "DD", "DDD", "J":
		return day
	case "MM", "MON", "MONTH":
		return month
	case "YYYY", "YEAR", "YY", "Y":
		return year
	}
	return unknownPeriod
}

// printedPeriod reads text by a format model that sorts as time does, in the years of our era.
func printedPeriod(format, text string) (period, time.Time) {
	unit, layout := unknownPeriod, ""
	switch strings.ToUpper(format) {
	case "YYYY":
		unit, layout = year, "2006"
	case "YYYY-MM":
		unit, layout = month, "2006-01"
	case "YYYY-MM-DD":
		unit, layout = day, time.DateOnly
	}
	at, err := time.Parse(layout, text)
	if err != nil || at.Year() == 0 {
		return unknownPeriod, at
	}
	return unit, at
}
