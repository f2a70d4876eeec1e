package chart

import (
	"math"
	"strconv"
	"time"

	"gonum.org/v1/plot"
)

// roundStep returns the least of 1, 2 or 5 times a power of ten that is at least rough.
func roundStep(rough float64) float64 {
	power := math.Pow10(int(math.Floor(math.Log10(rough))))
	for _, multiple := range []float64{1, 2, 5} {
		if multiple*power >= rough {
			return multiple * power
		}
	}
	return 10 * power
}

// linearTicks marks about count round values, whole ones only if whole is set.
func linearTicks(low, high float64, count int, whole bool) (ticks []plot.Tick) {
	step := roundStep(high/float64(count) - low/float64(count))
	if whole {
		step = max(step, 1)
	}
	first := math.Ceil(low / step)
	for i := range count + 1 {
		if value := (first + float64(i)) * step; value <= high+step*1e-9 {
			ticks = append(ticks, plot.Tick{Value: min(max(value, low), high), Label: tickLabel(value, step, max(-low, high))})
		}
	}
	return ticks
}

// tickLabel writes a multiple of step in few characters, in a unit that suits the largest
// value on its axis. Close ticks, such as years, are written in full.
func tickLabel(value, step, largest float64) string {
	if value == 0 {
		return "0"
	}
	if largest >= 1e15 || largest < 1e-5 {
		return strconv.FormatFloat(value, 'g', 2+int(math.Log10(largest/step)), 64)
	}
	suffix := ""
	for i, unit := range []float64{1e12, 1e9, 1e6, 1e3} {
		if largest >= max(unit, 1e4) && step >= unit/100 {
			value, step, suffix = value/unit, step/unit, "TBMk"[i:i+1]
			break
		}
	}
	decimals := max(0, -int(math.Floor(math.Log10(step)+1e-9)))
	return strconv.FormatFloat(value, 'f', decimals, 64) + suffix
}

// logTicks marks powers of ten, and the round values between them where there is room.
func logTicks(low, high float64, count int) (ticks []plot.Tick) {
	decades := math.Log10(high) - math.Log10(low)
	if decades < 1 {
		return linearTicks(low, high, count, false)
	}
	multiples, stride := []float64{1}, int(math.Ceil(decades/float64(count)))
	if 3*decades <= float64(count) {
		multiples = []float64{1, 2, 5}
	}
	for exponent := int(math.Floor(math.Log10(low))); math.Pow10(exponent) <= high; exponent += stride {
		for _, multiple := range multiples {
			if value := multiple * math.Pow10(exponent); value >= low && value <= high {
				ticks = append(ticks, plot.Tick{Value: value, Label: tickLabel(value, value, value)})
			}
		}
	}
	return ticks
}

const (
	minute = 60
	hour   = 60 * minute
	day    = 24 * hour
	month  = 365.25 * day / 12
)

// roundDuration returns a round number of seconds that is at least rough. Beyond a day it is
// whole weeks, so that every bin of that width has the same days of the week.
func roundDuration(rough float64) float64 {
	for _, step := range []float64{1, 2, 5, 15, 30, minute, 2 * minute, 5 * minute, 15 * minute, 30 * minute,
		hour, 3 * hour, 6 * hour, 12 * hour, day, 2 * day} {
		if step >= rough {
			return step
		}
	}
	return 7 * day * math.Ceil(rough/(7*day))
}

// timeTicks marks at most count round moments, given in seconds since 1970.
func timeTicks(low, high float64, count int) (ticks []plot.Tick) {
	rough := (high - low) / float64(count)
	if rough > 14*day {
		return calendarTicks(low, high, count, rough/month)
	}
	step, lastDay := roundDuration(rough), 0
	for value := math.Ceil(low/step) * step; value <= high; value += step {
		at, layout := time.Unix(int64(value), 0).UTC(), "15:04"
		if step < minute {
			layout = time.TimeOnly
		}
		if step >= day {
			layout = time.DateOnly
		} else if at.YearDay() != lastDay {
			layout += "\n" + time.DateOnly
		}
		ticks, lastDay = append(ticks, plot.Tick{Value: value, Label: at.Format(layout)}), at.YearDay()
	}
	return ticks
}

// calendarTicks marks the starts of months or years that are at least roughMonths apart.
func calendarTicks(low, high float64, count int, roughMonths float64) (ticks []plot.Tick) {
	months, layout := 12*int(max(1, roundStep(roughMonths/12))), "2006"
	for _, step := range []int{6, 3, 2, 1} {
		if float64(step) >= roughMonths {
			months, layout = step, "Jan 2006"
		}
	}
	start := time.Unix(int64(low), 0).UTC()
	first := (start.Year()*12 + int(start.Month()) - 1) / months * months
	for i := range count + 2 {
		at := time.Date(0, time.Month(1+first+i*months), 1, 0, 0, 0, 0, time.UTC)
		if value := float64(at.Unix()); value >= low && value <= high {
			ticks = append(ticks, plot.Tick{Value: value, Label: at.Format(layout)})
		}
	}
	return ticks
}
