package bind

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

// rankFormula gives a rank as an aggregate, or "" for a function that is none. In it, :1 is 1 for a
// row that sorts before the hypothetical one, :2 is also 1 for a tie, and :3 stands for the row's keys.
func rankFormula(name string) string {
	switch name {
	case "RANK":
		return "COUNT(:1) + 1"
	case "DENSE_RANK":
		return "APPROX_COUNT_DISTINCT(NVL2(:1, :3, NULL)) + 1"
	case "PERCENT_RANK":
		return "COUNT(:1) / GREATEST(COUNT(*), 1)"
	case "CUME_DIST":
		return "(COUNT(:2) + 1) / (COUNT(*) + 1)"
	}
	return ""
}

// hypotheticalRank binds RANK(values) WITHIN GROUP (ORDER BY keys), or one of its kin: the rank that
// a row of those values would have, were it added to the group.
func (c *clause) hypotheticalRank(name string, e *syntax.Call) (plan.Expr, error) {
	if len(e.Args) != len(e.WithinGroup) || e.Over != nil || e.Keep != nil || e.Distinct {
		return nil, sqlerr.At(e.At, wrongArgumentCount, "invalid arguments for %s as an aggregate", name).
			WithHint("Write %s(value, ...) WITHIN GROUP (ORDER BY key, ...), with a value for each key.", name)
	}
	one := &syntax.Literal{Place: e.Place, Kind: syntax.NumberLiteral, Text: "1"}
	keys := &syntax.Call{Place: e.Place, Name: []syntax.Ident{{Place: e.Place, Name: "JSON_ARRAY"}}, JSON: &syntax.JSONOptions{OnNull: "NULL"}}
	var before, notAfter syntax.Expr = &syntax.Literal{Place: e.Place}, one // For a row that ties on every key.
	for i, key := range slices.Backward(e.WithinGroup) {
		value := e.Args[i].Value
		before, notAfter = orderedBy(key, value, one, before), orderedBy(key, value, one, notAfter)
		keys.Args = append(keys.Args, syntax.Arg{Value: instantOf{key.Expr}})
	}
	return c.formula(rankFormula(name), &syntax.Call{Place: e.Place, Filter: e.Filter, Args: []syntax.Arg{{Value: before}, {Value: notAfter}, {Value: keys}}})
}

// orderedBy writes the CASE that gives earlier if a key sorts before a value, tied if they tie, and otherwise NULL.
func orderedBy(key syntax.OrderItem, value, earlier, tied syntax.Expr) syntax.Expr {
	at := syntax.Place{At: value.Span()}
	less, null := &syntax.Binary{Place: at, Op: "<", Left: key.Expr, Right: value}, &syntax.Is{Place: at, Operand: value, What: "NULL"}
	if key.Desc {
		less.Op = ">"
	}
	if key.NullsFirst {
		null.Operand = key.Expr
	}
	same := &syntax.Unary{Place: at, Op: "NOT", Operand: &syntax.Distinct{Place: at, Left: key.Expr, Right: value}}
	return &syntax.Case{Place: at, Whens: []syntax.When{{Test: same, Result: tied}, {Test: less, Result: earlier}, {Test: null, Result: earlier}}}
}
