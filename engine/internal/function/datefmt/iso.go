package datefmt

import "github.com/lakebook/lakebook/engine/types"

// readAny reads ISO 8601, or else DD-MON-RR with an optional time and zone.
func (r *Reader) readAny(text []byte) (types.Moment, error) {
	if m, ok := readCanonical(text); ok {
		return m, nil
	}
	s := scanner{rest: text, reader: r}
	if !s.isoDate() {
		s = scanner{rest: text, reader: r}
		if err := s.oracleDate(); err != nil {
			return types.Moment{}, err
		}
	}
	if err := s.timeAndZone(); err != nil {
		return types.Moment{}, err
	}
	return s.moment()
}

// ParseISO reads YYYY-MM-DD with an optional time and offset, and nothing else.
func ParseISO(text []byte) (types.Moment, bool) {
	if m, ok := readCanonical(text); ok {
		return m, true
	}
	var reader Reader
	s := scanner{rest: text, reader: &reader}
	if len(text) < len("2006-01-02") || text[4] != '-' || text[7] != '-' || !s.isoDate() || s.timeAndZone() != nil {
		return types.Moment{}, false
	}
	m, err := s.moment()
	return m, err == nil
}

// readCanonical is the fast path for valid text of the form YYYY-MM-DD[ HH:MI:SS[.F][Z]].
func readCanonical(text []byte) (m types.Moment, ok bool) {
	if len(text) < 10 || text[4] != '-' || text[7] != '-' {
		return m, false
	}
	year, month, day := pair(text, 0)*100+pair(text, 2), pair(text, 5), pair(text, 8)
	if len(text) == 10 {
		m.Seconds, ok = secondsOf(year, month, day, 0, 0, 0)
		return m, ok
	}
	if len(text) < 19 || text[10] != ' ' && text[10] != 'T' || text[13] != ':' || text[16] != ':' {
		return m, false
	}
	m.Seconds, ok = secondsOf(year, month, day, pair(text, 11), pair(text, 14), pair(text, 17))
	if text = text[19:]; len(text) > 0 && text[0] == '.' {
		m.Nanos, text = cutNanos(text[1:])
	}
	return m, ok && (len(text) == 0 || string(text) == "Z")
}

var longestMonths = [...]uint8{1: 31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}

// secondsOf puts together fields that are not negative, and reports whether they are valid.
func secondsOf(year, month, day, hour, minute, second int) (int64, bool) {
	valid := 1 <= year && year <= 9999 && 1 <= month && month <= 12 && 1 <= day && day <= int(longestMonths[month]) &&
		hour < 24 && minute < 60 && second < 60 && (month*100+day != 229 || types.DaysInMonth(year, month) == day)
	return types.DayOfDate(year, month, day)*types.SecondsPerDay + int64(hour*3600+minute*60+second), valid
}

// cutNanos takes up to nine digits of a fraction of a second from the front of text.
func cutNanos(text []byte) (nanos int32, rest []byte) {
	n := 0
	for ; n < min(len(text), types.NanoScale) && isDigit(text[n]); n++ {
		nanos = nanos*10 + int32(text[n]-'0')
	}
	return nanos * int32(powersOfTen[types.NanoScale-n]), text[n:]
}

// pair reads two digits. Anything else gives a number too large for any field.
func pair(text []byte, i int) int {
	tens, units := text[i]-'0', text[i+1]-'0'
	if tens > 9 || units > 9 {
		return 1e5
	}
	return int(tens)*10 + int(units)
}

// number reads a field of at most width digits.
func (s *scanner) number(f field, width int) bool {
	value, count := s.digits(width)
	s.set(f, value)
	return count > 0
}

func (s *scanner) isoDate() bool {
	value, count := s.digits(4)
	s.set(year, value)
	return count == 4 && (s.accept('-') || s.accept('/')) && s.number(month, 2) &&
		(s.accept('-') || s.accept('/')) && s.number(dayOfMonth, 2)
}

func (s *scanner) oracleDate() error {
	separator := element{text: "-"}
	if !s.number(dayOfMonth, 2) {
		return NotNumeric
	}
	if len(s.rest) > 0 && isDigit(s.rest[0]) {
		return Mismatch
	}
	_ = s.literal(&separator, nil) // Punctuation matches anything.
	if err := s.name(month, monthNames[:], 3, BadMonth); err != nil {
		return err
	}
	if _ = s.literal(&separator, nil); len(s.rest) == 0 {
		return TextTooShort
	}
	return s.field(&element{field: nearYear, width: 2}, true)
}

func (s *scanner) timeAndZone() error {
	if !s.accept('T') {
		s.skipBlanks()
	}
	if len(s.rest) == 0 {
		return nil
	}
	if !s.number(hour24, 2) || !s.acceptTimeSeparator() || !s.number(minute, 2) {
		return Mismatch
	}
	if s.acceptTimeSeparator() && !s.number(second, 2) {
		return NotNumeric
	}
	if s.accept('.') || s.accept(',') {
		s.set(fraction, s.nanos())
	}
	s.skipBlanks()
	if len(s.rest) == 2 || len(s.rest) > 2 && s.rest[2] == ' ' {
		if s.name(meridian, meridians[:2], 0, BadMeridian) == nil {
			s.set(hour12, int(s.values[hour24]))
			s.skipBlanks()
		}
	}
	if len(s.rest) == 0 {
		return nil
	}
	if err := s.region(); err != nil || len(s.rest) == 0 {
		return err
	}
	return TextLeftOver
}

func (s *scanner) acceptTimeSeparator() bool { return s.accept(':') || s.accept('.') }
