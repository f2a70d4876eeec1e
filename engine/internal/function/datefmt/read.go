package datefmt

import (
	"bytes"

	"github.com/lakebook/lakebook/engine/types"
)

// Reader reads datetimes. It remembers the zones that it has met, so each goroutine needs its own.
type Reader struct {
	year, month int // Today's, for what a text leaves out.
	zones       Zones
}

// NewReader returns a Reader that takes missing years and months from now.
func NewReader(now types.Moment) *Reader {
	r := &Reader{}
	r.year, r.month, _ = types.DateOfDay(types.DayOfSecond(now.Seconds))
	return r
}

// Read reads text by a model. With a nil model it takes ISO 8601 or Oracle's default format.
func (r *Reader) Read(text []byte, m *Model) (types.Moment, error) {
	if m == nil {
		return r.readAny(bytes.TrimSpace(text))
	}
	if m.layout != nil {
		if moment, ok := m.layout.read(text); ok {
			return moment, nil
		}
	}
	if m.unreadable != nil {
		return types.Moment{}, m.unreadable
	}
	s := scanner{rest: text, reader: r}
	for i := range m.elements {
		e := &m.elements[i]
		if !e.exact && e.field != literal {
			s.skipBlanks()
		}
		var err error
		switch {
		case len(s.rest) == 0 && e.exact:
			err = TextTooShort
		case e.field == literal:
			err = s.literal(e, m.elements[i+1:])
		case len(s.rest) > 0:
			err = s.field(e, i+1 == len(m.elements) || m.elements[i+1].field == literal)
		case e.field < hour12:
			err = TextTooShort
		}
		if err != nil {
			return types.Moment{}, err
		}
	}
	if s.skipBlanks(); len(s.rest) > 0 {
		return types.Moment{}, TextLeftOver
	}
	return s.moment()
}

// scanner holds the fields read so far.
type scanner struct {
	reader *Reader
	rest   []byte
	values [fieldCount]int32
	found  uint32
	west   bool
	zone   Zone
}

func (s *scanner) set(f field, value int) { s.values[f], s.found = int32(value), s.found|1<<f }
func (s *scanner) has(f field) bool       { return s.found&(1<<f) != 0 }

func (s *scanner) valueOr(f field, fallback int) int {
	if s.has(f) {
		return int(s.values[f])
	}
	return fallback
}

func (s *scanner) skipBlanks() {
	for len(s.rest) > 0 && s.rest[0] == ' ' {
		s.rest = s.rest[1:]
	}
}

func (s *scanner) accept(c byte) bool {
	found := len(s.rest) > 0 && s.rest[0] == c
	if found {
		s.rest = s.rest[1:]
	}
	return found
}

// digits reads at most limit digits.
func (s *scanner) digits(limit int) (value, count int) {
	for limit = min(limit, len(s.rest)); count < limit && isDigit(s.rest[count]); count++ {
		value = value*10 + int(s.rest[count]-'0')
	}
	s.rest = s.rest[count:]
	return value, count
}

// nanos reads the digits after a decimal point, and drops any beyond the ninth.
func (s *scanner) nanos() int {
	var nanos int32
	nanos, s.rest = cutNanos(s.rest)
	s.digits(len(s.rest))
	return int(nanos)
}

// literal matches quoted text exactly. Without FX, punctuation matches any other, or none.
func (s *scanner) literal(e *element, following []element) error {
	n := len(e.text)
	switch {
	case len(s.rest) == 0:
	case len(s.rest) >= n && (string(s.rest[:n]) == e.text || bytes.EqualFold(s.rest[:n], []byte(e.text))):
		s.rest = s.rest[n:]
	case e.exact || n > 1 || isAlphanumeric(e.text[0]):
		return Mismatch
	default:
		s.skipBlanks()
		if len(s.rest) > 0 && !isAlphanumeric(s.rest[0]) && !startsZone(s.rest[0], following) {
			s.rest = s.rest[1:]
		}
	}
	return nil
}

// startsZone reports whether c is the sign of an offset that the model goes on to ask for.
func startsZone(c byte, following []element) bool {
	for _, e := range following {
		if e.field != literal && e.field != fraction {
			return e.field >= zoneHour && (c == '+' || c == '-')
		}
	}
	return false
}

// field reads one element. If it is delimited, no other field's digits can follow it directly.
func (s *scanner) field(e *element, delimited bool) error {
	switch e.field {
	case monthName:
		return s.name(month, monthNames[:], 3, BadMonth)
	case romanMonth:
		return s.name(month, romanMonths[:], 0, BadMonth)
	case dayName:
		return s.name(dayOfWeek, dayNames[:], 3, BadWeekday)
	case meridian:
		return s.name(meridian, meridians[:], 0, BadMeridian)
	case era:
		if s.name(era, eras[:], 0, BadEra) != nil || s.values[era]%2 == 0 {
			return BadEra
		}
		return nil
	case fraction:
		s.set(fraction, s.nanos())
		return nil
	case zoneRegion:
		return s.region()
	case zoneHour:
		if s.accept('Z') {
			return nil
		}
		s.west = !s.accept('+') && s.accept('-')
	case month:
		if !e.exact && isLetter(s.rest[0]) {
			return s.name(month, monthNames[:], 3, BadMonth)
		}
	}
	isYear, width := e.field == year || e.field == nearYear, e.width
	if isYear && width == 2 && delimited && !e.exact {
		width = 4
	}
	value, count := s.digits(width)
	switch {
	case count == 0:
		return NotNumeric
	case e.exact && !e.compact && count != width:
		return WrongLength
	case isYear:
		s.set(year, s.reader.fullYear(e, value, count))
	default:
		s.set(e.field, value)
	}
	return nil
}

