package function

import (
	"strings"

	"github.com/lakebook/lakebook/engine/internal/function/datefmt"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// IsCheap reports whether computing s on numbers is about as quick as looking up an earlier result.
func (s *Scalar) IsCheap() bool {
	switch s.Name {
	case "+", "-", "*", "ABS", "SIGN", "MOD", "GREATEST", "LEAST", "SYS_EXTRACT_UTC", "NUMTODSINTERVAL", "WIDTH_BUCKET":
		return true
	case "ROUND", "TRUNC", "FLOOR", "CEIL", "CAST", "ASSIGN", "TO_NUMBER", "TO_BINARY_DOUBLE", "TO_BINARY_FLOAT":
		return s.Result.Kind.IsNumeric() || s.Name == "CAST" && s.Result.Kind.IsDatetime() || s.Name == "ASSIGN"
	}
	return false
}

// Period is a day, an hour or a minute. The zero value is an instant.
type Period struct {
	Seconds int64
	Daily   bool // The same time on another day counts as the same period.
}

// Period returns the longest period throughout which a function of a datetime keeps its value.
// Setting is the call's unit, field or format, and empty if it has none.
func (s *Scalar) Period(setting string) Period {
	switch kind := s.Args[0].Kind; {
	case s.Name == "EXTRACT" && s.Args[1].Kind.IsDatetime():
		switch strings.ToUpper(setting) {
		case "YEAR", "QUARTER", "MONTH", "DAY":
			return Period{Seconds: daySeconds}
		case "HOUR":
			return Period{3600, true}
		case "MINUTE":
			return Period{60, true}
		}
	case kind != date && kind != timestamp:
	case s.Name == "TRUNC" || s.Name == "FLOOR":
		if unit, err := parseUnit([]string{setting}); err == nil {
			return Period{Seconds: min(unit.seconds, daySeconds)}
		}
	case s.Name == "TO_CHAR" && setting != "":
		if model, err := datefmt.Compile(setting, 0); err == nil {
			seconds, daily := model.Resolution()
			return Period{seconds, daily && seconds > 0}
		}
	}
	return Period{}
}

// Within returns the longest period that lies within both p and q.
func (p Period) Within(q Period) Period { return Period{min(p.Seconds, q.Seconds), p.Daily && q.Daily} }

// Number gives the number of each datetime's period.
func (p Period) Number(datetimes, out *vector.Vector) {
	seconds := datetimes
	if datetimes.Form != vector.Ints || datetimes.Scale > types.NanoScale {
		floorSeconds(datetimes, out)
		seconds = out
	} else {
		out.MakeInts(datetimes.Len(), 0)
		out.InheritNulls(datetimes)
	}
	floorDivide(out.Ints, seconds.Ints, p.Seconds*vector.Pow10(seconds.Scale))
	if p.Daily {
		perDay := newDivisor(uint64(daySeconds / p.Seconds))
		for i, n := range out.Ints {
			positive := uint64(n + longAgo)
			out.Ints[i] = int64(positive - perDay.divide(positive)*perDay.value)
		}
	}
}

// Start gives a datetime in each numbered period.
func (p Period) Start(numbers, out *vector.Vector) {
	scaleInts(out.MakeInts(numbers.Len(), 0), numbers.Ints, p.Seconds)
	out.InheritNulls(numbers)
}
