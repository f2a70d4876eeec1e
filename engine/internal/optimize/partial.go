package optimize

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/function"
	"github.com/lakebook/lakebook/engine/internal/plan"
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

// isDecomposable reports whether a call can be computed from its results for parts of the group.
func isDecomposable(call plan.AggregateCall) bool {
	if call.Distinct || len(call.OrderBy) > 0 || slices.ContainsFunc(call.Args, plan.IsVolatile) {
		return false
	}
	kind := call.Column.Typ.Kind
	return slices.Contains([]string{"COUNT", "SUM", "MIN", "MAX"}, call.Name) ||
		call.Name == "AVG" && (kind == types.Number || kind == types.BinaryDouble)
}

// decompose adds the stages of a decomposable call.
func (s *split) decompose(call plan.AggregateCall) error {
	if call.Name != "AVG" {
		s.results = append(s.results, plan.Assignment{Column: call.Column, Expr: s.combined(call.Name, call.Args, call.Column.Typ)})
		return nil
	}
	t := call.Column.Typ
	sum, count := s.combined("SUM", call.Args, t), s.combined("COUNT", call.Args, types.Of(types.Number))
	var env function.Env
	divide, err := env.Resolve(function.Call{Name: "/", Args: []types.Type{t, t}})
	if err != nil {
		return err
	}
	convert, err := env.Convert(count.Type(), t)
	if convert != nil {
		count = &plan.Call{Fn: convert, Args: []plan.Expr{count}}
	}
	// With a count of 0 the sum is NULL, and so is the quotient.
	s.results = append(s.results, plan.Assignment{Column: call.Column, Expr: &plan.Call{Fn: divide, Args: []plan.Expr{sum, count}}})
	return err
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
		if call.Name == name && isDecomposable(call) && slices.EqualFunc(call.Args, args, plan.Identical) {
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
