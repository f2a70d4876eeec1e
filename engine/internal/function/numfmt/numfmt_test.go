package numfmt

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/lakebook/lakebook/engine/types"
)

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, text := range []string{
		"9999999.99", "FM9,999,990.00", "$9G999G999D99PR", "S0000000.00", "9999999.99MI", "FM9999999.999S",
		"9999999V99", "L9999999.99", "9999999.99C", "9.999999999EEEE", "TM", "TME",
	} {
		model, err := Compile(text, Locale{Point: ',', Group: '.', Currency: "kr"})
		if err != nil {
			t.Fatal(err)
		}
		for range 2000 {
			limit := int64(math.Pow10(1 + random.IntN(8)))
			want := types.NewDecimal(random.Int64N(2*limit)-limit, 2)
			written := model.Append(nil, want)
			if got, ok := model.Parse(written); !ok || got.Cmp(want) != 0 {
				t.Fatalf("%s: %s was written as %q and read as %s", text, want, written, got)
			}
			if !model.compact && model.notation <= scientific && len(written) != model.width() {
				t.Fatalf("%s: %q is not %d wide", text, written, model.width())
			}
		}
	}
}

func FuzzModel(f *testing.F) {
	f.Add("FM$9,990.00PR", "<$1,234.50>")
	f.Add("0XXX", "ff")
	f.Fuzz(func(t *testing.T, format, text string) {
		d, isNumber := Parse([]byte(text))
		if got, ok := ParseFloat([]byte(text)); isNumber {
			if want, err := strconv.ParseFloat(text, 64); !ok || err == nil && got != want {
				t.Fatalf("%q was read as the float %v", text, got)
			}
		} else {
			d = types.Decimal{} // One that overflows is refused, and never written.
		}
		if back, ok := types.ScanDecimal(AppendDefault(nil, d)); !ok || back.Cmp(d) != 0 {
			t.Fatalf("%s is written as %s", d, AppendDefault(nil, d))
		}
		if model, err := Compile(format, American()); err == nil {
			model.Parse([]byte(text))
			model.Parse(model.Append(nil, d))
		}
	})
}
