package optimize

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/types"
)

// split is an Aggregate taken apart into three stages: partial groups, which are finer than the
// real ones; the real groups, which combine those; and what is computed from that.
type split struct {
	partial, final *plan.Aggregate
	results        []plan.Assignment
	padded         bool // An outer join between the stages may give a row with no partial results.
}

// ignoresDuplicates reports whether a call gives the same however often each row occurs.
func ignoresDuplicates(call plan.AggregateCall) bool {
	return call.Distinct && call.Name != "LISTAGG" || call.Name == "MIN" || call.Name == "MAX" || call.Name == "APPROX_COUNT_DISTINCT"
}

// isBasic reports whether a call is a plain count, sum, mean or extreme.
func isBasic(call plan.AggregateCall) bool {
	kind := call.Column.Typ.Kind
	return seesEveryRow(call) && (slices.Contains([]string{"COUNT", "SUM", "MIN", "MAX"}, call.Name) ||
		call.Name == "AVG" && (kind == types.Number || kind == types.BinaryDouble))
}

func seesEveryRow(call plan.AggregateCall) bool {
	return !call.Distinct && len(call.OrderBy) == 0 && !slices.ContainsFunc(call.Args, plan.IsVolatile)
}

// decomposes reports whether a call can be computed from results for the partial groups. A spread
// magnifies any rounding of those, so it must be of floats, whose sums are passed on with their
// errors, or of numbers whose products are exact.
func (s *split) decomposes(call plan.AggregateCall) bool {
	return isBasic(call) || plan.SpreadSums(call) != nil && seesEveryRow(call) &&
		all(call.Args, func(arg plan.Expr) bool { return arg.Type().Kind.IsFloat() || isShortNumber(s.partial.Input, arg) })
}

// isShortNumber reports whether e is a column of n that holds no long quotients: one with a
// declared precision, or with none in the lake, where that means integers.
func isShortNumber(n plan.Node, e plan.Expr) bool {
	column, ok := e.(*plan.Column)
	if !ok || column.Typ.Kind != types.Number || column.Typ.Precision > types.DecimalDigits/2 {
		return false
	}
	if scan, ok := n.(*plan.Scan); ok {
		return column.Typ.Precision > 0 || scan.Table.Describe().Storage == source.External
	}
	input, same := sourceOf(n, column)
	return input != nil && isShortNumber(input, same)
}

// stage adds a call's stages, or reports that it has none. Its arguments must be computable in the
// partial stage, unless it can wait for the final one, where it meets each value less often.
func (s *split) stage(call plan.AggregateCall, computable func(plan.Expr) bool) bool {
	switch {
	case s.decomposes(call) && all(call.Args, computable):
		s.decompose(call)
	case ignoresDuplicates(call) && len(call.OrderBy) == 0 && !slices.ContainsFunc(call.Args, mayTellZerosApart):
		s.keep(allOf(call.Args))
		s.final.Calls = append(s.final.Calls, call)
	default:
		return false
	}
	return true
}

// mayTellZerosApart reports whether e computes from floats, whose 0 and -0 are the same as keys.
func mayTellZerosApart(e plan.Expr) bool {
	_, isColumn := e.(*plan.Column)
	return !isColumn && slices.ContainsFunc(plan.AddColumns(nil, e), func(c *plan.Column) bool { return c.Typ.Kind.IsFloat() })
}

// decompose adds the stages of a decomposable call.
func (s *split) decompose(call plan.AggregateCall) {
	var result plan.Expr
	switch sums, t := plan.SpreadSums(call), call.Column.Typ; {
	case sums != nil:
		result = addCall(s.final, call.Name+plan.OfSums, s.partialSums(sums, t), t)
	case call.Name == "AVG": // With a count of 0 the sum is NULL, and so is the quotient.
		result = plan.Apply("/", s.combined("SUM", call.Args, t), s.combined("COUNT", call.Args, types.Of(types.Number)))
	default:
		result = s.combined(call.Name, call.Args, t)
	}
	s.results = append(s.results, plan.Assignment{Column: call.Column, Expr: result})
}

// partialSums returns the arguments that plan.OfSums describes.
func (s *split) partialSums(sums [][]plan.Expr, t types.Type) []plan.Expr {
	args := []plan.Expr{addCall(s.partial, "COUNT", sums[0], types.Of(types.Number))}
	for _, factors := range sums {
		if t.Kind.IsFloat() {
			args = append(args, addCall(s.partial, plan.HighSum, factors, t), addCall(s.partial, plan.LowSum, factors, t))
		} else {
			args = append(args, addCall(s.partial, "SUM", factors, t))
		}
	}
	return args
}

// combined returns the value of COUNT, SUM, MIN or MAX over a real group.
func (s *split) combined(name string, args []plan.Expr, t types.Type) plan.Expr {
	var part plan.Expr = addCall(s.partial, name, args, t)
	if name != "COUNT" {
		return addCall(s.final, name, []plan.Expr{part}, t)
	}
	if s.padded && len(args) == 0 {
		part = coalesce(part, integer(1))
	}
	total := addCall(s.final, "SUM", []plan.Expr{part}, t)
	if s.padded || len(s.final.Keys) == 0 {
		return coalesce(total, integer(0))
	}
	return total
}

// addCall returns the column of a plain call, which it adds unless the aggregate has it.
func addCall(n *plan.Aggregate, name string, args []plan.Expr, t types.Type) *plan.Column {
	for _, call := range n.Calls {
		if call.Name == name && seesEveryRow(call) && slices.EqualFunc(call.Args, args, plan.Identical) {
			return call.Column
		}
	}
	column := newColumn(name, t)
	n.Calls = append(n.Calls, plan.AggregateCall{Column: column, Name: name, Args: slices.Clone(args)})
	return column
}

// key returns the partial stage's column for an expression that it groups by.
func (s *split) key(e plan.Expr) *plan.Column {
	for _, key := range s.partial.Keys {
		if plan.Identical(key.Expr, e) {
			return key.Column
		}
	}
	column, ok := e.(*plan.Column)
	if !ok {
		column = newColumn("KEY", e.Type())
	}
	s.partial.Keys = append(s.partial.Keys, plan.Assignment{Column: column, Expr: e})
	return column
}

// keep makes the partial stage group by the columns of its input that e uses, so that e can still
// be evaluated above it.
func (s *split) keep(e plan.Expr) {
	for _, column := range plan.AddColumns(nil, e) {
		if offers(s.partial.Input, column) {
			s.key(column)
		}
	}
}
