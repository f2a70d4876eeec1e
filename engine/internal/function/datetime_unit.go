package function

import (
	"strings"

	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

const (
	badUnit sqlerr.Code = 1899

	daySeconds  = types.SecondsPerDay
	weekSeconds = 7 * daySeconds
	longAgo     = weekSeconds << 24 // Added to any datetime, it makes it positive.
)

// timeUnit is a way to cut time into periods, as TRUNC and ROUND of a date do.
type timeUnit struct {
	seconds int64 // The length of a period, or if that varies, a little more than the longest.
	origin  int64 // A start of a period, if they are all of one length.
	// If they are not, start gives the first day of a day's period, and middle the day from which
	// ROUND goes up.
	start, middle func(days int64) int64
}

func parseUnit(texts []string) (*timeUnit, error) {
	switch strings.ToUpper(strings.TrimSpace(texts[0])) {
	case "CC", "SCC":
		return &timeUnit{seconds: 36600 * daySeconds, start: startOfCentury, middle: monthsLater(600, 1)}, nil
	case "YYYY", "SYYYY", "YEAR", "SYEAR", "YYY", "YY", "Y", "RRRR", "RR":
		return &timeUnit{seconds: 366 * daySeconds, start: startOfYear, middle: monthsLater(6, 1)}, nil
	case "IYYY", "IYY", "IY", "I":
		return &timeUnit{seconds: 371 * daySeconds, start: startOfISOYear, middle: monthsLater(6, 1)}, nil
	case "Q", "QUARTER":
		return &timeUnit{seconds: 92 * daySeconds, start: startOfQuarter, middle: monthsLater(1, 16)}, nil
	case "MM", "MON", "MONTH", "RM":
		return &timeUnit{seconds: 31 * daySeconds, start: startOfMonth, middle: monthsLater(0, 16)}, nil
	case "WW":
		return &timeUnit{seconds: weekSeconds, start: weeksFrom(startOfYear)}, nil
	case "W":
		return &timeUnit{seconds: weekSeconds, start: weeksFrom(startOfMonth)}, nil
	case "IW":
		return &timeUnit{seconds: weekSeconds, origin: 4 * daySeconds}, nil
	case "DAY", "DY", "D":
		return &timeUnit{seconds: weekSeconds, origin: 3 * daySeconds}, nil
	case "DD", "DDD", "J", "":
		return &timeUnit{seconds: daySeconds}, nil
	case "HH", "HH12", "HH24", "HOUR":
		return &timeUnit{seconds: 3600}, nil
	case "MI", "MINUTE":
		return &timeUnit{seconds: 60}, nil
	}
	return nil, sqlerr.New(badUnit, "bad precision specifier '%s'", texts[0]).WithHint("Use a unit such as YYYY, Q, MM, IW, DD, HH24 or MI.")
}

func startOfMonth(days int64) int64 {
	_, _, day := types.DateOfDay(days)
	return days - int64(day-1)
}

func startOfQuarter(days int64) int64 {
	year, month, _ := types.DateOfDay(days)
	return types.DayOfDate(year, (month-1)/3*3+1, 1)
}

func startOfYear(days int64) int64 {
	year, _, _ := types.DateOfDay(days)
	return types.DayOfDate(year, 1, 1)
}

func startOfCentury(days int64) int64 {
	year, _, _ := types.DateOfDay(days)
	return types.DayOfDate((year-1)/100*100+1, 1, 1)
}

func startOfISOYear(days int64) int64 {
	_, week := types.ISOWeek(days)
	return days - int64(types.Weekday(days-1)+7*(week-1))
}

func weeksFrom(start func(int64) int64) func(int64) int64 {
	return func(days int64) int64 { return days - (days-start(days))%7 }
}

func monthsLater(months, day int) func(int64) int64 {
	return func(start int64) int64 {
		year, month, _ := types.DateOfDay(start + 3) // An ISO year may start in December.
		month += months - 1
		return types.DayOfDate(year+month/12, month%12+1, day)
	}
}

// floor writes the start of each second's period.
func (u *timeUnit) floor(dst, seconds []int64) {
	if u.start != nil {
		for i, s := range seconds {
			dst[i] = u.start(types.DayOfSecond(s)) * daySeconds
		}
		return
	}
	by, shift := newDivisor(uint64(u.seconds)), longAgo-u.origin
	for i, s := range seconds {
		dst[i] = int64(by.divide(uint64(s+shift)))*u.seconds - shift
	}
}

// goesUp reports whether a second rounds to the end of its period.
func (u *timeUnit) goesUp(mode rounding, second, start int64) bool {
	switch {
	case mode == up:
		return second > start
	case u.middle != nil:
		return second >= u.middle(types.DayOfSecond(start))*daySeconds
	}
	return second >= start+u.seconds/2
}

// toUnit makes the kernel of ROUND(date [, unit]) or one of its kin.
func (mode rounding) toUnit(*request) Kernel {
	units := compiler[*timeUnit]{compile: parseUnit}
	var scratch vector.Vector
	return func(args columns, rows int, out *vector.Vector) error {
		seconds, results := wholeSeconds(args[0], &scratch).Ints, out.MakeInts(rows, 0)
		out.InheritNulls(args...)
		return units.runs(args[1:], rows, func(u *timeUnit, from, to int) error {
			if u == nil {
				return nil
			}
			starts := results[from:to]
			if u.floor(starts, seconds[from:to]); mode == towardZero || mode == down {
				return nil
			}
			for i, start := range starts {
				if u.goesUp(mode, seconds[from+i], start) {
					starts[i] += u.seconds
				}
			}
			u.floor(starts, starts)
			return nil
		})
	}
}
