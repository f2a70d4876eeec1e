package exec

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/sqlerr"
)

const (
	cycleDetected sqlerr.Code = 32044

	// Either limit is reached within seconds.
	maxRounds         = 1 << 16
	maxStreamedRounds = 1 << 20

	firstWatched = 1 << 11 // A row limit may yet end a cycle, and most recursions are far shorter.
)

// cycleWatch fails a recursion that has no end. A round depends only on the one before, so if
// one comes again, it will do so for ever. As in Brent's method, each small round is compared with
// a marked one, and the mark moves whenever the count has doubled.
type cycleWatch struct {
	step   plan.Node
	limit  int
	rounds int
	mark   *vector.Batch // Stays nil if the step is random.
	marked int
}

// next counts a round. Rows are all of it, or nil if it is large.
func (w *cycleWatch) next(rows *vector.Batch) error {
	const hint = "Look for a cycle in the data, or add a condition that ends the recursion."
	if w.rounds++; w.rounds > w.limit {
		return sqlerr.New(cycleDetected, "the recursion has not ended after %d rounds", w.limit).WithHint(hint)
	}
	if w.rounds < firstWatched || rows == nil {
		return nil
	}
	if w.mark != nil && sameRows(w.mark, rows) {
		return sqlerr.New(cycleDetected, "the recursion repeats itself every %d rounds", w.rounds-w.marked).WithHint(hint)
	}
	if w.rounds >= 2*w.marked && !isRandom(w.step) {
		w.mark, w.marked = vector.NewBatch(len(rows.Columns)), w.rounds
		w.mark.Append(rows)
	}
	return nil
}

func sameRows(a, b *vector.Batch) bool {
	return a.Rows == b.Rows && slices.EqualFunc(a.Columns, b.Columns, func(a, b *vector.Vector) bool {
		for row := range a.Len() {
			if vector.Compare(a, row, b, row) != 0 {
				return false
			}
		}
		return true
	})
}

func isRandom(root plan.Node) (random bool) {
	plan.Walk(root, func(n plan.Node) {
		scan, isScan := n.(*plan.Scan)
		random = random || isScan && scan.Sample != nil || slices.ContainsFunc(plan.Exprs(n), func(e *plan.Expr) bool { return plan.IsVolatile(*e) })
	})
	return random
}
