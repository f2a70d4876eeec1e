package function

import (
	"math"

	"github.com/lakebook/lakebook/engine/internal/function/datefmt"
	"github.com/lakebook/lakebook/engine/internal/simd"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

// refusal turns a fault into the error that users see.
func refusal(fault datefmt.Fault) *sqlerr.Error {
	return sqlerr.New(sqlerr.Code(fault), "%s", fault.Error())
}

// wholeSeconds returns a DATE or TIMESTAMP vector without its fractions, at scale 0.
func wholeSeconds(v, scratch *vector.Vector) *vector.Vector {
	if areWhole(v) {
		return v
	}
	floorSeconds(v, scratch)
	return scratch
}

func floorSeconds(v, out *vector.Vector) {
	switch seconds := out.MakeInts(v.Len(), 0); {
	case v.Form == vector.Decimals:
		for i, d := range v.Decimals {
			seconds[i] = types.MomentOf(d).Seconds
		}
	case v.Scale == 6: // Most files hold microseconds, and a constant divisor is faster.
		for i, n := range v.Ints[:len(seconds)] {
			sign := n >> 63
			seconds[i] = int64(uint64(n^sign)/1e6) ^ sign
		}
	default:
		floorDivide(seconds, v.Ints, vector.Pow10(v.Scale))
	}
	out.InheritNulls(v)
}

// liesWithin reports whether every value of an exact vector is above low and below high.
func liesWithin(v *vector.Vector, low, high types.Decimal) bool {
	within := func(d types.Decimal) bool { return d.Cmp(low) > 0 && d.Cmp(high) < 0 }
	if v.Form == vector.Ints && v.Len() > 0 {
		if least, greatest := simd.Extremes(v.Ints); within(types.NewDecimal(least, v.Scale)) && within(types.NewDecimal(greatest, v.Scale)) {
			return true
		}
	}
	for i := range v.Len() {
		if !isNull(v, i) && !within(v.Decimal(i)) {
			return false
		}
	}
	return true
}

// checkYears refuses a datetime outside the years 1 to 9999.
func checkYears(v *vector.Vector) error {
	justBefore := types.NewDecimal(types.FirstSecond, 0).Sub(types.NewDecimal(1, vector.MaxScale))
	if !liesWithin(v, justBefore, types.NewDecimal(types.LastSecond+1, 0)) {
		return refusal(datefmt.BadYear)
	}
	return nil
}

// checkInterval makes the kernel that drops what an interval cannot hold, and bounds its length.
func checkInterval(r *request) Kernel {
	mode, scale, limit := halfAway, types.NanoScale, types.NewDecimal(1e9*types.SecondsPerDay, 0)
	if r.scalar.Result.Kind == yearMonth {
		mode, scale, limit = towardZero, 0, types.NewDecimal(1e9*12, 0)
	}
	return func(args columns, _ int, out *vector.Vector) error {
		if !liesWithin(args[0], limit.Neg(), limit) {
			return refusal(datefmt.IntervalTooLong)
		}
		return mode.exact(args[0], scale, out)
	}
}

// addDays makes the kernel of date + days, or with a negative sign, date - days.
func addDays(sign int64) maker {
	return func(r *request) Kernel {
		var whole vector.Vector
		return func(args columns, rows int, out *vector.Vector) error {
			dates, days := wholeSeconds(args[0], &whole), args[1]
			if !r.NoFastPaths && areWhole(days) && addMultiple(dates, days, sign*types.SecondsPerDay, out) {
				out.InheritNulls(args...)
				return checkYears(out)
			}
			results := out.MakeInts(rows, 0)
			for i := range results {
				results[i] = dates.Ints[i] + sign*secondsInDays(days.Decimal(i))
			}
			out.InheritNulls(args...)
			return checkYears(out)
		}
	}
}

// secondsInDays rounds to the second. A float will do for that, except near a half.
func secondsInDays(days types.Decimal) int64 {
	const beyondAnyDate = 1e12
	hi, lo, exponent, _ := days.Parts()
	seconds := (float64(int64(hi))*0x1p64 + float64(int64(lo>>1))*2 + float64(int64(lo&1))) * math.Pow10(exponent) * daySeconds
	if nearest := int64(seconds + 0.5); math.Abs(seconds-float64(nearest)) < 0.49 && seconds < beyondAnyDate {
		return nearest * int64(days.Sign())
	}
	return int64(max(-beyondAnyDate, min(days.Mul(whole(daySeconds)).Round(0).Float64(), beyondAnyDate)))
}

// addSeconds makes the kernel of a datetime plus or minus an INTERVAL DAY TO SECOND.
func addSeconds(sign int64) maker {
	return func(r *request) Kernel {
		add := exactly(addInts, decimalSum)(r)
		if sign < 0 {
			add = exactly(subtractInts, decimalDifference)(r)
		}
		mode, scale := halfAway, types.NanoScale
		if r.scalar.Result.Kind == date {
			mode, scale = towardZero, 0
		}
		operands := columns{nil, {}}
		return func(args columns, rows int, out *vector.Vector) error {
			operands[0] = args[0]
			if err := mode.exact(args[1], scale, operands[1]); err != nil {
				return err
			}
			if err := add(operands, rows, out); err != nil {
				return err
			}
			return checkYears(out)
		}
	}
}

// addYearMonth makes the kernel of a datetime plus or minus an INTERVAL YEAR TO MONTH.
func addYearMonth(sign int) maker {
	return pure(func(args columns, rows int, out *vector.Vector) error {
		return eachRow(args, rows, out, vector.Ints, func(i int) error {
			m := momentAt(args[0], i)
			days := types.DayOfSecond(m.Local())
			year, month, day := types.DateOfDay(days)
			year, month, err := shiftMonth(year, month, sign*intOr(args, 1, i, 0))
			if err != nil {
				return err
			}
			if day > types.DaysInMonth(year, month) {
				return refusal(datefmt.NoSuchDay).WithHint("ADD_MONTHS gives the last day of a shorter month.")
			}
			m.Seconds += (types.DayOfDate(year, month, day) - days) * types.SecondsPerDay
			appendMoment(out, m)
			return nil
		})
	})
}

func shiftMonth(year, month, by int) (int, int, error) {
	months := year*12 + month - 1 + by
	if months < 12 || months >= 10000*12 {
		return 0, 0, refusal(datefmt.BadYear)
	}
	return months / 12, months%12 + 1, nil
}

// daysBetween makes the kernel of date - date.
func daysBetween(*request) Kernel {
	var first, second, seconds, days vector.Vector
	return func(args columns, rows int, out *vector.Vector) error {
		a, b := wholeSeconds(args[0], &first).Ints, wholeSeconds(args[1], &second).Ints
		results, differences, remainders := out.MakeInts(rows, 0), seconds.MakeInts(rows, 0), int64(0)
		for i := range results {
			differences[i] = a[i] - b[i]
			results[i] = differences[i] / daySeconds
			remainders |= differences[i] % daySeconds
		}
		if remainders != 0 {
			seconds.InheritNulls(args...)
			divideInts(&seconds, repeated(daySeconds, rows, &days), out)
		}
		out.InheritNulls(args...)
		return nil
	}
}

// repeated makes v so many rows of one whole number.
func repeated(n int64, rows int, v *vector.Vector) *vector.Vector {
	if v.Len() != rows || rows > 0 && v.Ints[0] != n {
		for i := range v.MakeInts(rows, 0) {
			v.Ints[i] = n
		}
	}
	return v
}
