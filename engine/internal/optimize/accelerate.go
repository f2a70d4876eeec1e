package optimize

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/source"
)

// Accelerator is another engine that can run parts of a plan over lake tables.
type Accelerator interface {
	// Threshold returns the bytes, left after pruning, from which that pays.
	Threshold() int64
	// CanEvaluate reports whether a predicate can be sent with a scan. One that can never fails.
	CanEvaluate(ctx context.Context, scan *plan.Scan, predicate plan.Expr) bool
	// Table returns a table of a subplan's rows, in any order, or fails with a source.Obstacle.
	Table(ctx context.Context, root plan.Node, columns []*plan.Column) (source.Table, error)
}

// Accelerate replaces the largest subplans of an optimized query that can be sent by scans of
// their results, and notes why others stay. The accelerator is nil if it is off.
//
// A subplan holds no sort but at its root, and that is done again here, so no order that the
// query asked for is lost.
func Accelerate(ctx context.Context, query *plan.Query, to Accelerator) error {
	forced := query.HasHint("ACCELERATE")
	if to == nil && !forced {
		return nil
	}
	a := &acceleration{optimizer: newOptimizer(ctx, query), to: to, forced: forced}
	switch {
	case to == nil:
		a.note("hint ACCELERATE was not used: the accelerator is off")
	case !slices.ContainsFunc(a.scans(), isInLake):
	case query.HasHint("NO_ACCELERATE"):
		a.stay("the statement has the hint NO_ACCELERATE")
	case !forced && a.streamsToLimit():
		a.stay("the statement stops after its first rows")
	default:
		if err := Estimate(ctx, query); err != nil {
			return err
		}
		for _, branch := range a.plans {
			branch.Plan = a.place(branch.Plan, branch.Columns)
		}
		query.Root = a.main().Plan
		a.dropIdleJoinFilters()
	}
	return a.err
}

type acceleration struct {
	*optimizer
	to     Accelerator
	forced bool
}

func (a *acceleration) stay(reason string) { a.note("not sent to the accelerator: %s", reason) }

func isInLake(scan *plan.Scan) bool { return scan.Table.Describe().Storage == source.External }

// place returns what stands for n, of whose columns those above it use only the wanted.
func (a *acceleration) place(n plan.Node, wanted []*plan.Column) plan.Node {
	if a.isCandidate(n) {
		if sent := a.send(n, wanted); sent != nil {
			return sent
		}
	}
	for _, e := range plan.Exprs(n) {
		wanted = plan.AddColumns(slices.Clip(wanted), *e)
	}
	for _, branch := range branchesOf(n) {
		wanted = slices.Concat(wanted, branch.Columns)
	}
	for _, input := range plan.Inputs(n) {
		*input = a.place(*input, wanted)
	}
	return n
}

// isCandidate reports whether n is made of operators that can be sent, and is worth sending.
func (a *acceleration) isCandidate(n plan.Node) bool {
	var bytes int64
	sendable, reduces := !is[*plan.Project](n) && a.err == nil, false
	walk(n, func(part plan.Node) {
		switch part := part.(type) {
		case *plan.Scan:
			sendable, reduces, bytes = sendable && isInLake(part), reduces || len(part.Filter) > 0, bytes+part.Estimate.Bytes
		case *plan.Sort:
			sendable, reduces = sendable && part == n && part.Top > 0, true
		case *plan.Filter, *plan.Aggregate, *plan.Join:
			reduces = true
		case *plan.Project:
		default:
			sendable = false
		}
	})
	if scan, ok := n.(*plan.Scan); ok && sendable && !a.forced {
		if name := scan.Table.Describe().Name; bytes < a.to.Threshold() {
			a.note("not sent to the accelerator: pruning leaves about %d bytes of %s, and the threshold is %d", bytes, name, a.to.Threshold())
		} else if !reduces {
			a.stay("every row of " + name + " would come back")
		}
	}
	return sendable && (a.forced || reduces && bytes >= a.to.Threshold())
}

