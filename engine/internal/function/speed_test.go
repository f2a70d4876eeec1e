package function

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

const batchRows = config.MaxBatchRows

type sampleColumn struct {
	kind   types.Kind
	vector *vector.Vector
}

// eachCommonCall gives run a function that evaluates one batch, for each call that is common in queries.
func eachCommonCall(tb testing.TB, run func(name string, evaluate func())) {
	random := rand.New(rand.NewPCG(1, 1))
	column := func(kind types.Kind, text func() string) sampleColumn {
		v := vector.New(kind)
		for range batchRows {
			value, _ := Env{}.ParseValue(kind, text())
			v.AppendValue(value)
		}
		return sampleColumn{kind, v}
	}
	constant := func(kind types.Kind, text string) sampleColumn {
		c, expanded := column(kind, func() string { return text }), &vector.Vector{}
		vector.Gather(expanded, c.vector, make([]uint16, batchRows))
		return sampleColumn{kind, expanded}
	}
	text, integer := func(s string) sampleColumn { return constant(varchar, s) }, func(s string) sampleColumn { return constant(number, s) }
	word := func() string {
		return []string{"quick", "special", "deposits", "sleep", "above", "the", "final", "requests", "slyly", "ironic"}[random.IntN(10)]
	}
	price := func() string { return fmt.Sprintf("%d.%02d", random.IntN(10000), 1+random.IntN(99)) }
	instant := func() string {
		return types.NewExact(timestamp, types.NewDecimal(17e14+random.Int64N(6e13), 6)).String()
	}
	var (
		prices, floats, priceTexts = column(number, price), column(double, price), column(varchar, price)
		counts                     = column(number, func() string { return fmt.Sprint(1 + random.IntN(50)) })
		times, dates, timeTexts    = column(timestamp, instant), column(date, instant), column(varchar, instant)
		emails                     = column(varchar, func() string { return fmt.Sprintf("%s%d@%s.com", word(), random.IntN(1e5), word()) })
		comments                   = column(varchar, func() string { return fmt.Sprintln(word(), word(), word(), word(), word(), word(), word()) })
		documents                  = column(varchar, func() string { return fmt.Sprintf(`{"tags":["%s"],"item":{"price":%s}}`, word(), price()) })
	)
	for _, c := range []struct {
		name, function string
		args           []sampleColumn
	}{
		{"add", "-", []sampleColumn{integer("1"), prices}},
		{"multiply", "*", []sampleColumn{prices, prices}},
		{"divide by 100", "/", []sampleColumn{prices, integer("100")}},
		{"divide", "/", []sampleColumn{prices, counts}},
		{"mod", "MOD", []sampleColumn{counts, integer("7")}},
		{"round", "ROUND", []sampleColumn{prices, integer("1")}},
		{"round double", "ROUND", []sampleColumn{floats, integer("1")}},
		{"floor double", "FLOOR", []sampleColumn{floats}},
		{"ln", "LN", []sampleColumn{counts}},
		{"to double", "TO_BINARY_DOUBLE", []sampleColumn{prices}},
		{"double to number", "TO_NUMBER", []sampleColumn{floats}},
		{"to number", "TO_NUMBER", []sampleColumn{priceTexts}},
		{"number to char", "TO_CHAR", []sampleColumn{prices, text("FM9,990.00")}},
		{"integer to char", "TO_CHAR", []sampleColumn{counts}},
		{"to timestamp", "TO_TIMESTAMP", []sampleColumn{timeTexts}},
		{"to timestamp by model", "TO_TIMESTAMP", []sampleColumn{timeTexts, text("YYYY-MM-DD HH24:MI:SS.FF")}},
		{"month to char", "TO_CHAR", []sampleColumn{times, text("YYYY-MM")}},
		{"hour to char", "TO_CHAR", []sampleColumn{times, text("HH24")}},
		{"time to char", "TO_CHAR", []sampleColumn{times, text("YYYY-MM-DD HH24:MI:SS")}},
		{"trunc day", "TRUNC", []sampleColumn{times}},
		{"trunc month", "TRUNC", []sampleColumn{times, text("MM")}},
		{"extract year", "EXTRACT", []sampleColumn{text("YEAR"), dates}},
		{"extract hour", "EXTRACT", []sampleColumn{text("HOUR"), times}},
		{"add months", "ADD_MONTHS", []sampleColumn{dates, integer("1")}},
		{"add days", "+", []sampleColumn{dates, integer("1")}},
		{"upper", "UPPER", []sampleColumn{emails}},
		{"initcap", "INITCAP", []sampleColumn{emails}},
		{"length", "LENGTH", []sampleColumn{emails}},
		{"trim", "TRIM", []sampleColumn{emails}},
		{"substr", "SUBSTR", []sampleColumn{emails, integer("1"), integer("2")}},
		{"substr varying", "SUBSTR", []sampleColumn{emails, counts}},
		{"instr", "INSTR", []sampleColumn{emails, text("@")}},
		{"replace", "REPLACE", []sampleColumn{emails, text("."), text("_")}},
		{"translate", "TRANSLATE", []sampleColumn{emails, text("@."), text("_")}},
		{"lpad", "LPAD", []sampleColumn{priceTexts, integer("10"), text("0")}},
		{"concat", "||", []sampleColumn{priceTexts, text("-"), emails}},
		{"like prefix", "LIKE", []sampleColumn{emails, text("final%")}},
		{"like contains", "LIKE", []sampleColumn{comments, text("%sleep the%")}},
		{"like segments", "LIKE", []sampleColumn{comments, text("%special%requests%")}},
		{"regexp like", "REGEXP_LIKE", []sampleColumn{emails, text(`^[a-z]+[0-9]+@[a-z]+\.(com|org)$`)}},
		{"regexp like words", "REGEXP_LIKE", []sampleColumn{comments, text(`final (deposits|requests)`)}},
		{"regexp like any", "REGEXP_LIKE", []sampleColumn{comments, text(`furious|pending|bold`), text("i")}},
		{"regexp substr", "REGEXP_SUBSTR", []sampleColumn{emails, text(`[^@]+$`)}},
		{"regexp replace", "REGEXP_REPLACE", []sampleColumn{emails, text(`[^0-9]`)}},
		{"json value", "JSON_VALUE", []sampleColumn{documents, text("$.item.price")}},
	} {
		call, args := Call{Name: c.function}, columns{}
		for _, arg := range c.args {
			call.Args, args = append(call.Args, types.Of(arg.kind)), append(args, arg.vector)
		}
		scalar, err := Env{}.Resolve(call)
		if err != nil {
			tb.Fatal(err)
		}
		kernel, out := scalar.NewKernel(), &vector.Vector{}
		run(c.name, func() {
			if err := kernel(args, batchRows, out); err != nil {
				tb.Fatal(err)
			}
		})
	}
}

func TestKernelsDoNotAllocate(t *testing.T) {
	eachCommonCall(t, func(name string, evaluate func()) {
		if n := testing.AllocsPerRun(2, evaluate); n > 0 {
			t.Errorf("%s: %v allocations in a batch", name, n)
		}
	})
}

func BenchmarkKernels(b *testing.B) {
	eachCommonCall(b, func(name string, evaluate func()) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				evaluate()
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*batchRows), "ns/row")
		})
	})
}
