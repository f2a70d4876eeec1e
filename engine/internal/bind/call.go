package bind

import (
	"slices"
	"strings"

	"github.com/lakebook/lakebook/engine/internal/function"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
	"github.com/lakebook/lakebook/engine/types"
)

func (c *clause) call(e *syntax.Call) (plan.Expr, error) {
	name := dotted(e.Name)
	d := function.Lookup(name)
	if d == nil {
		at := sqlerr.Span{Start: e.Name[0].At.Start, End: e.Name[len(e.Name)-1].At.End}
		return nil, sqlerr.Place(function.Unknown(name), at)
	}
	if e.WithinGroup != nil && rankFormula(name) != "" {
		return c.hypotheticalRank(name, e)
	}
	if err := checkClauses(e, d); err != nil {
		return nil, err
	}
	switch {
	case d.Formula != "":
		return c.formula(d.Formula, e)
	case e.Over != nil:
		return c.analytic(d, e)
	case d.Class == function.AggregateClass:
		return c.aggregate(e)
	case name == "GROUPING" || name == "GROUPING_ID" || name == "GROUP_ID":
		return c.groupingFunction(name, e)
	case d.Bare && strings.HasSuffix(name, "TIMESTAMP") && len(e.Args) == 1:
		return c.nowWithPrecision(name, e)
	case name == "JSON_TABLE":
		return nil, sqlerr.At(e.At, missingExpression, "JSON_TABLE gives rows, so it belongs in FROM")
	case name == "SYS_CONNECT_BY_PATH":
		return c.pathFunction(e)
	case d.Class == function.SyntaxClass:
		return c.guarding(e.At, func() (plan.Expr, error) { return c.conditional(name, e) })
	}
	args, err := c.exprs(append(argumentsOf(e), e.OnError)...)
	if err != nil {
		return nil, err
	}
	if name == "TO_DATE" && len(args) == 1 && args[0].Type().Kind.IsDatetime() {
		return c.dateOfDatetime(args[0], e.At)
	}
	call := function.Call{Name: name, Default: e.OnError != nil}
	if e.JSON != nil {
		if call, err = c.jsonCall(name, *e.JSON, args); err != nil {
			return nil, err
		}
	}
	return c.applyCall(e.At, call, args)
}

// dateOfDatetime keeps as much as the session's format for dates shows, as Oracle does by going
// through text. By default that is the day, here with its century.
func (c *clause) dateOfDatetime(datetime plan.Expr, at sqlerr.Span) (plan.Expr, error) {
	l := c.lowering(at)
	if model := c.env.Functions.Formats.Date; model != "" {
		return l.call("TO_DATE", l.call("TO_CHAR", datetime, text(model))), l.err
	}
	return l.call("TRUNC", datetime), l.err
}

// nowWithPrecision binds SYSTIMESTAMP(n) and its like.
func (b *binder) nowWithPrecision(name string, e *syntax.Call) (plan.Expr, error) {
	digits, err := b.rowCount(e.Args[0].Value, 0)
	if err != nil {
		return nil, err
	}
	if digits < 0 || digits > types.NanoScale {
		return nil, sqlerr.At(e.At, sqlerr.ArgumentOutOfRange, "the precision of %s must be from 0 to %d", name, types.NanoScale)
	}
	l := b.lowering(e.At)
	now := l.call(name)
	return l.resolve(function.Call{Name: "CAST", Target: types.Type{Kind: now.Type().Kind, Scale: int(digits)}}, now), l.err
}

func argumentsOf(e *syntax.Call) []syntax.Expr {
	args := make([]syntax.Expr, len(e.Args), len(e.Args)+1)
	for i, arg := range e.Args {
		args[i] = arg.Value
	}
	return args
}

