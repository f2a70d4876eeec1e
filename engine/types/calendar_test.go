package types

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"
)

func TestCalendarAgreesWithPackageTime(t *testing.T) {
	for days := int64(-900_000); days < 3_100_000; days += 13 {
		want := time.Unix(days*SecondsPerDay, 0).UTC()
		year, month, day := DateOfDay(days)
		isoYear, week := ISOWeek(days)
		wantYear, wantWeek := want.ISOWeek()
		if time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC) != want || day != want.Day() ||
			DayOfDate(year, month, day) != days || DayOfSecond(want.Unix()-1) != days-1 ||
			Weekday(days) != int(want.Weekday()) || isoYear != wantYear || week != wantWeek ||
			DaysInMonth(year, month) != want.AddDate(0, 1, -day).Day() && day <= 28 {
			t.Fatalf("day %d is %v, not %d-%d-%d in week %d-%d", days, want, year, month, day, isoYear, week)
		}
	}
}

func TestMomentsSurviveDecimal(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for range 5000 {
		m := Moment{
			Seconds: FirstSecond + random.Int64N(LastSecond-FirstSecond),
			Nanos:   random.Int32N(1e9) * random.Int32N(2),
			Offset:  (random.Int32N(1919) - 959) * random.Int32N(2),
		}
		if got := MomentOf(m.Decimal()); got != m {
			t.Fatalf("%+v came back as %+v", m, got)
		}
	}
}

func TestValueText(t *testing.T) {
	for want, value := range map[string]Value{
		"NULL":                       {},
		"TRUE":                       NewBool(true),
		"-0.05":                      NewExact(Number, NewDecimal(-500, 4)),
		"1200":                       NewExact(Number, NewDecimal(12, -2)),
		"0.1":                        {Kind: BinaryFloat, Float: float64(float32(0.1))},
		"1e+300":                     NewDouble(1e300),
		"-Infinity":                  NewDouble(math.Inf(-1)),
		"NaN":                        NewDouble(math.NaN()),
		"00FF":                       {Kind: Raw, Text: "\x00\xff"},
		"0001-01-01 00:00:00":        NewExact(Date, NewDecimal(FirstSecond, 0)),
		"1969-12-31 23:59:59.75":     NewExact(Timestamp, NewDecimal(-25, 2)),
		"1969-12-31 20:30:00 -03:30": NewExact(TimestampTZ, Moment{Offset: -210}.Decimal()),
		"-01-02":                     NewExact(IntervalYM, NewDecimal(-14, 0)),
		"+01 00:00:01.5":             NewExact(IntervalDS, NewDecimal(864015, 1)),
	} {
		if got := value.String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
