package orc

import (
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/lakebook/lakebook/engine/internal/format"
	"github.com/lakebook/lakebook/engine/internal/format/formattest"
	"github.com/lakebook/lakebook/engine/internal/mem"
)

func fixture(t testing.TB, name string) []byte {
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestRowsAreReadWhateverTheVersionAndTheBatches(t *testing.T) {
	want := []string{
		`0|1000000000000|NULL|red|0|-299999999999999999999.75|1969-12-31 23:59:50.25|NULL`,
		`1|-31|FALSE|NULL|0.5|-199999999999999999999.75|1969-12-31 23:59:52.25|{"n":[1],"m":{"1":"x"}}`,
		`1067|1000000000000|FALSE|blue|2.5|0.25|1970-01-01 00:35:24.25|{"n":[1,null],"m":{"1":"x"}}`,
		`2994|36|TRUE|NULL|3|200000000000000000000.25|1970-01-01 01:39:38.25|{"n":[],"m":{"1":"x"}}`,
	}
	for _, name := range []string{"v11-zlib.orc", "v12-zstd.orc"} {
		for _, batchRows := range []int{7, 2048} {
			budget := mem.NewBudget(1 << 30)
			got, err := formattest.Rows(orc{budget}, fixture(t, name), batchRows, func(row int) bool { return row < 2 || row == 1067 || row == 2994 })
			if err != nil || !slices.Equal(got, want) || budget.Used() != 0 {
				t.Errorf("%s in batches of %d: got %q, %v, with %d bytes still held", name, batchRows, got, err, budget.Used())
			}
		}
	}
}

func TestStripesHaveBounds(t *testing.T) {
	file, err := orc{mem.NewBudget(1 << 30)}.Open(format.InMemory("file", fixture(t, "v12-zstd.orc")))
	if err != nil {
		t.Fatal(err)
	}
	if id := file.Statistics(1, 0); id.Min.String() != "1000" || id.Max.String() != "1999" || !id.NoNulls {
		t.Errorf("the second stripe's ids are %+v", id)
	}
	if colour := file.Statistics(1, 3); !colour.Min.IsNull() || colour.Max.Text != "red" || colour.NoNulls {
		t.Errorf("its colours, some of them empty, are %+v", colour)
	}
}

func TestJulianDaysKeepTheirDates(t *testing.T) {
	const julianFirstOfYearOne, gregorianFirstOfYearOne = -719164, -719162
	if got := (&file{julian: true}).gregorian(julianFirstOfYearOne); got != gregorianFirstOfYearOne {
		t.Errorf("got day %d", got)
	}
}

func FuzzDamageIsAnErrorOrAValue(f *testing.F) {
	whole, r := fixture(f, "small.orc"), rand.New(rand.NewPCG(1, 1))
	for range 600 {
		damaged := slices.Clone(whole)
		damaged[r.IntN(len(damaged))] = byte(r.Uint32())
		f.Add(damaged)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		budget := mem.NewBudget(64 << 20)
		if _, err := formattest.Rows(orc{budget}, data, 50, formattest.Every); budget.Used() != 0 {
			t.Errorf("%d bytes are still held after %v", budget.Used(), err)
		}
	})
}
