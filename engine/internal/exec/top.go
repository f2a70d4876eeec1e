package exec

import (
	"slices"
	"sync/atomic"

	"github.com/lakebook/lakebook/engine/internal/compute"
	"github.com/lakebook/lakebook/engine/internal/eval"
	"github.com/lakebook/lakebook/engine/internal/exec/sort"
	"github.com/lakebook/lakebook/engine/internal/mem"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/source"
	"github.com/lakebook/lakebook/engine/internal/vector"
	"github.com/lakebook/lakebook/engine/types"
)

// top finds the first rows of an order. Each worker keeps its own best, and the worst of
// those is a cutoff for everyone. If the first key comes straight from a scan, the cutoff is
// applied there, before any other column is decoded.
func (x *execution) top(n *plan.Sort, exprs []plan.Expr, by []sort.Key, want []*plan.Column, to consumer) error {
	cut := &cutoff{key: n.Keys[0]}
	if scan, column := origin(n.Input, cut.key.Expr); scan != nil {
		cut.column, x.cutoffs[scan] = column, cut
		defer delete(x.cutoffs, scan)
	}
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
	return x.read(source.ScanBatches([]*vector.Batch{overall.rows}, x.Settings.BatchSize()), want, want, to)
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

// cutoff is a value of the first key, past which no row can be among the first.
type cutoff struct {
	key    plan.SortKey
	column *plan.Column // In the scan that applies it.
	domain atomic.Pointer[source.Domain]
}

func (c *cutoff) tighten(worst types.Value) {
	domain := &source.Domain{High: worst}
	switch {
	case worst.IsNull() && !c.key.NullsFirst:
		return
	case worst.IsNull():
		domain = &source.Domain{OnlyNull: true}
	case c.key.Descending:
		domain = &source.Domain{Low: worst}
	}
	if old := c.domain.Load(); old == nil || domain.OnlyNull || old.Contains(worst) {
		c.domain.Store(domain)
	}
}

func (c *cutoff) newStep(column int) *step {
	return &step{
		selector: &cutoffTest{cutoff: c}, columns: []int{column}, alsoNulls: c.key.NullsFirst,
		domain: c.domain.Load,
	}
}

type cutoffTest struct {
	*cutoff
	applied *source.Domain
	test    *eval.DomainTest
	flat    vector.Vector
	sel     vector.Selection
	flags   []bool
}

func (t *cutoffTest) Select(in *vector.Batch) (vector.Selection, error) {
	domain := t.domain.Load()
	if domain == nil {
		return vector.All(in.Rows), nil
	}
	if domain != t.applied {
		t.applied, t.test = domain, eval.NewDomainTest(*domain)
	}
	v := in.Columns[0].Flat(&t.flat)
	if t.sel = t.test.Select(t.sel, v); t.key.NullsFirst && compute.AnyNull(v) {
		t.flags = append(t.flags[:0], v.Nulls...)
		for _, row := range t.sel {
			t.flags[row] = true
		}
		t.sel = compute.SelectFlags(t.sel, t.flags, true)
	}
	return t.sel, nil
}
