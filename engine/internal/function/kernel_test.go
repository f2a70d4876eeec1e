package function

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

var someTexts = strings.Split("a|ab| ab |Malmö|ÉÉ|abcabcabcabcabcabcabc|%|%b%|a%|%c|a_%|%abcabcabc%|abcabcabc%|12.50|-3|1e3|"+
	"2024-02-29|2024-03-05 10:20:30.75 +02:00|YYYY-MM|HH24:MI|MM|IW|Q|YEAR|MONTH|DAY|HOUR|999.99|b+|[^a]|(a.)c|i|-|Monday|Asia/Tokyo|"+
	`{"a":[1,2]}|$.a[0]|$..a|1 02:03:04|1-06|MD5|EST|pdt|GMT|AST|cdt`, "|")

// randomValue favours the values at which a fast path must give way.
func randomValue(random *rand.Rand, kind types.Kind, style int) types.Value {
	n := random.Int64N(41) - 20
	switch {
	case kind.IsBytes():
		return types.Value{Kind: kind, Text: someTexts[random.IntN(len(someTexts))]}
	case kind.IsFloat():
		special := []float64{math.NaN(), math.Inf(1), 1e20, 0.285, 2.675, 0}[random.IntN(6)]
		return types.Value{Kind: kind, Float: []float64{float64(n) / 8, float64(n) * 1.005, float64(n*n*n) / 1000, special}[style]}
	case kind.IsDatetime():
		m := types.Moment{Seconds: random.Int64N(8e9) - 4e9}
		if kind != date {
			m.Nanos = int32(style * 125e6)
		}
		if kind == zoned {
			m.Offset = int32(n * 30)
		}
		return types.NewExact(kind, m.Decimal())
	case kind != number:
		return types.NewExact(kind, types.NewDecimal(n&1+n*int64(style*style)*int64(kind-boolean), 0))
	}
	huge := []int64{math.MaxInt64, math.MinInt64, 1 << 62, 3037000500, -1}[random.IntN(5)]
	return types.NewExact(kind, []types.Decimal{
		types.NewDecimal(n/4, 0), types.NewDecimal(n*25, 2), types.NewDecimal(huge, 0), whole(int(n)).Quo(whole(7)),
	}[style])
}

// randomColumn is often constant. It keeps a value under each NULL, which kernels must ignore.
func randomColumn(random *rand.Rand, kind types.Kind, rows int) *vector.Vector {
	v, style, isConstant := vector.New(kind), random.IntN(4), random.IntN(2) == 0
	value := randomValue(random, kind, style)
	for range rows {
		if v.AppendValue(value); !isConstant {
			value = randomValue(random, kind, style)
		}
	}
	if random.IntN(4) == 0 {
		v.NullFlags()[random.IntN(rows)] = true
	}
	return v
}

// rowByRow evaluates each row alone, from its values, with every fast path off.
func rowByRow(call Call, args columns, rows int) (results []types.Value, err error) {
	scalar, _ := Env{Now: time.Unix(17e8, 0), NoFastPaths: true}.Resolve(call)
	var out vector.Vector
	for i := range rows {
		row := make(columns, len(args))
		for n, arg := range args {
			row[n] = vector.FromValues(call.Args[n].Kind, arg.Value(i, call.Args[n].Kind))
		}
		if err := scalar.NewKernel()(row, 1, &out); err != nil {
			return nil, err
		}
		results = append(results, out.Value(0, scalar.Result.Kind))
	}
	return results, nil
}

func randomCall(random *rand.Rand, d *Declaration) Call {
	randomType := func() types.Type {
		return finest([]types.Kind{varchar, number, types.Kind(1 + random.IntN(int(daySecond)))}[random.IntN(3)])
	}
	call := Call{Name: d.Name, Default: d.hasDefault && random.IntN(3) == 0}
	if strings.Contains(d.Syntax, "type") {
		call.Target = []types.Type{randomType(), {Kind: number, Precision: 3, Scale: 1}, {Kind: types.Char, Length: 4}, {Kind: timestamp}}[random.IntN(4)]
	}
	for range random.IntN(strings.Count(d.Params, ",") + 3) {
		call.Args = append(call.Args, randomType())
	}
	return call
}

// A batch must give what its rows give alone, whatever its neighbours and however it is held.
func TestBatchesAgreeWithPlainRows(t *testing.T) {
	const rows = 5
	env := Env{Now: time.Unix(17e8, 0)}
	for name, d := range loadCatalog().byName {
		if name != d.Name || d.Class != ScalarClass || d.volatile {
			continue
		}
		random, kernels, compared := rand.New(rand.NewPCG(1, uint64(len(d.Summary)))), map[string]Kernel{}, 0
		var out vector.Vector
		for try := 0; try < 1000 || compared == 0 && try < 50000; try++ {
			call := randomCall(random, d)
			scalar, err := env.Resolve(call)
			if err != nil {
				continue
			}
			call.Args = scalar.Args
			args := make(columns, len(call.Args))
			for n, arg := range call.Args {
				args[n] = randomColumn(random, arg.Kind, rows)
			}
			// Kernels are reused, so that what they remember is tested too.
			key := fmt.Sprint(call)
			if scalar, _ = env.Resolve(call); kernels[key] == nil {
				kernels[key] = scalar.NewKernel()
			}
			want, wantErr := rowByRow(call, args, rows)
			if err := kernels[key](args, rows, &out); (err == nil) != (wantErr == nil) {
				t.Fatalf("%v: the batch gave error %v, its rows %v", call, err, wantErr)
			}
			for i, value := range want {
				got := out.Value(i, scalar.Result.Kind)
				if types.Compare(got, value) != 0 || out.Len() != rows || got.Kind.IsBytes() && got.Text == "" || scalar.Strict && anyNull(args, i) && !got.IsNull() {
					t.Fatalf("%v of %v = %v in a batch, and %v alone", call, valuesAt(call, args, i), got, value)
				}
				compared++
			}
		}
		if compared == 0 {
			t.Errorf("%s never gave a result", d.Name)
		}
	}
}

func valuesAt(call Call, args columns, i int) (values []types.Value) {
	for n, arg := range args {
		values = append(values, arg.Value(i, call.Args[n].Kind))
	}
	return values
}

func TestIntegersSurviveText(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	var numbers, texts, back vector.Vector
	for digits := range 17 {
		limit := vector.Pow10(digits)
		for i := range numbers.MakeInts(200, 0) {
			numbers.Ints[i] = []int64{0, limit - 1, limit / 10, random.Int64N(limit) >> random.IntN(30)}[min(i, 3)]
		}
		if !writeIntegers(&numbers, &texts) || !readIntegers(&texts, &back) {
			t.Fatalf("numbers of %d digits were declined", digits)
		}
		for i, n := range numbers.Ints {
			if string(texts.Text(i)) != fmt.Sprint(n) || back.Ints[i] != n {
				t.Fatalf("%d was written as %s, and read as %d", n, texts.Text(i), back.Ints[i])
			}
		}
	}
	for _, text := range []string{"-1", "1.5", "1/", ":", " 1", "x23456789", "12345678901234567", "1\xb1"} {
		if readIntegers(vector.FromValues(varchar, types.NewText(text)), &back) {
			t.Errorf("%q was read as %d", text, back.Ints[0])
		}
	}
}
