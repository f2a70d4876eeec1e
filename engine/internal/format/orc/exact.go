package orc

import (
	"errors"
	"time"

	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

const (
	firstGregorianDay = -141427 // 15 October 1582.
	maxNanoSeconds    = 9e9     // Further from 1970, nanoseconds fit no int64.
)

var (
	errUnknownZone = errors.New("its timestamps are in a time zone that is not known")
	errBadDecimal  = errors.New("a decimal is malformed")
)

// gregorian returns the day that has, in today's calendar, the date that the writer meant.
func (f *file) gregorian(day int64) int64 {
	if !f.julian || day >= firstGregorianDay {
		return day
	}
	sinceMarch4801BC := day + 2472670
	years := (4*sinceMarch4801BC + 3) / 1461
	dayOfYear := sinceMarch4801BC - 1461*years/4
	return time.Date(int(years-4800), time.March, int(1+dayOfYear), 0, 0, 0, 0, time.UTC).Unix() / types.SecondsPerDay
}

func (c *column) readDates(v *vector.Vector, n int) {
	days := v.MakeInts(n, 0)
	c.data.read(days)
	for i, day := range days {
		days[i] = c.file.gregorian(int64(int32(day))) * types.SecondsPerDay
	}
}

// readTimestamps gives what the writer's clock showed or, for instants, UTC.
func (c *column) readTimestamps(v *vector.Vector, n int) {
	zone := c.stripe.zone
	if c.field.kind == instantType {
		zone = time.UTC
	}
	if v.MakeInts(0, 9); zone == nil {
		c.fail(errUnknownZone)
		return
	}
	c.more = mem.Resize(c.more, n)
	c.secondary.read(c.more)
	epoch := time.Date(2015, time.January, 1, 0, 0, 0, 0, zone).Unix()
	for i, stored := range c.integers(&c.data, n) {
		seconds, nanos := stored+epoch, c.more[i]>>3
		if zeros := int(c.more[i] & 7); zeros > 0 {
			nanos *= vector.Pow10(zeros + 1)
		}
		if seconds < 0 && nanos >= 1e6 { // Writers divide milliseconds toward zero.
			seconds--
		}
		if zone != time.UTC {
			_, offset := time.Unix(seconds, 0).In(zone).Zone()
			seconds += int64(offset)
		}
		if -maxNanoSeconds < seconds && seconds < maxNanoSeconds {
			v.AppendInt(seconds*1e9+nanos, 9)
			continue
		}
		day := (seconds - types.SecondsPerDay + 1) / types.SecondsPerDay // Rounds down the early days, which alone may move.
		seconds += (c.file.gregorian(day) - day) * types.SecondsPerDay
		v.AppendDecimal(types.NewDecimal(seconds, 0).Add(types.NewDecimal(nanos, 9)))
	}
}

func (c *column) readDecimals(v *vector.Vector, n int) {
	const longest = 19 // Bytes of a 128-bit varint.
	v.MakeInts(0, min(c.field.typ.Scale, vector.MaxScale))
	in := &c.data.stream
	for _, scale := range c.integers(&c.secondary, n) {
		in.fill(longest)
		var hi, lo uint64
		length, ended := 0, false
		for ; !ended && length < min(longest, len(in.unread)); length++ {
			bits, shift := uint64(in.unread[length]&127), uint(7*length)
			lo, hi, ended = lo|bits<<shift, hi|bits>>(64-shift)|bits<<(shift-64), in.unread[length] < 128
		}
		if in.unread = in.unread[length:]; !ended || scale < -100 || scale > 100 {
			c.fail(errBadDecimal)
			return
		}
		if sign := -(lo & 1); hi == 0 {
			v.AppendInt(unzigzag(lo), int(scale))
		} else {
			v.AppendDecimal(types.NewDecimal128(int64(hi>>1^sign), (lo>>1|hi<<63)^sign, int(scale)))
		}
	}
}
