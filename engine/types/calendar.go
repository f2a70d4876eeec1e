package types

// Dates follow the Gregorian calendar throughout, as lake files do. Days count from 1970-01-01.
const (
	SecondsPerDay = 86400
	FirstSecond   = -62135596800 // 0001-01-01 00:00:00
	LastSecond    = 253402300799 // 9999-12-31 23:59:59
)

// The conversions are Neri and Schneider's: years start in March, and the origin moves back by
// whole 400-year eras so that the arithmetic is unsigned and every divisor is a constant.
const (
	daysPerEra = 146097
	shiftYears = 82 * 400
	shiftDays  = 82*daysPerEra + 719468
)

// DateOfDay returns the calendar date of a day.
func DateOfDay(days int64) (year, month, day int) {
	quarterDays := 4*uint32(days+shiftDays) + 3
	century := quarterDays / daysPerEra
	years := 2939745 * uint64(quarterDays%daysPerEra|3)
	dayOfYear := uint32(years) / (4 * 2939745)
	months := 2141*dayOfYear + 197913
	next := (dayOfYear + 512 - 306) >> 9 // January and February, with no branch to mispredict.
	year, month = int(100*century+uint32(years>>32)+next)-shiftYears, int(months>>16-12*next)
	return year, month, int(months&0xffff/2141) + 1
}

// DayOfDate is the inverse of DateOfDay. A day past the month's end runs on into the next.
func DayOfDate(year, month, day int) int64 {
	early := (month - 3) >> 8 // -1 in January and February.
	year, month = year+early, month-12*early
	y := uint32(year + shiftYears)
	return int64(1461*y/4-y/100+y/400+(979*uint32(month)-2919)/32) + int64(day-1-shiftDays)
}

// DayOfSecond returns the day in which a second falls.
func DayOfSecond(seconds int64) int64 {
	return int64(uint64(seconds+shiftDays*SecondsPerDay)/SecondsPerDay) - shiftDays
}

// DaysInMonth returns 28, 29, 30 or 31.
func DaysInMonth(year, month int) int {
	switch {
	case month != 2:
		return 30 + (month+month/8)%2
	case year%4 == 0 && (year%100 != 0 || year%400 == 0):
		return 29
	}
	return 28
}

// Weekday returns 0 for Sunday to 6 for Saturday.
func Weekday(days int64) int { return int(uint64(days+7*shiftDays+4) % 7) }

// ISOWeek returns the ISO 8601 year and week of a day.
func ISOWeek(days int64) (year, week int) {
	thursday := days - int64(Weekday(days-1)) + 3
	year, _, _ = DateOfDay(thursday)
	return year, int(thursday-DayOfDate(year, 1, 1))/7 + 1
}