// send returns what stands for n if it can be sent, whole or all but a last step, and otherwise nil.
func (a *acceleration) send(n plan.Node, wanted []*plan.Column) plan.Node {
	sort, isSort := n.(*plan.Sort)
	if isSort {
		for _, key := range sort.Keys {
			wanted = plan.AddColumns(slices.Clip(wanted), key.Expr)
		}
	}
	if parts := a.divide(n); parts != nil {
		return parts.send(n, wanted)
	}
	if isSort {
		top := a.remote(sort, wanted)
		if top == nil {
			return nil
		}
		sort.Input = top
		return sort
	}
	if whole := a.remote(n, wanted); whole != nil {
		return whole
	}
	switch n := n.(type) {
	case *plan.Scan:
		return a.sendSomeFilters(n, wanted)
	case *plan.Aggregate:
		return a.sendPartialGroups(n)
	}
	return nil
}

func (a *acceleration) remote(n plan.Node, wanted []*plan.Column) plan.Node {
	scan := &plan.Scan{Columns: offered(n, wanted)}
	for i := range scan.Columns {
		scan.Positions = append(scan.Positions, i)
	}
	var err error
	if scan.Table, err = a.to.Table(a.ctx, n, scan.Columns); err == nil {
		return scan
	}
	if obstacle, ok := errors.AsType[source.Obstacle](err); ok {
		a.stay(obstacle.Error())
	} else {
		a.err = cmp.Or(a.err, err)
	}
	return nil
}

// offered returns those of n's columns that are wanted.
func offered(n plan.Node, wanted []*plan.Column) []*plan.Column {
	columns, _ := partition(n.Output(), func(column *plan.Column) bool { return slices.Contains(wanted, column) })
	return columns
}

// sendSomeFilters keeps here the conjuncts that cannot be sent. The rest cannot fail, so may go first.
func (a *acceleration) sendSomeFilters(scan *plan.Scan, wanted []*plan.Column) plan.Node {
	whole := scan.Filter
	sent, kept := partition(whole, func(e plan.Expr) bool { return a.to.CanEvaluate(a.ctx, scan, e) })
	if len(kept) == 0 || len(sent) == 0 && !a.forced {
		return nil
	}
	scan.Filter = sent
	if rows := a.remote(scan, plan.AddColumns(slices.Clip(wanted), kept...)); rows != nil {
		return withFilter(rows, kept)
	}
	scan.Filter = whole
	return nil
}

// sendPartialGroups groups there by the columns that the keys use, and here by the keys.
func (a *acceleration) sendPartialGroups(n *plan.Aggregate) plan.Node {
	s := a.splitGroups(n, func(s *split, key plan.Expr) plan.Expr {
		s.keep(key)
		return key
	})
	if s == nil || len(s.partial.Keys) == 0 { // With no key, it would give a row even if there were none.
		return nil
	}
	return s.finish(a.remote(s.partial, s.partial.Output()))
}

// splitGroups returns nil unless n's results can be combined from partial ones. Sums of floats
// cannot, since they would be rounded twice. The function adds a key to the partial stage, and
// returns it as the final one computes it.
func (a *acceleration) splitGroups(n *plan.Aggregate, stage func(*split, plan.Expr) plan.Expr) *split {
	combines := func(call plan.AggregateCall) bool {
		return isBasic(call) && (!call.Column.Typ.Kind.IsFloat() || ignoresDuplicates(call))
	}
	if !all(n.Calls, combines) || anyExpr(n, plan.IsVolatile) {
		return nil
	}
	s := &split{partial: &plan.Aggregate{Input: n.Input}, final: &plan.Aggregate{}}
	for _, key := range n.Keys {
		s.final.Keys = append(s.final.Keys, plan.Assignment{Column: key.Column, Expr: stage(s, key.Expr)})
	}
	for _, call := range n.Calls {
		s.decompose(call)
	}
	s.partial.EstimatedRows = n.EstimatedRows
	return s
}

// finish returns the later stages over what stands for the partial one, or nil if nothing does.
func (s *split) finish(partial plan.Node) plan.Node {
	if s.final.Input = partial; partial == nil {
		return nil
	}
	return extended(s.final, s.results...)
}

// dropIdleJoinFilters removes those whose scans have been sent.
func (a *acceleration) dropIdleJoinFilters() {
	var applied []*plan.JoinFilter
	for _, scan := range a.scans() {
		applied = append(applied, scan.JoinFilters...)
	}
	a.eachNode(func(n plan.Node) {
		if join, ok := n.(*plan.Join); ok {
			join.Filters = slices.DeleteFunc(join.Filters, func(f *plan.JoinFilter) bool { return !slices.Contains(applied, f) })
		}
	})
}
