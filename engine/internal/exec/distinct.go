package exec

import (
	"github.com/lakebook/lakebook/engine/internal/hashtab"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// mostStreamed is the most rows of a DISTINCT that are found as they come, outside the budget.
const mostStreamed = 1 << 13

// streamDistinct gives each row of a DISTINCT as soon as it is met, so that a limit above can end
// the scan. A worker takes its morsels in order, so a row that it has met before is no first.
func (x *execution) streamDistinct(n *plan.Aggregate, g *grouping) error {
	from := func(to consumer) error {
		return x.evaluate(n.Input, g.keys, to.behind(func(_ int, next push) push { return x.firstSightings(len(g.keys), next) }))
	}
	return oneMorsel(g.to, func(next push) error {
		return x.feedInOrder(from, g.to.rowsWanted, x.firstSightings(len(g.keys), x.computing(plan.AsExprs(g.want), g.columns, next)))
	})
}

// firstSightings passes on the rows that it has not seen before.
func (x *execution) firstSightings(columns int, next push) push {
	seen, fresh := hashtab.New(columns, x.Settings), vector.NewBatch(columns)
	return func(b *vector.Batch) error {
		known := seen.Len()
		if seen.Assign(b.Columns, b.Rows); seen.Len() == known {
			return nil
		}
		fresh.View(seen.Keys, known, seen.Len())
		return next(fresh)
	}
}
