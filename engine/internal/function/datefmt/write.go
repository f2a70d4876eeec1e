package datefmt

import "github.com/lakebook/lakebook/engine/types"

const julianDayOf1970 = 2440588

var (
	monthNames = [...]string{
		"JANUARY", "FEBRUARY", "MARCH", "APRIL", "MAY", "JUNE",
		"JULY", "AUGUST", "SEPTEMBER", "OCTOBER", "NOVEMBER", "DECEMBER",
	}
	dayNames    = [...]string{"SUNDAY", "MONDAY", "TUESDAY", "WEDNESDAY", "THURSDAY", "FRIDAY", "SATURDAY"}
	romanMonths = [...]string{"I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII"}
	meridians   = [...]string{"AM", "PM", "A.M.", "P.M."}
	eras        = [...]string{"AD", "BC", "A.D.", "B.C."}
	powersOfTen = [...]int{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9}
)

// clock is a moment as its own zone shows it.
type clock struct {
	days             int64
	year, month, day int
	seconds          int // Since midnight.
	offset           int
}

// Append writes a moment by the model.
func (m *Model) Append(dst []byte, moment types.Moment) []byte {
	local := moment.Local()
	c := clock{days: types.DayOfSecond(local), offset: int(moment.Offset)}
	c.year, c.month, c.day = types.DateOfDay(c.days)
	c.seconds = int(local - c.days*types.SecondsPerDay)
	if m.layout != nil && 0 <= c.year && c.year <= 9999 {
		return m.layout.append(dst, &c, moment.Nanos)
	}
	for i := range m.elements {
		switch e := &m.elements[i]; e.field {
		case literal:
			dst = append(dst, e.text...)
		case monthName:
			dst = e.appendName(dst, monthNames[c.month-1])
		case romanMonth:
			dst = e.appendName(dst, romanMonths[c.month-1])
		case dayName:
			dst = e.appendName(dst, dayNames[types.Weekday(c.days)])
		case meridian:
			dst = e.appendMarker(dst, &meridians, c.seconds >= types.SecondsPerDay/2)
		case era:
			dst = e.appendMarker(dst, &eras, c.year < 1)
		case fraction:
			dst = appendFraction(dst, moment.Nanos, e.width)
		case zoneHour:
			dst = types.AppendOffset(dst, c.offset)
			dst = dst[:len(dst)-len(":00")]
		case zoneRegion:
			dst = types.AppendOffset(dst, c.offset)
		default:
			dst = e.appendNumber(dst, c.number(e))
		}
	}
	return dst
}

func appendFraction(dst []byte, nanos int32, digits int) []byte {
	return types.AppendPadded(dst, uint64(int(nanos)/powersOfTen[types.NanoScale-digits]), digits)
}

func (c *clock) number(e *element) int {
	switch e.field {
	case century:
		return (c.year + 99) / 100
	case year, nearYear:
		return lastDigits(c.year, e.width)
	case isoYear:
		year, _ := types.ISOWeek(c.days)
		return lastDigits(year, e.width)
	case quarter:
		return (c.month + 2) / 3
	case month:
		return c.month
	case weekOfYear:
		return int(c.days-types.DayOfDate(c.year, 1, 1))/7 + 1
	case weekOfMonth:
		return (c.day + 6) / 7
	case isoWeek:
		_, week := types.ISOWeek(c.days)
		return week
	case dayOfYear:
		return int(c.days-types.DayOfDate(c.year, 1, 1)) + 1
	case dayOfMonth:
		return c.day
	case dayOfWeek:
		return types.Weekday(c.days) + 1
	case julianDay:
		return int(c.days) + julianDayOf1970
	case hour12:
		return (c.seconds/3600+11)%12 + 1
	case hour24:
		return c.seconds / 3600
	case minute:
		return c.seconds / 60 % 60
	case second:
		return c.seconds % 60
	case zoneMinute:
		return max(c.offset, -c.offset) % 60
	}
	return c.seconds
}

func lastDigits(year, n int) int {
	if n == 4 {
		return year
	}
	return year % powersOfTen[n]
}

func (e *element) appendNumber(dst []byte, n int) []byte {
	switch {
	case n < 0:
		dst, n = append(dst, '-'), -n
	case e.signed && !e.compact:
		dst = append(dst, ' ')
	}
	start := len(dst)
	switch {
	case e.spelled:
		return e.recase(appendSpelled(dst, n, e.field == year, e.ordinal), start)
	case e.compact:
		dst = types.AppendPadded(dst, uint64(n), 1)
	case e.width == 4 && n < 1e4:
		dst = types.AppendPadded(types.AppendPadded(dst, uint64(n/100), 2), uint64(n%100), 2)
	default:
		dst = types.AppendPadded(dst, uint64(n), e.width)
	}
	if e.ordinal {
		return e.recase(append(dst, ordinalSuffix(n)...), start)
	}
	return dst
}

func (e *element) appendName(dst []byte, name string) []byte {
	start := len(dst)
	dst = e.recase(append(dst, name[:min(len(name), e.width)]...), start)
	for !e.compact && len(dst)-start < e.width {
		dst = append(dst, ' ')
	}
	return dst
}

func (e *element) appendMarker(dst []byte, markers *[4]string, second bool) []byte {
	i := 0
	if second {
		i++
	}
	if e.dotted {
		i += 2
	}
	return e.recase(append(dst, markers[i]...), len(dst))
}

// recase gives the upper-case words in text[start:] the case in which the element was written.
func (e *element) recase(text []byte, start int) []byte {
	if e.letters == upper {
		return text
	}
	for i := start; i < len(text); i++ {
		startsWord := i == start || !isAlphanumeric(text[i-1])
		if isLetter(text[i]) && (e.letters == lower || !startsWord) {
			text[i] |= 0x20
		}
	}
	return text
}
