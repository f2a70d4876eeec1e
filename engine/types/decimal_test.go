package types

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/cockroachdb/apd/v3"
)

// Big returns d as a number of arbitrary precision.
func (d Decimal) Big() *apd.Decimal {
	big := &apd.Decimal{Negative: d.negative, Exponent: d.exponent}
	var low apd.BigInt
	big.Coeff.SetUint64(d.hi).Lsh(&big.Coeff, 64).Add(&big.Coeff, low.SetUint64(d.lo))
	return big
}

// randomNumber favours the digits that make carries and ties.
func randomNumber(random *rand.Rand) string {
	alphabet := []string{"0123456789", "9", "09", "05", "49"}[random.IntN(5)]
	digits := make([]byte, 1+random.IntN([]int{4, 20, 45}[random.IntN(3)]))
	for i := range digits {
		digits[i] = alphabet[random.IntN(len(alphabet))]
	}
	spread := []int{1, 6, 45}[random.IntN(3)]
	return []string{"", "-"}[random.IntN(2)] + string(digits) + "e" + strconv.Itoa(random.IntN(2*spread)-spread)
}

func checkAgainstApd(t *testing.T, x, y string, scale int) {
	a, errA := ParseDecimal(x)
	b, errB := ParseDecimal(y)
	if errA != nil || errB != nil {
		return
	}
	context := apd.BaseContext.WithPrecision(DecimalDigits)
	context.Rounding = apd.RoundHalfUp
	check := func(name string, got Decimal, compute func(want *apd.Decimal) (apd.Condition, error)) {
		var want apd.Decimal
		if _, err := compute(&want); err != nil || int(want.NumDigits())+int(want.Exponent) <= minMagnitude {
			return
		}
		if got.Big().Cmp(&want) != 0 || got.Big().NumDigits() > DecimalDigits || got.isZero() && got.negative {
			t.Fatalf("%s of %s and %s (scale %d) = %s, want %s", name, x, y, scale, got, &want)
		}
	}
	check("parse", a, func(d *apd.Decimal) (apd.Condition, error) { _, c, err := context.SetString(d, x); return c, err })
	check("sum", a.Add(b), func(d *apd.Decimal) (apd.Condition, error) { return context.Add(d, a.Big(), b.Big()) })
	check("difference", a.Sub(b), func(d *apd.Decimal) (apd.Condition, error) { return context.Sub(d, a.Big(), b.Big()) })
	check("product", a.Mul(b), func(d *apd.Decimal) (apd.Condition, error) { return context.Mul(d, a.Big(), b.Big()) })
	if b.Sign() != 0 {
		check("quotient", a.Quo(b), func(d *apd.Decimal) (apd.Condition, error) { return context.Quo(d, a.Big(), b.Big()) })
		check("remainder", a.Rem(b), func(d *apd.Decimal) (apd.Condition, error) {
			return context.WithPrecision(300).Rem(d, a.Big(), b.Big())
		})
	}
	for _, digits := range []uint32{35, DecimalDigits} {
		check("root", a.Abs().Sqrt(int(digits)), func(d *apd.Decimal) (apd.Condition, error) {
			_, _ = context.WithPrecision(120).Sqrt(d, a.Abs().Big()) // A failure shows as a wrong value.
			return context.WithPrecision(digits).Round(d, d)
		})
	}
	check("rounding", a.Round(scale), func(d *apd.Decimal) (apd.Condition, error) { return context.Quantize(d, a.Big(), int32(-scale)) })
	if got, want := a.Cmp(b), a.Big().Cmp(b.Big()); got != want || (want == 0) != (a.Normalize() == b.Normalize()) {
		t.Fatalf("%s compares with %s as %d, want %d", x, y, got, want)
	}
	if back, _ := ParseDecimal(a.String()); back.Cmp(a) != 0 {
		t.Fatalf("%s is written as %s", x, a)
	}
	if want, _ := strconv.ParseFloat(a.String(), 64); a.Float64() != want {
		t.Fatalf("%s as a float = %v, want %v", x, a.Float64(), want)
	}
	scaled := a.Mul(NewDecimal(1, -scale))
	want, err := strconv.ParseInt(scaled.String(), 10, 64)
	if got, ok := a.Int64(scale); (scaled.Sign() == a.Sign()) && (ok != (err == nil) || ok && got != want) {
		t.Fatalf("%s at scale %d = %d, %v", x, scale, got, ok)
	}
	if hi, lo, ok := a.Int128(scale); ok && NewDecimal128(hi, lo, scale).Cmp(a) != 0 {
		t.Fatalf("%s does not survive 128 bits at scale %d", x, scale)
	}
}

func TestDecimalAgreesWithApd(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 40000 {
		checkAgainstApd(t, randomNumber(random), randomNumber(random), random.IntN(30)-8)
	}
}

