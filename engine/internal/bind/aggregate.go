package bind

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/eval"
	"github.com/lakebook/lakebook/engine/internal/function"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/syntax"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

func isPercentile(name string) bool { return name == "PERCENTILE_CONT" || name == "PERCENTILE_DISC" }

func isOrdered(name string) bool { return name == "LISTAGG" || isPercentile(name) }

// aggregate adds a call to the block's grouping, and returns the column of its result.
func (c *clause) aggregate(e *syntax.Call) (plan.Expr, error) {
	if !c.allows(allowAggregates) {
		return c.aggregateOfOuterBlock(e)
	}
	k, g := c.block, &c.block.grouping
	var before steps
	inside := k.clause("an aggregate's argument", c.allowed&allowAliases|inAggregate, &before)
	if inside.only = c.only; c.allows(allowWindows) && g.sets != nil {
		inside.allowed |= allowAggregates
	}
	g.named++
	mentioned, named := len(k.scope.mentions), g.named
	call, err := inside.aggregateCall(e)
	if err != nil {
		return nil, err
	}
	k.scope.mentions = k.scope.mentions[:mentioned]

	calls, stage := &g.calls, &k.beforeGrouping
	if g.named > named {
		calls, stage = &g.outerCalls, &k.beforeWindows
	}
	if i := slices.IndexFunc(*calls, func(other plan.AggregateCall) bool { return sameCall(other, call) }); i >= 0 {
		return (*calls)[i].Column, nil
	}
	*calls, *stage = append(*calls, call), append(*stage, before...)
	if len(*calls) > maxAggregates {
		return nil, sqlerr.At(e.At, tooComplex, "a query block can have at most %d aggregates", maxAggregates)
	}
	return call.Column, nil
}

// aggregateOfOuterBlock binds an aggregate that its own clause cannot have. In a subquery of a
// clause that can, such as HAVING, it may be over that block's rows.
func (c *clause) aggregateOfOuterBlock(e *syntax.Call) (plan.Expr, error) {
	switch {
	case c.allows(inAggregate) && c.block.grouping.sets == nil:
		return nil, sqlerr.At(e.At, nestedWithoutGroupBy, "nested group function without GROUP BY")
	case c.allows(inAggregate):
		return nil, sqlerr.At(e.At, nestedTooDeeply, "group function is nested too deeply")
	}
	s := c.scope
	for s != nil && s.around == nil {
		s = s.outer
	}
	if s != nil && s.around.allows(allowAggregates) && !e.Star {
		if result, err := s.around.aggregate(e); err == nil {
			s.uses++
			return result, nil
		}
	}
	err := sqlerr.At(e.At, aggregateNotAllowed, "group function is not allowed in %s", c.name)
	if c.name == "WHERE" {
		err = err.WithHint("A condition on groups goes in HAVING.")
	}
	return nil, err
}

// aggregateCall binds the arguments and the order of an aggregate or an analytic function.
func (c *clause) aggregateCall(e *syntax.Call) (call plan.AggregateCall, err error) {
	call = plan.AggregateCall{Name: dotted(e.Name), Distinct: e.Distinct}
	order := e.WithinGroup
	if e.Keep != nil {
		if order, call.Keep = e.Keep.OrderBy, plan.KeepFirst; e.Keep.Last {
			call.Keep = plan.KeepLast
		}
	}
	args, err := c.exprs(argumentsOf(e)...)
	if err != nil {
		return call, err
	}
	if call.OrderBy, err = sortKeys(order, c.expr); err != nil {
		return call, err
	}
	if isPercentile(call.Name) {
		if len(order) != 1 {
			return call, sqlerr.At(e.At, missingWithinGroup, "%s needs WITHIN GROUP (ORDER BY value), with one value", call.Name)
		}
		args = append(args, call.OrderBy[0].Expr)
	}
	fn, args, err := c.resolve(e.At, function.Call{Name: call.Name}, args)
	if err != nil {
		return call, err
	}
	if call.Args, call.Column = args, newColumn(call.Name, fn.Result); isPercentile(call.Name) {
		call.Args, call.OrderBy[0].Expr = args[:1], args[1]
	} else if call.OrderBy = instantOrder(call.OrderBy); isCount(call.Name) {
		call.Args = instants(args)
	}
	if err := foldSetting(&call, e); err != nil {
		return call, err
	}
	if c.only != nil {
		restrict(&call, c.only)
	}
	if e.Filter != nil {
		condition, err := c.predicate(e.Filter)
		if err != nil {
			return call, err
		}
		restrict(&call, condition)
	}
	return call, nil
}

// foldSetting evaluates a percentile's fraction or LISTAGG's separator, which must be constant.
func foldSetting(call *plan.AggregateCall, e *syntax.Call) error {
	last := len(call.Args) - 1
	if !isPercentile(call.Name) && (call.Name != "LISTAGG" || last == 0) {
		return nil
	}
	at := e.Args[last].Value.Span()
	if !isConstant(call.Args[last]) {
		return sqlerr.At(at, mustBeConstant, "this argument of %s should be a constant", call.Name)
	}
	value, err := eval.Constant(call.Args[last])
	if err != nil {
		return err
	}
	if isPercentile(call.Name) && (value.Exact.Sign() < 0 || value.Exact.Cmp(integer(1).Value.Exact) > 0) {
		return sqlerr.At(at, sqlerr.ArgumentOutOfRange, "argument %s is out of range: a percentile is from 0 to 1", value)
	}
	call.Args[last] = &plan.Const{Value: value, Typ: call.Args[last].Type()}
	return nil
}

// restrict hides from a call the rows that fail condition, by giving it NULL for them.
func restrict(call *plan.AggregateCall, condition plan.Expr) {
	if len(call.Args) == 0 {
		call.Args = []plan.Expr{integer(1)}
	}
	value := &call.Args[0]
	if isPercentile(call.Name) {
		value = &call.OrderBy[0].Expr
	}
	*value = choose(condition, *value, null((*value).Type()))
	if call.Keep != plan.KeepAll { // Hidden rows must not be the ones that are kept.
		hiddenLast := plan.SortKey{Expr: choose(condition, integer(0), integer(1)), Descending: call.Keep == plan.KeepLast}
		call.OrderBy = slices.Insert(call.OrderBy, 0, hiddenLast)
	}
}

func sameCall(a, b plan.AggregateCall) bool {
	return a.Name == b.Name && a.Distinct == b.Distinct && a.Keep == b.Keep &&
		slices.EqualFunc(a.Args, b.Args, plan.Identical) && sameOrder(a.OrderBy, b.OrderBy)
}

func sameOrder(a, b []plan.SortKey) bool {
	return slices.EqualFunc(a, b, func(x, y plan.SortKey) bool {
		return x.Descending == y.Descending && x.NullsFirst == y.NullsFirst && plan.Identical(x.Expr, y.Expr)
	})
}
