package exec

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/exec/agg"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/source"
)

// grouping is the wanted part of an Aggregate node.
type grouping struct {
	keys          []plan.Expr
	calls         []plan.AggregateCall
	columns, want []*plan.Column
	to            consumer
}

// aggregate tries in memory first. If the groups outgrow it, the input is read again: that
// costs little, since it happens early in any input that is much too large.
func (x *execution) aggregate(n *plan.Aggregate, want []*plan.Column, to consumer) error {
	g := &grouping{want: want, to: to}
	for _, key := range n.Keys {
		g.columns, g.keys = append(g.columns, key.Column), append(g.keys, key.Expr)
	}
	for _, call := range n.Calls {
		if slices.Contains(want, call.Column) {
			g.columns, g.calls = append(g.columns, call.Column), append(g.calls, call)
		}
	}
	if x.limited[n] && len(g.keys) > 0 && len(g.calls) == 0 {
		return x.streamDistinct(n, g)
	}
	if scan, ok := n.Input.(*plan.Scan); ok && len(n.Keys) == 0 && scan.Sample == nil {
		x.demands[scan] = demandsOf(g.calls)
		defer delete(x.demands, scan)
	}
	hasDistinct := slices.ContainsFunc(g.calls, isSeparable)
	depth := maxDepth * mem.Bit(len(n.Keys) == 0 && !hasDistinct)
	inputs := agg.InputsOf(g.keys, g.calls)
	from := x.evaluating(n.Input, inputs)
	if !x.tooLarge[n] {
		if fits, err := x.groupInMemory(g, from, depth); fits {
			return err
		}
		x.tooLarge[n] = true
	}
	if hasDistinct {
		return x.produce(withoutDistinct(n, g.calls), want, to)
	}
	return x.groupInParts(g, from, inputs, maxParts/2, depth)
}

func (x *execution) groupInMemory(g *grouping, from feed, depth int) (fits bool, err error) {
	if err := x.ctx.Err(); err != nil {
		return true, err
	}
	a := agg.New(g.keys, g.calls, x.Settings, x.allowance(depth))
	defer a.Close()
	var groups source.Scan
	if err = from(newSink(
		func(worker int) push { return a.Worker(worker).Push },
		func(worker, morsel int) error { a.Worker(worker).EndMorsel(morsel); return nil },
	)); err == nil {
		err = x.timed(func() (err error) { groups, err = a.Finish(x.ctx); return err })
	}
	if err != nil {
		return !shouldDivide(err, depth) || !a.WasRefused(), err
	}
	x.noteMemory(a.Memory())
	return true, x.read(groups, g.columns, g.want, g.to)
}

func (x *execution) groupInParts(g *grouping, from feed, inputs []plan.Expr, n, depth int) error {
	keys := make([]int, len(g.keys))
	for k := range keys {
		keys[k] = k
	}
	parts, file, err := x.partition(from, inputs, n, byHash(keys, n, depth))
	defer file.Close()
	for i := 0; i < n && err == nil; i++ {
		fits := true
		if parts[i].rows > 0 {
			fits, err = x.groupInMemory(g, x.replaying(parts[i]), depth+1)
		}
		if !fits {
			const bytesPerGroup = 128
			err = x.groupInParts(g, x.replaying(parts[i]), inputs, x.partsFor(parts[i], bytesPerGroup), depth+1)
		}
	}
	return err
}

func isSeparable(call plan.AggregateCall) bool {
	_, hasFormula := agg.FormulaOf(call)
	return hasFormula && agg.IsDistinct(call) && call.Keep == plan.KeepAll
}

// withoutDistinct returns a plan for the same calls in which each DISTINCT is a grouping of
// its own. That divides by value, and so can spill even if all the rows are in one group.
func withoutDistinct(n *plan.Aggregate, calls []plan.AggregateCall) plan.Node {
	var whole plan.Node = &plan.Aggregate{Input: n.Input, Keys: n.Keys, Calls: slices.DeleteFunc(slices.Clone(calls), isSeparable)}
	for _, call := range calls {
		if !isSeparable(call) {
			continue
		}
		pairs := &plan.Aggregate{Input: n.Input}
		counted := &plan.Aggregate{Input: pairs}
		joined := &plan.Join{Left: whole, Right: counted}
		for _, key := range n.Keys {
			copied := &plan.Column{Typ: key.Column.Typ}
			pairs.Keys = append(pairs.Keys, plan.Assignment{Column: copied, Expr: key.Expr})
			counted.Keys = append(counted.Keys, plan.Assignment{Column: copied, Expr: copied})
			joined.Keys = append(joined.Keys, plan.JoinKey{Left: key.Column, Right: copied, NullsMatch: true})
		}
		value := &plan.Column{Typ: call.Args[0].Type()}
		pairs.Keys = append(pairs.Keys, plan.Assignment{Column: value, Expr: call.Args[0]})
		if call.Args, call.Distinct = []plan.Expr{value}, false; agg.IsDistinct(call) {
			call.Name = "COUNT"
		}
		counted.Calls, whole = []plan.AggregateCall{call}, joined
	}
	return whole
}