func FuzzDecimal(f *testing.F) {
	f.Add("111111111111111111", "1", int8(0)) // Its root is all but a tie.
	f.Add("-9223372036854775808", "1e-60", int8(0))
	f.Fuzz(func(t *testing.T, x, y string, scale int8) { checkAgainstApd(t, x, y, int(scale)) })
}

// FuzzQuotients holds the assembly and the portable loop to the digits of Quo.
func FuzzQuotients(f *testing.F) {
	for seed := range uint64(30) {
		f.Add(seed, []int64{math.MinInt64, 1e15, 1e15 - 1, 0, -3}[seed%5])
	}
	f.Fuzz(func(t *testing.T, seed uint64, odd int64) {
		random := rand.New(rand.NewPCG(seed, 3))
		shortest := random.IntN(30)
		operand := func() int64 {
			if random.IntN(4) == 0 {
				return int64(powersOfTen[random.IntN(15)])*(1+random.Int64N(9)) + random.Int64N(3) - 1
			}
			return int64(random.Uint64()) >> (shortest + random.IntN(64-shortest))
		}
		var a, b []int64
		for range 1 + random.IntN(300) {
			a, b = append(a, operand()), append(b, operand())
		}
		a[random.IntN(len(a))], b[random.IntN(len(b))] = odd, odd
		quotients, twins := make([]Decimal, len(a)), make([]Decimal, len(a))
		Quotients(quotients, a, b, -2)
		divideWords(twins, a, b, -2)
		for i, got := range quotients {
			if b[i] == 0 {
				continue
			}
			want := NewDecimal(a[i], 2).Quo(NewDecimal(b[i], 0)).Normalize()
			if got.Normalize() != want || twins[i].Normalize() != want || got.Sign() != want.Sign() {
				t.Fatalf("%d / %d / 100 = %s, and %s by the twin; want %s", a[i], b[i], got, twins[i], want)
			}
		}
	})
}

func TestTotalRoundsOnlyAtTheEnd(t *testing.T) {
	random, exactly := rand.New(rand.NewPCG(4, 4)), apd.BaseContext.WithPrecision(200)
	for range 300 {
		var halves [2]Total
		var want apd.Decimal
		for range 50 {
			d := NewDecimal(random.Int64N(2e9)-1e9+random.Int64N(2)*9e8, random.IntN(12)).Quo(NewDecimal(1+random.Int64N(30), 0))
			halves[random.IntN(2)].Add(d)
			_, _ = exactly.Add(&want, &want, d.Big())
		}
		rounded, _ := ScanDecimal(want.String())
		if got := halves[0].Plus(halves[1]).Round(); got.Cmp(rounded) != 0 {
			t.Fatalf("got %s, want %s", got, &want)
		}
	}
}

func TestTotalOfFarApartNumbersKeepsTheLargest(t *testing.T) {
	var total Total
	for range 1000 {
		total.Add(NewDecimal(9, -100))
		total.Add(NewDecimal(1, 100))
	}
	if want := NewDecimal(9, -103); total.Round().Cmp(want) != 0 {
		t.Errorf("got %s, want %s", total.Round(), want)
	}
}

func TestParseDecimalRefuses(t *testing.T) {
	for _, text := range []string{"", "-", ".", "1e", "e5", "1.2.3", "1 ", "0x10", "1e126", "1e99999999999999999999", "1" + strings.Repeat("0", 200)} {
		if d, err := ParseDecimal(text); err == nil {
			t.Errorf("%q was read as %s", text, d)
		}
	}
}

func TestFloatsSurviveDecimal(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 5000 {
		f := random.NormFloat64() * math.Pow10(random.IntN(200)-100)
		if d, err := DecimalFromFloat(f); err != nil || d.Float64() != f {
			t.Fatalf("%v became %s (%v)", f, d, err)
		}
	}
}

func TestDecimalArithmeticDoesNotAllocate(t *testing.T) {
	a, b := NewDecimal(1234567, 2), NewDecimal(-7, 0)
	if n := testing.AllocsPerRun(10, func() { third := a.Quo(b); _ = third.Mul(third).Add(a).Quo(third).Round(20).Cmp(a) }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkDecimal(b *testing.B) {
	x, y := NewDecimal(123456789, 2), NewDecimal(4567, 2)
	long, other, total := x.Quo(y), y.Quo(x), Total{}
	for name, operation := range map[string]func() Decimal{
		"add":         func() Decimal { return x.Add(y) },
		"add long":    func() Decimal { return long.Add(other) },
		"total":       func() Decimal { total.Add(long); total.Add(other); return long },
		"as float":    func() Decimal { return NewDecimal(int64(long.Float64()), 0) },
		"times":       func() Decimal { return x.Mul(y) },
		"times long":  func() Decimal { return long.Mul(y) },
		"divide":      func() Decimal { return x.Quo(y) },
		"divide long": func() Decimal { return x.Quo(long) },
		"root":        func() Decimal { return x.Sqrt(35) },
		"round long":  func() Decimal { return long.Round(2) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				operation()
			}
		})
	}
}
