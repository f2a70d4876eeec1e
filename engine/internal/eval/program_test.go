package eval

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

func column(kind types.Kind) *plan.Column { return &plan.Column{Typ: types.Of(kind)} }

func number(coefficient int64, scale int) plan.Expr {
	return plan.NewConst(types.NewExact(types.Number, types.NewDecimal(coefficient, scale)))
}

func text(s string) plan.Expr { return plan.NewConst(types.NewText(s)) }

func when(condition, result, otherwise plan.Expr) plan.Expr {
	return &plan.Case{Whens: []plan.When{{Condition: condition, Result: result}}, Else: otherwise, Typ: result.Type()}
}

func compare(left plan.Expr, op plan.CompareOp, right plan.Expr) plan.Expr {
	return &plan.Compare{Op: op, Left: left, Right: right}
}

// checkAgainstPlain runs an expression over some batches, with every means to spare work and with none.
func checkAgainstPlain(t *testing.T, e plan.Expr, columns []*plan.Column, batches []*vector.Batch) {
	t.Helper()
	fast, plain, kind := Compile([]plan.Expr{e}, columns, config.Settings{}), compilePlain(e, columns), e.Type().Kind
	var refuting Selector
	if kind == types.Boolean {
		refuting = compileSelector(e, false, columns, config.Settings{})
	}
	for _, in := range batches {
		want, wantErr := plain.Run(in)
		got, err := fast.Run(in)
		if (err == nil) != (wantErr == nil) {
			t.Fatalf("got error %v, want %v", err, wantErr)
		} else if err != nil {
			continue
		}
		var refuted vector.Selection
		for i := range in.Rows {
			a, b := got.Columns[0].Value(i, kind), want.Columns[0].Value(i, kind)
			if types.Compare(a, b) != 0 {
				t.Fatalf("row %d is %v, want %v", i, a, b)
			}
			if !b.IsNull() && !b.IsTrue() {
				refuted = append(refuted, uint16(i))
			}
		}
		if refuting != nil {
			if rows, err := refuting.Select(in); err != nil || !slices.Equal(rows, refuted) {
				t.Fatalf("false for %v (%v), want %v", rows, err, refuted)
			}
		}
	}
}

func TestSparedWorkChangesNothing(t *testing.T) {
	a, b, at, day := column(types.Number), column(types.Number), column(types.Timestamp), column(types.Date)
	first, second := column(types.Varchar), column(types.Varchar)
	random, words := rand.New(rand.NewPCG(1, 1)), vector.FromValues(types.Varchar, types.NewText("1"), types.Value{}, types.NewText("25"), types.NewText("x"))
	var batches []*vector.Batch
	for n := range 60 {
		in := vector.NewBatch(6)
		in.Rows = 40
		in.Columns[4].MakeCodes(in.Rows, words)
		in.Columns[5].MakeCodes(in.Rows, words)
		for i := range in.Rows {
			in.Columns[0].AppendInt((random.Int64N(41)-20)<<(n%7/6*55), n%3)
			in.Columns[1].AppendInt(random.Int64N(16)+int64(n%5), 0)
			in.Columns[2].AppendInt(random.Int64N(8e11)-4e11, 6)
			in.Columns[3].AppendInt((random.Int64N(200)-100)*1800, 0)
			in.Columns[4].Codes[i], in.Columns[5].Codes[i] = random.Uint32N(3), random.Uint32N(4)
		}
		in.Columns[n%4].NullFlags()[random.IntN(in.Rows)] = true
		if n%10 == 9 {
			in.Columns[4] = in.Columns[4].Flat(&vector.Vector{})
		}
		batches = append(batches, in)
	}
	f := func(name string, args ...plan.Expr) plan.Expr { return plan.Apply(name, args...) }
	ratio, isNull := f("/", a, b), &plan.IsNull{Arg: a}
	cases := map[string]plan.Expr{
		"costly call":       f("LN", b),
		"of a sum":          f("SQRT", f("ABS", f("+", a, b))),
		"guarded":           when(compare(b, plan.Greater, number(0, 0)), f("LN", f("/", f("ABS", f("+", a, number(1, 5))), b)), b),
		"month":             f("TO_CHAR", at, text("YYYY-MM")),
		"hour":              compare(f("TO_NUMBER", f("TO_CHAR", at, text("HH24"))), plan.Less, number(9, 0)),
		"day and minute":    f("+", f("TRUNC", at), f("EXTRACT", text("MINUTE"), at)),
		"day and instant":   compare(f("TRUNC", day), plan.Equal, day),
		"labels":            f("||", first, f("UPPER", second)),
		"unused label":      f("||", f("TO_NUMBER", first), second),
		"either label":      &plan.Or{Terms: []plan.Expr{compare(first, plan.Equal, text("1")), compare(second, plan.Greater, first)}},
		"nvl":               when(isNull, b, a),
		"nullif":            when(compare(f("*", a, b), plan.Equal, b), &plan.Const{Typ: a.Typ}, f("*", a, b)),
		"two quotients":     compare(ratio, plan.LessOrEqual, f("/", b, number(-4, 0))),
		"quotient equality": compare(f("*", ratio, b), plan.Equal, a),
	}
	hours := f("*", f("-", day, f("TRUNC", at)), number(24, 0))
	for _, rounding := range []string{"ROUND", "TRUNC", "FLOOR", "CEIL"} {
		cases[rounding+" of a quotient"] = f(rounding, ratio)
		cases[rounding+" of a percentage"] = f(rounding, f("*", number(100, 0), ratio), number(1, 0))
		cases[rounding+" of hours"] = f(rounding, hours)
		cases[rounding+" of a root"] = f(rounding, f("SQRT", f("/", f("ABS", a), b)), number(1, 0))
		cases[rounding+" of a logarithm"] = f(rounding, f("LOG", number(2, 0), f("/", b, f("+", f("ABS", a), number(1, 0)))))
	}
	for name, e := range cases {
		t.Run(name, func(t *testing.T) { checkAgainstPlain(t, e, []*plan.Column{a, b, at, day, first, second}, batches) })
	}
}

func TestFullMemos(t *testing.T) {
	n := column(types.Number)
	for name, rowsPerValue := range map[string]int{"is abandoned": 1, "starts afresh": leastRowsPerKey + 1} {
		var batches []*vector.Batch
		for row := 0; row < (mostMemoKeys+2*config.MaxBatchRows)*rowsPerValue; {
			in := vector.NewBatch(1)
			for ; in.Rows < config.MaxBatchRows; in.Rows, row = in.Rows+1, row+1 {
				in.Columns[0].AppendInt(int64(row/rowsPerValue), 0)
			}
			batches = append(batches, in)
		}
		t.Run(name, func(t *testing.T) { checkAgainstPlain(t, plan.Apply("/", n, number(8, 0)), []*plan.Column{n}, batches) })
	}
}
