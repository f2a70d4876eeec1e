package types

import "time"

// Moment is a datetime or a day-to-second interval, taken apart.
type Moment struct {
	Seconds int64 // Since 1970 in UTC, rounded down.
	Nanos   int32
	Offset  int32 // Minutes east of UTC, for TIMESTAMP WITH TIME ZONE.
}

// A zone's offset is stored in the four decimals after the nanoseconds, biased so that it is
// positive. UTC is stored as nothing.
const (
	NanoScale  = 9
	zonedScale = NanoScale + 4
	offsetBias = 1000
)

// MomentAt takes apart coefficient / 10^scale seconds.
func MomentAt(coefficient int64, scale int) Moment {
	if scale == 0 {
		return Moment{Seconds: coefficient}
	}
	unit := int64(powersOfTen[scale])
	m, fraction := Moment{Seconds: coefficient / unit}, coefficient%unit
	if fraction < 0 {
		m.Seconds, fraction = m.Seconds-1, fraction+unit
	}
	if scale <= NanoScale {
		m.Nanos = int32(fraction * int64(powersOfTen[NanoScale-scale]))
		return m
	}
	if scale <= zonedScale {
		fraction *= int64(powersOfTen[zonedScale-scale])
	} else {
		fraction /= int64(powersOfTen[scale-zonedScale])
	}
	m.Nanos = int32(fraction / 1e4)
	if biased := int32(fraction % 1e4); biased != 0 {
		m.Offset = biased - offsetBias
	}
	return m
}

// MomentOf takes apart a number of seconds.
func MomentOf(d Decimal) Moment {
	whole := d.Trunc(0)
	seconds, _ := whole.Int64(0)
	fraction, _ := d.Sub(whole).Trunc(zonedScale).Int64(zonedScale)
	m := MomentAt(fraction, zonedScale)
	m.Seconds += seconds
	return m
}

// Decimal is the inverse of MomentOf.
func (m Moment) Decimal() Decimal {
	fraction := int64(m.Nanos) * 1e4
	if m.Offset != 0 {
		fraction += int64(m.Offset) + offsetBias
	}
	return NewDecimal(m.Seconds, 0).Add(NewDecimal(fraction, zonedScale).Normalize())
}

// Local returns the seconds that a clock in the moment's zone shows.
func (m Moment) Local() int64 { return m.Seconds + 60*int64(m.Offset) }

// MomentOfTime returns an instant as a moment in UTC.
func MomentOfTime(t time.Time) Moment { return Moment{Seconds: t.Unix(), Nanos: int32(t.Nanosecond())} }

// Time returns the instant, in UTC.
func (m Moment) Time() time.Time { return time.Unix(m.Seconds, int64(m.Nanos)).UTC() }
