package function

import (
	"strings"

	"github.com/lakebook/lakebook/engine/internal/function/datefmt"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

const badIntervalUnit sqlerr.Code = 1760

func datetimeFunctions() []Declaration {
	clock := func(name string, kind types.Kind, summary string) Declaration {
		return Declaration{Name: name, Bare: true, Summary: summary, forms: []form{takes().gives(kind, constant(now))}}
	}
	sessionZone := []form{takes().gives(varchar, constant(func(*request) types.Value { return types.NewText("+00:00") }))}
	return []Declaration{
		clock("SYSDATE", date, "The DATE, in UTC, at which the statement started."),
		clock("CURRENT_DATE", date, "The same: the session's time zone is UTC."),
		clock("LOCALTIMESTAMP", timestamp, "The same, as a TIMESTAMP."),
		clock("SYSTIMESTAMP", zoned, "The same, as a TIMESTAMP WITH TIME ZONE."),
		clock("CURRENT_TIMESTAMP", zoned, "The same as SYSTIMESTAMP."),
		{Name: "SESSIONTIMEZONE", Bare: true, forms: sessionZone, Summary: "The session's time zone.", Example: "SESSIONTIMEZONE"},
		{Name: "DBTIMEZONE", Bare: true, forms: sessionZone, Summary: "The database's time zone.", Example: "DBTIMEZONE"},
		{Name: "EXTRACT", Params: "field, value", Syntax: "EXTRACT(field FROM value)", Example: "EXTRACT(MONTH FROM DATE '2024-03-05')",
			Summary: "The YEAR, QUARTER, MONTH, DAY, HOUR, MINUTE, SECOND, TIMEZONE_HOUR or TIMEZONE_MINUTE of a datetime, in UTC, or a field of an interval.",
			forms: []form{
				takes(varchar, timestamp).gives(number, extract), takes(varchar, zoned).gives(number, extract),
				takes(varchar, daySecond).gives(number, extract), takes(varchar, yearMonth).gives(number, extract),
			}},
		{Name: "ADD_MONTHS", Params: "date, months", forms: []form{takes(date, number).gives(date, mapDays(addMonths))},
			Summary: "The date so many months later. The last day of a month stays the last.", Example: "ADD_MONTHS(DATE '2023-02-28', 1)"},
		{Name: "MONTHS_BETWEEN", Params: "later, earlier", forms: []form{takes(date, date).gives(number, pure(monthsBetween))},
			Summary: "The months between two dates, with a fraction in 31-day months.", Example: "MONTHS_BETWEEN(DATE '2024-03-31', DATE '2023-11-30')"},
		{Name: "LAST_DAY", Params: "date", forms: []form{takes(date).gives(date, mapDays(lastDay))},
			Summary: "The last day of the date's month.", Example: "LAST_DAY(DATE '2024-02-10')"},
		{Name: "NEXT_DAY", Params: "date, weekday", forms: []form{takes(date, varchar).gives(date, mapDays(nextDay))},
			Summary: "The first such weekday after the date.", Example: "NEXT_DAY(DATE '2024-03-05', 'Monday')"},
		{Name: "TIME_BUCKET", Params: "value, stride, origin",
			Summary: "The start of the bucket that a datetime falls in, where buckets are an interval long and one starts at the origin.",
			Example: "TIME_BUCKET(TIMESTAMP '2024-03-05 10:22:00', INTERVAL '15' MINUTE, DATE '2024-01-01')",
			forms: []form{
				takes(timestamp, daySecond, timestamp).gives(anything, pure(bucketOfSeconds)),
				takes(timestamp, yearMonth, timestamp).gives(anything, pure(bucketOfMonths)),
			}},
		{Name: "NUMTODSINTERVAL", Params: "n, unit", Summary: "An interval of n of DAY, HOUR, MINUTE or SECOND.", Example: "NUMTODSINTERVAL(1.5, 'HOUR')",
			forms: []form{takes(number, varchar).gives(daySecond, maker(countUnits).then(checkInterval))}},
		{Name: "NUMTOYMINTERVAL", Params: "n, unit", Summary: "An interval of n of YEAR or MONTH.", Example: "NUMTOYMINTERVAL(18, 'MONTH')",
			forms: []form{takes(number, varchar).gives(yearMonth, maker(countUnits).then(checkInterval))}},
		{Name: "FROM_TZ", Params: "timestamp, zone", forms: []form{takes(timestamp, varchar).gives(zoned, inZone(datefmt.Zone.AtLocal))},
			Summary: "The moment at which a zone's clocks show the timestamp. `AT TIME ZONE` shows a moment in another zone.",
			Example: "FROM_TZ(TIMESTAMP '2024-07-01 12:00:00', 'Europe/Paris') AT TIME ZONE 'Asia/Tokyo'"},
		{Name: "SYS_EXTRACT_UTC", Params: "timestamp", forms: []form{takes(zoned).gives(timestamp, pure(inUTC))},
			Summary: "The time in UTC of a TIMESTAMP WITH TIME ZONE.", Example: "SYS_EXTRACT_UTC(TIMESTAMP '2024-03-05 10:00:00 -08:00')"},
		{Name: "TZ_OFFSET", Params: "zone", forms: []form{takes(varchar).gives(varchar, zoneOffset)},
			Summary: "A zone's offset from UTC now.", Example: "TZ_OFFSET('Asia/Tokyo')"},
		{Name: "NEW_TIME", Params: "date, from, to", forms: []form{takes(date, varchar, varchar).gives(date, pure(newTime))},
			Summary: "A time moved between GMT and North American zones such as EST and PDT.", Example: "NEW_TIME(DATE '2024-03-05', 'GMT', 'PST')"},
	}
}

func now(r *request) types.Value {
	m := r.moment()
	if r.scalar.Result.Kind == date {
		m.Nanos = 0
	}
	return types.NewExact(r.scalar.Result.Kind, m.Decimal())
}

// mapDays makes a kernel that moves each date to another day, and keeps its time.
func mapDays(move func(days int64, args columns, i int) (int64, error)) maker {
	return func(*request) Kernel {
		var scratch vector.Vector
		return func(args columns, rows int, out *vector.Vector) error {
			results := out.MakeInts(rows, 0)
			out.InheritNulls(args...)
			for i, seconds := range wholeSeconds(args[0], &scratch).Ints {
				days := types.DayOfSecond(seconds)
				moved, err := move(days, args, i)
				if results[i] = seconds + (moved-days)*types.SecondsPerDay; err != nil && !isNull(out, i) {
					return err
				}
			}
			return checkYears(out)
		}
	}
}

func addMonths(days int64, args columns, i int) (int64, error) {
	year, month, day := types.DateOfDay(days)
	if day == types.DaysInMonth(year, month) {
		day = 31
	}
	year, month, err := shiftMonth(year, month, intOr(args, 1, i, 0))
	return types.DayOfDate(year, month, min(day, types.DaysInMonth(year, month))), err
}

func lastDay(days int64, _ columns, _ int) (int64, error) {
	year, month, day := types.DateOfDay(days)
	return days + int64(types.DaysInMonth(year, month)-day), nil
}

func nextDay(days int64, args columns, i int) (int64, error) {
	weekday, err := datefmt.ParseWeekday(args[1].Text(i))
	if err != nil {
		return 0, refusal(datefmt.BadWeekday).WithHint("Give a name such as 'MONDAY' or 'MON'.")
	}
	return days + int64((weekday-types.Weekday(days)+6)%7+1), nil
}

// monthPosition is a datetime as a month and the seconds since that began.
type monthPosition struct {
	month, seconds int64
	isLastDay      bool
}

func positionInMonth(seconds int64) monthPosition {
	days := types.DayOfSecond(seconds)
	year, month, day := types.DateOfDay(days)
	return monthPosition{int64(year*12 + month - 1), seconds - (days-int64(day-1))*types.SecondsPerDay, day == types.DaysInMonth(year, month)}
}

func monthsBetween(args columns, rows int, out *vector.Vector) error {
	const month = 31 * types.SecondsPerDay
	return eachRow(args, rows, out, vector.Ints, func(i int) error {
		a, b := positionInMonth(momentAt(args[0], i).Seconds), positionInMonth(momentAt(args[1], i).Seconds)
		if a.isLastDay && b.isLastDay || a.seconds/types.SecondsPerDay == b.seconds/types.SecondsPerDay {
			out.AppendInt(a.month-b.month, 0)
		} else {
			out.AppendDecimal(types.NewDecimal((a.month-b.month)*month+a.seconds-b.seconds, 0).Quo(whole(month)))
		}
		return nil
	})
}

func bucketOfSeconds(args columns, rows int, out *vector.Vector) error {
	return eachRow(args, rows, out, vector.Ints, func(i int) error {
		stride, origin := args[1].Decimal(i), args[2].Decimal(i)
		if !positive(stride) {
			return outOfRange(types.NewExact(daySecond, stride))
		}
		seconds, wholeStride := stride.Int64(0)
		if start, wholeOrigin := origin.Int64(0); wholeStride && wholeOrigin {
			at := momentAt(args[0], i).Seconds
			out.AppendInt(at-floorMod(at-start, seconds), 0)
			return nil
		}
		return appendNumber(out, origin.Add(stride.Mul(down.decimal(args[0].Decimal(i).Sub(origin).Quo(stride), 0))))
	})
}

func bucketOfMonths(args columns, rows int, out *vector.Vector) error {
	return eachRow(args, rows, out, vector.Ints, func(i int) error {
		stride, start := int64(intOr(args, 1, i, 0)), momentAt(args[2], i)
		at, origin := positionInMonth(momentAt(args[0], i).Seconds), positionInMonth(start.Seconds)
		if stride < 1 || origin.seconds >= 28*types.SecondsPerDay {
			return sqlerr.New(sqlerr.ArgumentOutOfRange, "TIME_BUCKET in months needs a positive stride, and an origin on a day from 1 to 28")
		}
		if at.seconds < origin.seconds {
			at.month--
		}
		year, month, err := shiftMonth(0, 1, int(at.month-floorMod(at.month-origin.month, stride)))
		start.Seconds = types.DayOfDate(year, month, 1)*types.SecondsPerDay + origin.seconds
		appendMoment(out, start)
		return err
	})
}

func floorMod(a, b int64) int64 { return (a%b + b) % b }

// countUnits makes the kernel that gives the seconds or the months in so many of a unit.
func countUnits(r *request) Kernel {
	sizes := map[string]int{"DAY": types.SecondsPerDay, "HOUR": 3600, "MINUTE": 60, "SECOND": 1}
	if r.scalar.Result.Kind == yearMonth {
		sizes = map[string]int{"YEAR": 12, "MONTH": 1}
	}
	units := compiler[int]{compile: func(texts []string) (int, error) {
		if size, found := sizes[strings.ToUpper(strings.TrimSpace(texts[0]))]; found {
			return size, nil
		}
		return 0, sqlerr.New(badIntervalUnit, "illegal unit '%s' for %s", texts[0], r.Name).WithHint("%s", r.declaration.Summary)
	}}
	return func(args columns, rows int, out *vector.Vector) error {
		out.Reset(vector.Ints)
		return units.runs(args[1:], rows, func(size, from, to int) error {
			if v := args[0]; to-from == rows && areWhole(v) && scaleInts(out.MakeInts(rows, 0), v.Ints, int64(size)) {
				out.InheritNulls(args...)
				return nil
			} else if from == 0 {
				out.Reset(vector.Ints)
			}
			return appendRows(args, from, to, out, func(i int) error {
				d := args[0].Decimal(i).Mul(whole(size))
				if r.scalar.Result.Kind == yearMonth {
					d = d.Round(0)
				}
				return appendNumber(out, d)
			})
		})
	}
}
