package datefmt

import (
	"bytes"

	"github.com/lakebook/lakebook/engine/types"
)

const intervalDigits = 9 // Of the days or the years.

// ParseDaySecond reads an interval such as '-3 04:05:06.7' or 'P3DT4H5M6.7S', as seconds.
func ParseDaySecond(text []byte) (types.Decimal, error) {
	s, negative := scanInterval(text)
	var seconds, nanos int
	if s.accept('P') {
		seconds = s.designated('D') * types.SecondsPerDay
		if s.accept('T') {
			seconds += s.designated('H')*3600 + s.designated('M')*60 + s.designated('S')
			if whole, count := s.digits(intervalDigits); count > 0 {
				if !s.accept('.') {
					return types.Decimal{}, BadInterval
				}
				if nanos = s.nanos(); !s.accept('S') {
					return types.Decimal{}, BadInterval
				}
				seconds += whole
			}
		}
	} else {
		days, count := s.digits(intervalDigits)
		s.skipBlanks()
		if count == 0 || !s.number(hour24, 2) || !s.accept(':') || !s.number(minute, 2) || !s.accept(':') || !s.number(second, 2) ||
			s.values[hour24] > 23 || s.values[minute] > 59 || s.values[second] > 59 {
			return types.Decimal{}, BadInterval
		}
		if s.accept('.') {
			nanos = s.nanos()
		}
		seconds = days*types.SecondsPerDay + int(s.values[hour24]*3600+s.values[minute]*60+s.values[second])
	}
	return s.interval(types.Moment{Seconds: int64(seconds), Nanos: int32(nanos)}.Decimal(), negative)
}

// ParseYearMonth reads an interval such as '-1-06' or 'P1Y6M', as months.
func ParseYearMonth(text []byte) (types.Decimal, error) {
	s, negative := scanInterval(text)
	if s.accept('P') {
		months := s.designated('Y')*12 + s.designated('M')
		return s.interval(types.NewDecimal(int64(months), 0), negative)
	}
	years, count := s.digits(intervalDigits)
	if count == 0 || !s.accept('-') || !s.number(month, 2) || s.values[month] > 11 {
		return types.Decimal{}, BadInterval
	}
	return s.interval(types.NewDecimal(int64(years)*12+int64(s.values[month]), 0), negative)
}

func scanInterval(text []byte) (s scanner, negative bool) {
	s.rest = bytes.TrimSpace(text)
	negative = !s.accept('+') && s.accept('-')
	return s, negative
}

// designated reads a number if the letter follows it, and is otherwise 0.
func (s *scanner) designated(letter byte) int {
	before := s.rest
	if value, count := s.digits(intervalDigits); count > 0 && s.accept(letter) {
		s.set(literal, 1)
		return value
	}
	s.rest = before
	return 0
}

func (s *scanner) interval(size types.Decimal, negative bool) (types.Decimal, error) {
	switch {
	case len(s.rest) > 0 || s.found == 0 && size.Sign() == 0:
		return types.Decimal{}, BadInterval
	case negative:
		return size.Neg(), nil
	}
	return size, nil
}