// checkClauses refuses the clauses that a function cannot take.
func checkClauses(e *syntax.Call, d *function.Declaration) error {
	for _, arg := range e.Args {
		if arg.Name.Name != "" {
			return sqlerr.At(arg.Name.At, namedArgument, "%s does not take named arguments", d.Name).WithHint("Write %s.", d.Signature())
		}
	}
	aggregate, analytic := d.Class == function.AggregateClass, d.Class == function.AnalyticClass
	switch {
	case analytic && e.Over == nil:
		return sqlerr.At(e.At, missingWindow, "missing window specification for %s", d.Name).WithHint("Add OVER (...).")
	case e.Star && d.Name != "COUNT":
		return sqlerr.At(e.At, missingExpression, "missing expression: only COUNT takes *")
	case (d.Class == function.SyntaxClass || d.Formula != "") && !d.Accepts(len(e.Args)), d.Name == "COUNT" && !e.Star && len(e.Args) == 0:
		return sqlerr.At(e.At, wrongArgumentCount, "invalid number of arguments for %s", d.Name).WithHint("Write %s.", d.Signature())
	}
	if e.Distinct && d.Name == "COUNT" && len(e.Args) > 1 {
		return sqlerr.At(e.At, wrongArgumentCount, "COUNT(DISTINCT ...) takes one value").
			WithHint("To count combinations, write SELECT COUNT(*) FROM (SELECT DISTINCT a, b FROM t).")
	}
	for _, option := range []struct {
		name            string
		given, accepted bool
	}{
		{"DISTINCT", e.Distinct, aggregate && (len(e.Args) == 1 || d.Name == "LISTAGG") && !isPercentile(d.Name) && d.Formula == ""},
		{"OVER", e.Over != nil, aggregate || analytic},
		{"FILTER", e.Filter != nil, aggregate},
		{"KEEP", e.Keep != nil, aggregate && !isOrdered(d.Name)},
		{"WITHIN GROUP", e.WithinGroup != nil, takesOrder(d)},
		{"IGNORE NULLS", e.IgnoreNulls, picksRow(d.Name)},
		{"FROM LAST", e.FromLast, d.Name == "NTH_VALUE"},
		{"ON CONVERSION ERROR", e.OnError != nil, d.Class == function.ScalarClass},
	} {
		if option.given && !option.accepted {
			return sqlerr.At(e.At, optionNotAllowed, "%s option not allowed for %s", option.name, d.Name)
		}
	}
	return nil
}

func (c *clause) cast(e *syntax.Cast) (plan.Expr, error) {
	args, err := c.exprs(e.Operand, e.Format, e.OnError)
	if err != nil {
		return nil, err
	}
	call := function.Call{Name: "CAST", Target: e.Type, Default: e.OnError != nil}
	if e.Validate {
		call.Name = "VALIDATE_CONVERSION"
	}
	return c.applyCall(e.At, call, args)
}

// jsonCall describes a call of a JSON function with its clauses.
func (b *binder) jsonCall(name string, options syntax.JSONOptions, args []plan.Expr) (call function.Call, err error) {
	call = function.Call{Name: name, JSON: function.JSONOptions{Wrapper: function.JSONWrapper(options.Wrapper), OnNull: options.OnNull}}
	if options.Returning != nil {
		call.Target = *options.Returning
	}
	for _, arg := range args {
		call.JSON.IsJSON = append(call.JSON.IsJSON, isJSON(arg))
	}
	if call.JSON.OnError, err = b.jsonFallback(options.OnError); err == nil {
		call.JSON.OnEmpty, err = b.jsonFallback(options.OnEmpty)
	}
	return call, err
}

// isJSON reports whether whatever e gives was made by a JSON function.
func isJSON(e plan.Expr) bool {
	switch e := e.(type) {
	case *plan.Column:
		return e.JSON
	case *plan.Call:
		return e.Fn.JSON
	case *plan.Const:
		return e.Value.IsNull()
	case *plan.Case:
		return isJSON(e.Else) && !slices.ContainsFunc(e.Whens, func(when plan.When) bool { return !isJSON(when.Result) })
	}
	return false
}

func (b *binder) jsonFallback(written syntax.JSONFallback) (fallback function.JSONFallback, err error) {
	fallback = function.JSONFallback{Given: written.Raise || written.Value != nil, Raise: written.Raise}
	if written.Value != nil {
		fallback.Value, err = b.valueAs(written.Value, types.Type{})
	}
	return fallback, err
}