func (r *Reader) fullYear(e *element, value, digits int) int {
	switch {
	case e.field == nearYear && digits <= 2:
		return (r.year+50)/100*100 + value - value/50*100
	case e.field == year && digits <= e.width && e.width < 4:
		return r.year - r.year%powersOfTen[e.width] + value
	}
	return value
}

// name reads the longest of the names, or of their abbreviations, and sets f to its place from 1.
func (s *scanner) name(f field, names []string, abbreviation int, fault error) error {
	longest := 0
	for i, name := range names {
		if !hasPrefixFold(s.rest, name[:1]) {
			continue
		}
		if abbreviation > 0 && !hasPrefixFold(s.rest, name) {
			name = name[:abbreviation]
		}
		if len(name) > longest && hasPrefixFold(s.rest, name) {
			longest = len(name)
			s.set(f, i+1)
		}
	}
	if longest == 0 {
		return fault
	}
	s.rest = s.rest[longest:]
	return nil
}

func (s *scanner) region() (err error) {
	name := s.rest
	if end := bytes.IndexByte(name, ' '); end >= 0 {
		name = name[:end]
	}
	s.rest = s.rest[len(name):]
	s.zone, err = s.reader.zones.Find(name)
	return err
}

var ranges = [...]struct {
	field     field
	low, high int32
	fault     error
}{
	{year, 1, 9999, BadYear},
	{month, 1, 12, BadMonth},
	{dayOfMonth, 1, 31, BadDay},
	{dayOfYear, 1, 366, BadDayOfYear},
	{dayOfWeek, 1, 7, BadWeekday},
	{julianDay, 1721426, 5373484, BadJulianDay},
	{hour12, 1, 12, BadHour12},
	{hour24, 0, 23, BadHour},
	{minute, 0, 59, BadMinute},
	{second, 0, 59, BadSecond},
	{secondOfDay, 0, types.SecondsPerDay - 1, BadSecondOfDay},
	{zoneHour, 0, maxZoneHour, BadZoneHour},
	{zoneMinute, 0, 59, BadZoneMinute},
}

// moment checks the fields and puts them together.
func (s *scanner) moment() (types.Moment, error) {
	for i := range ranges {
		if r := &ranges[i]; s.has(r.field) && (s.values[r.field] < r.low || s.values[r.field] > r.high) {
			return types.Moment{}, r.fault
		}
	}
	days, err := s.days()
	if err != nil {
		return types.Moment{}, err
	}
	hour := s.valueOr(hour24, int(s.values[hour12]))
	if s.has(meridian) {
		hour = hour%12 + int(s.values[meridian]-1)%2*12
	}
	seconds := s.valueOr(secondOfDay, hour*3600+int(s.values[minute]*60+s.values[second]))
	if offset := s.values[zoneHour]*60 + s.values[zoneMinute]; s.west {
		s.zone.offset = -offset
	} else if offset != 0 {
		s.zone.offset = offset
	}
	return s.zone.AtLocal(types.Moment{Seconds: days*types.SecondsPerDay + int64(seconds), Nanos: s.values[fraction]}), nil
}

func (s *scanner) days() (int64, error) {
	y, m, d := s.valueOr(year, s.reader.year), s.valueOr(month, s.reader.month), s.valueOr(dayOfMonth, 1)
	days := types.DayOfDate(y, m, d)
	switch {
	case s.has(julianDay):
		days = int64(s.values[julianDay]) - julianDayOf1970
	case s.has(dayOfYear):
		if days = types.DayOfDate(y, 1, int(s.values[dayOfYear])); days >= types.DayOfDate(y+1, 1, 1) {
			return 0, BadDayOfYear
		}
	case d > types.DaysInMonth(y, m):
		return 0, NoSuchDay
	}
	if s.has(dayOfWeek) && int(s.values[dayOfWeek]) != types.Weekday(days)+1 {
		return 0, WrongWeekday
	}
	return days, nil
}

// ParseWeekday reads the name of a day, in full or abbreviated, as 0 for Sunday to 6.
func ParseWeekday(text []byte) (int, error) {
	s := scanner{rest: bytes.TrimSpace(text)}
	err := s.name(dayOfWeek, dayNames[:], 3, BadWeekday)
	return int(s.values[dayOfWeek]) - 1, err
}
