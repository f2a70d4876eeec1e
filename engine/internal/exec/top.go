package exec

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/compute"
	"github.com/lakebook/lakebook/engine/internal/eval"
	"github.com/lakebook/lakebook/engine/internal/exec/agg"
	"github.com/lakebook/lakebook/engine/internal/exec/sort"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

// top finds the first rows of an order. Each worker keeps its own best, and the worst of
// those is a cutoff for everyone. If the first key comes straight from a scan, the cutoff is
// applied there, before any other column is decoded.
func (x *execution) top(n *plan.Sort, exprs []plan.Expr, by []sort.Key, want []*plan.Column, to consumer) error {
	cut := &cutoff{key: n.Keys[0]}
	if scan, column := origin(n.Input, cut.key.Expr); scan != nil {
		cut.column, x.cutoffs[scan] = column, cut
		defer delete(x.cutoffs, scan)
		if scan == n.Input && isWorthScouting(scan, plan.AddColumns(nil, exprs...)) {
			if err := x.scout(n, cut); err != nil {
				return err
			}
		}
	}
	return x.withBest(n, exprs, by, cut, func(best *vector.Batch) error {
		return x.read(source.ScanBatches([]*vector.Batch{best}, x.Settings.BatchSize()), want, want, to)
	})
}

// isWorthScouting reports whether reading a scan twice, once for its key alone, costs less than
// decoding some columns in every row group that has a leader for a while.
func isWorthScouting(scan *plan.Scan, columns []*plan.Column) bool {
	const textCost, leastRatio = 4, 4
	cost := func(columns []*plan.Column) (total int) {
		for _, column := range columns {
			total += 1 + (textCost-1)*mem.Bit(column.Typ.Kind.IsBytes())
		}
		return total
	}
	return scan.Table.Describe().Storage == source.External && !isRandom(scan) &&
		cost(columns) >= leastRatio*(textCost+cost(plan.AddColumns(nil, scan.Filter...)))
}

// scout settles the cutoff beforehand.
func (x *execution) scout(n *plan.Sort, cut *cutoff) error {
	var key agg.Inputs
	by := key.SortKeys(n.Keys[:1])
	return x.withBest(n, key, by, cut, func(best *vector.Batch) error {
		if best.Rows == int(n.Top) && !compute.AnyNull(best.Columns[0]) {
			cut.final = cut.domain.Load()
		}
		return nil
	})
}

// withBest passes use the first rows, in order.
func (x *execution) withBest(n *plan.Sort, exprs []plan.Expr, by []sort.Key, cut *cutoff, use func(*vector.Batch) error) error {
	// A last column holds each row's morsel, so that ties fall as in a sort of all the rows.
	by = append(by, sort.Key{Column: len(exprs)})
	leaders := make([]*leaders, x.workers+1)
	for i := range leaders {
		leaders[i] = x.newLeaders(int(n.Top), by, len(exprs)+1, cut)
		defer leaders[i].account.Close()
	}
	sink := newSink(func(worker int) push { return leaders[worker].offer }, func(int, int) error { return nil })
	sink.sink.begin = func(worker, morsel int) { leaders[worker].morsel = int64(morsel) }
	if err := x.evaluate(n.Input, exprs, sink); err != nil {
		return err
	}
	overall := leaders[x.workers]
	for _, l := range leaders[:x.workers] {
		if l.rows.Rows > 0 {
			overall.rows.Append(l.rows)
		}
	}
	if err := x.timed(overall.trim); err != nil {
		return err
	}
	return use(overall.rows)
}

// origin returns the scan column that an expression is, if dropping a row there drops
// just the rows that have its value here.
func origin(node plan.Node, e plan.Expr) (*plan.Scan, *plan.Column) {
	column, ok := e.(*plan.Column)
	if !ok || !slices.Contains(node.Output(), column) {
		return nil, nil
	}
	switch n := node.(type) {
	case *plan.Scan:
		return n, column
	case *plan.Filter:
		return origin(n.Input, column)
	case *plan.Project:
		return origin(n.Input, n.Assignments[slices.Index(n.Output(), column)].Expr)
	case *plan.Join:
		if n.Kind != plan.RightOuter && n.Kind != plan.FullOuter {
			return origin(n.Left, column)
		}
	}
	return nil, nil
}

// leaders is the best rows that one worker has seen, and some that it has not yet ruled out.
type leaders struct {
	*execution
	count       int
	by          []sort.Key
	cut         *cutoff
	test        eval.Selector
	morsel      int64
	rows, spare *vector.Batch
	candidates  *vector.Batch
	account     mem.Account
}

func (x *execution) newLeaders(count int, by []sort.Key, columns int, cut *cutoff) *leaders {
	return &leaders{
		execution: x, count: count, by: by, cut: cut, test: cut.newStep(0).selector, account: mem.Account{Budget: x.Budget},
		rows: vector.NewBatch(columns), spare: vector.NewBatch(columns), candidates: vector.NewBatch(columns),
	}
}

func (l *leaders) offer(in *vector.Batch) error {
	first := l.by[0].Column
	sel, err := l.test.Select(&vector.Batch{Columns: in.Columns[first : first+1], Rows: in.Rows})
	if err != nil || len(sel) == 0 {
		return err
	}
	for i, column := range in.Columns {
		vector.Gather(l.candidates.Columns[i], column, sel)
	}
	morsels := l.candidates.Columns[len(in.Columns)].MakeInts(len(sel), 0)
	for i := range morsels {
		morsels[i] = l.morsel
	}
	l.candidates.Rows = len(sel)
	if l.rows.Append(l.candidates); l.rows.Rows >= 2*l.count {
		if err := l.trim(); err != nil {
			return err
		}
	}
	return l.account.Resize(l.rows.Size() + l.spare.Size())
}

// trim sorts the rows, and keeps the best.
func (l *leaders) trim() error {
	order, err := sort.Batch(l.ctx, l.rows, l.by, 1)
	if err != nil {
		return err
	}
	order = order[:min(len(order), l.count)]
	l.spare.Reset()
	for i, column := range l.rows.Columns {
		vector.AppendRows(l.spare.Columns[i], column, order)
	}
	l.spare.Rows = len(order)
	if l.rows, l.spare = l.spare, l.rows; len(order) == l.count {
		l.cut.tighten(l.rows.Columns[l.by[0].Column].Value(l.count-1, l.cut.key.Expr.Type().Kind))
	}
	return nil
}
