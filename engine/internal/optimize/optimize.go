// Package optimize rewrites a bound query into the plan that runs.
//
// It is a fixed list of rewrites, each in its own file, whose comment says why it is legal.
// The first ones always pay and need no figures. Tables are asked for estimates only after
// those, and only if there is a choice to make, since on a lake that costs round trips.
//
// No answer depends on an estimate, and no plan on the number of workers or the order of a
// map. As in Oracle, a predicate may be tested before a join that would have dropped the row;
// but one that can fail is never moved ahead of those written before it on the same table.
package optimize

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/config"
	"github.com/lakebook/lakebook/engine/internal/plan"
)

// rewrite is one step of planning.
type rewrite struct {
	name     string
	apply    func(*optimizer)
	required bool // The executor or the answer depends on it, so it runs even with NoRewrites.
}

func rewrites() []rewrite {
	return []rewrite{
		{name: "scale elapsed times", apply: scaleElapsedTimes, required: true},
		{name: "inline WITH queries", apply: inlineShared},
		{name: "merge views", apply: mergeViews},
		{name: "simplify expressions", apply: simplifyExpressions},
		{name: "recognise null-safe equalities", apply: recogniseSameness},
		{name: "narrow outer joins", apply: narrowJoins},
		{name: "push predicates", apply: pushPredicates},
		{name: "decorrelate subqueries", apply: decorrelate, required: true},
		{name: "narrow decorrelated joins", apply: ifDecorrelated(narrowJoins)},
		{name: "push decorrelated predicates", apply: ifDecorrelated(pushPredicates)},
		{name: "derive ranges", apply: deriveRanges},
		{name: "drop unseen sorts", apply: dropSorts},
		{name: "compare with extremes", apply: compareWithExtremes},
		{name: "join each alternative", apply: joinAlternatives},
		{name: "prune columns", apply: pruneColumns},
		{name: "join whole partitions", apply: joinWholePartitions},
		{name: "push limits", apply: pushLimits},
		{name: "plan grouping sets", apply: planGroupingSets},
		{name: "order joins", apply: orderJoins},
		{name: "aggregate below joins", apply: aggregateBelowJoins},
		{name: "reduce build sides", apply: reduceBuildSides},
		{name: "group by enforced keys", apply: groupByKeys},
		{name: "prune leftover columns", apply: pruneColumns},
		{name: "interleave expansions", apply: interleaveExpansions},
		{name: "choose index scans", apply: chooseIndexScans},
		{name: "find hash keys", apply: findHashKeys, required: true},
		{name: "find bounds", apply: findBounds},
		{name: "add join filters", apply: addJoinFilters},
		{name: "order filters", apply: orderFilters},
		{name: "set the degree", apply: setDegree, required: true},
		{name: "report hints", apply: reportHints, required: true},
	}
}

// optimizer is the state of one query's planning.
type optimizer struct {
	ctx      context.Context
	query    *plan.Query
	settings config.Settings
	hints    []*hint
	err      error // Ends planning after the current rewrite.

	// The plans of the Shareds, each after those that it reads, and last the query's own.
	plans []*plan.Branch

	decorrelated bool                      // Some subquery has become a join.
	firstRows    bool                      // Tables may estimate roughly.
	estimated    bool                      // Every node has its Figures.
	profiles     map[*plan.Column]*profile // Of the columns of estimated nodes.
}

func newOptimizer(ctx context.Context, query *plan.Query) *optimizer {
	o := &optimizer{ctx: ctx, query: query, plans: []*plan.Branch{{Plan: query.Root, Columns: query.Columns}}}
	o.findPlans()
	return o
}

// Query rewrites a bound query in place. Call it once, before running or explaining the query.
func Query(ctx context.Context, query *plan.Query, settings config.Settings) error {
	o := newOptimizer(ctx, query)
	o.settings, o.hints = settings, readHints(query.Hints)
	if err := o.check("bind"); err != nil {
		return err
	}
	for _, r := range rewrites() {
		if settings.NoRewrites && !r.required {
			continue
		}
		r.apply(o)
		if err := cmp.Or(o.err, ctx.Err(), o.check(r.name)); err != nil {
			return err
		}
	}
	query.Root, query.Columns = o.main().Plan, o.main().Columns
	return nil
}

// Estimate fills in the estimates of an optimized query, for showing it. It changes no choice.
func Estimate(ctx context.Context, query *plan.Query) error {
	o := newOptimizer(ctx, query)
	scans := o.scans()
	if o.estimateScans(scans); o.err != nil {
		return o.err
	}
	o.eachNode(o.estimate)
	for _, scan := range scans {
		for _, note := range scan.Estimate.Notes {
			o.note("%s", note)
		}
	}
	return nil
}

func (o *optimizer) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(o.query.Notes, note) {
		o.query.Notes = append(o.query.Notes, note)
	}
}

func ifDecorrelated(apply func(*optimizer)) func(*optimizer) {
	return func(o *optimizer) {
		if o.decorrelated {
			apply(o)
		}
	}
}
