package datefmt

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/lakebook/lakebook/engine/types"
)

func randomMoment(random *rand.Rand) types.Moment {
	const margin = 2 * types.SecondsPerDay
	return types.Moment{
		Seconds: types.FirstSecond + margin + random.Int64N(types.LastSecond-types.FirstSecond-2*margin),
		Nanos:   random.Int32N(1e9),
		Offset:  random.Int32N(1500) - 720,
	}
}

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	random, reader := rand.New(rand.NewPCG(1, 1)), NewReader(types.Moment{})
	for _, text := range []string{
		`YYYY-MM-DD"T"HH24:MI:SS.FFTZH:TZM`,
		"YYYYMMDDHH24MISSFF9TZHTZM",
		"FXDD Mon YYYY HH:MI:SSXFF A.M. TZR",
		"FMDay, Month DD, YYYY BC HH12:MI:SS.FF pm TZH:TZM",
		"J SSSSS FF TZR",
		"DDD/YYYY D HH24 MI SS FF TZR",
		"DD rm YYYY TS FF TZR",
	} {
		model, err := Compile(text, types.NanoScale)
		if err != nil {
			t.Fatal(err)
		}
		for range 2000 {
			want := randomMoment(random)
			written := model.Append(nil, want)
			if got, err := reader.Read(written, model); got != want {
				t.Fatalf("%s: %+v was written as %q and read as %+v (%v)", text, want, written, got, err)
			}
		}
	}
}

func TestLayoutAgreesWithTheGeneralCode(t *testing.T) {
	random, reader := rand.New(rand.NewPCG(3, 3)), NewReader(types.Moment{})
	for _, text := range []string{"YYYYMMDD", "DD/MM/YYYY HH24:MI", `FXYYYY-MM-DD"T"HH24:MI:SS.FF3`} {
		fast, _ := Compile(text, 6)
		general := *fast
		if general.layout = nil; fast.layout == nil {
			t.Fatalf("%s has no layout", text)
		}
		for range 3000 {
			moment := randomMoment(random)
			written := fast.Append(nil, moment)
			if want := general.Append(nil, moment); string(written) != string(want) {
				t.Fatalf("%s: wrote %q, want %q", text, written, want)
			}
			written[random.IntN(len(written))] = "0123456789 -/x"[random.IntN(14)]
			got, err := reader.Read(written, fast)
			if want, wantErr := reader.Read(written, &general); got != want || err != wantErr {
				t.Fatalf("%s: read %q as %+v (%v), want %+v (%v)", text, written, got, err, want, wantErr)
			}
		}
	}
}

func TestISOAgreesWithPackageTime(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for n := range 4000 {
		want := randomMoment(random)
		want.Offset *= int32(n % 2)
		text := time.Unix(want.Seconds, int64(want.Nanos)).In(time.FixedZone("", int(want.Offset)*60)).Format(time.RFC3339Nano)
		if got, ok := ParseISO([]byte(text)); !ok || got != want {
			t.Fatalf("%s was read as %+v", text, got)
		}
	}
	for _, text := range []string{"2023-02-29", "2024-13-01", "0000-01-01", "2024-01-01 24:00:00", "2024-01-01x", "05-JAN-24", "2024-1-1", ""} {
		if got, ok := ParseISO([]byte(text)); ok {
			t.Errorf("%q was read as %+v", text, got)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("DD-MON-RR HH.MI.SSXFF AM TZR", "05-JAN-24 03.04.05.6 PM +01:00")
	f.Add("", "2024-01-05T10:20:30.75Z")
	f.Add("Ddspth Year", "P1DT2.5S")
	f.Fuzz(func(t *testing.T, format, text string) {
		_, _ = ParseDaySecond([]byte(text))
		_, _ = ParseYearMonth([]byte(text))
		model, err := Compile(format, 6)
		if err != nil {
			return
		}
		model.Append(nil, types.Moment{Seconds: types.LastSecond})
		if format == "" {
			model = nil
		}
		m, err := NewReader(types.Moment{Seconds: 17e8}).Read([]byte(text), model)
		if err == nil && (m.Local() < types.FirstSecond || m.Local() > types.LastSecond) {
			t.Fatalf("%q by %q is outside the calendar: %+v", text, format, m)
		}
	})
}
