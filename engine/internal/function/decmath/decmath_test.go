package decmath

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/cockroachdb/apd/v3"

	"github.com/lakebook/lakebook/engine/types"
)

func shifted(d decimal, digits int) decimal { return d.Mul(types.NewDecimal(1, -digits)) }

func big(d decimal) *apd.Decimal {
	b, _, _ := apd.NewFromString(d.String()) // A Decimal's text is well formed.
	return b
}

func fromBig(b *apd.Decimal) decimal {
	d, _ := types.ScanDecimal(b.String())
	return d
}

func agree(a, b decimal, digits int) bool {
	difference := a.Sub(b)
	return difference.Sign() == 0 || difference.Magnitude() <= b.Magnitude()-digits+1
}

func TestAgreesWithApd(t *testing.T) {
	random, context := rand.New(rand.NewPCG(1, 1)), apd.BaseContext.WithPrecision(60)
	for n := range 600 {
		x := types.NewDecimal(1+random.Int64N(2e8), 6+random.IntN(12)).Add(whole(n % 2))
		for name, f := range map[string]struct {
			ours   func(decimal) decimal
			theirs func(result, x *apd.Decimal) (apd.Condition, error)
		}{"Sqrt": {Sqrt, context.Sqrt}, "Exp": {Exp, context.Exp}, "Ln": {Ln, context.Ln}} {
			var want apd.Decimal
			if _, err := f.theirs(&want, big(x)); err != nil || !agree(f.ours(x), fromBig(&want), trustedDigits) {
				t.Fatalf("%s(%s) = %s, want %s (%v)", name, x, f.ours(x), &want, err)
			}
		}
	}
}

func TestAngles(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 300 {
		x := types.NewDecimal(random.Int64N(2e6)-1e6, 4)
		sin, cos := Sin(x), Cos(x)
		if math.Abs(sin.Float64()-math.Sin(x.Float64())) > 1e-13 || !agree(sin.Mul(sin).Add(cos.Mul(cos)), whole(1), 34) {
			t.Fatalf("sine and cosine of %s = %s and %s", x, sin, cos)
		}
		if small := shifted(x, -2); !agree(Atan(Tan(small)), small, 33) || !agree(Sin(Asin(small)), small, 33) {
			t.Fatalf("the inverses of %s are %s and %s", small, Atan(Tan(small)), Sin(Asin(small)))
		}
	}
}

func TestWholeAnswersAreExact(t *testing.T) {
	for base := 2; base <= 12; base++ {
		for n := 1; n <= 30; n++ {
			power := Power(whole(base), whole(n))
			if got := Log(whole(base), power); got.Cmp(whole(n)) != 0 {
				t.Errorf("LOG(%d, %s) = %s", base, power, got)
			}
		}
		if got := Power(whole(base*base), types.NewDecimal(5, 1)); got.Cmp(whole(base)) != 0 {
			t.Errorf("POWER(%d, 0.5) = %s", base*base, got)
		}
	}
}

func TestEveryDigitOfLogarithmsAndPowers(t *testing.T) {
	random, context := rand.New(rand.NewPCG(3, 3)), apd.BaseContext.WithPrecision(80)
	check := func(name string, x, got decimal, want *apd.Decimal) {
		t.Helper()
		_, err := context.WithPrecision(trustedDigits).Round(want, want)
		if err != nil || got.Cmp(fromBig(want)) != 0 {
			t.Fatalf("%s of %s = %s, want %s (%v)", name, x, got, want, err)
		}
	}
	for n := range 300 {
		long := types.DecimalFromParts(random.Uint64()>>(2+random.IntN(64)), random.Uint64(), 0, false)
		fraction := shifted(long, -long.Magnitude())
		x := [...]decimal{
			shifted(fraction, random.IntN(240)-120), whole(1).Add(shifted(fraction, -random.IntN(36))),
			whole(1).Sub(shifted(fraction, -random.IntN(36))), types.NewDecimal(1, random.IntN(200)-100), whole(n),
		}[n%5]
		exponent, y := shifted(fraction.Sub(types.NewDecimal(5, 1)), 2-random.IntN(3)*random.IntN(25)), fraction.Neg()
		var want apd.Decimal
		_, _ = context.Ln(&want, big(x)) // A failure shows as a wrong value.
		check("Ln", x, Ln(x), &want)
		_, _ = context.Exp(&want, big(exponent))
		check("Exp", exponent, Exp(exponent), &want)
		_, _ = context.Pow(&want, big(x), big(y))
		check("Power", x, Power(x, y), &want)
	}
}

func BenchmarkLn(b *testing.B) {
	for n := int64(100); b.Loop(); n++ {
		Ln(types.NewDecimal(n, 2))
	}
}

func BenchmarkExp(b *testing.B) {
	for n := int64(0); b.Loop(); n++ {
		Exp(types.NewDecimal(n%1e6, 4))
	}
}
