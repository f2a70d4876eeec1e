package exec

import (
	"errors"
	"slices"

	"github.com/lakebook/lakebook/engine/internal/eval"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

func (x *execution) limit(n *plan.Limit, want []*plan.Column, to consumer) error {
	if n.Count == 0 {
		return nil
	}
	rowsWanted := to.rowsWanted
	if n.Count > 0 && (rowsWanted == 0 || n.Count < rowsWanted) {
		rowsWanted = n.Count
	}
	if rowsWanted > 0 {
		rowsWanted += n.Offset
	}
	if a, ok := n.Input.(*plan.Aggregate); ok && n.Count > 0 && n.Count <= mostStreamed-n.Offset && len(n.Ties) == 0 && !x.Settings.NoFastPaths {
		x.limited[a] = true
	}
	return oneMorsel(to, func(next push) error {
		l := &limiter{skip: n.Offset, left: n.Count, hasTies: len(n.Ties) > 0, next: next, out: vector.NewBatch(len(want))}
		l.full = errors.New("limit reached") // Its own, so that no other limit takes it for its.
		if err := x.inOrder(n.Input, slices.Concat(plan.AsExprs(want), n.Ties), rowsWanted, l.push); !errors.Is(err, l.full) {
			return err
		}
		return nil
	})
}

type limiter struct {
	skip, left int64 // Left is negative if there is no limit.
	hasTies    bool
	last       []vector.Vector // The tie columns of the last row within the limit.
	full       error
	next       push
	out        *vector.Batch
}

func (l *limiter) push(in *vector.Batch) error {
	from := int(min(l.skip, int64(in.Rows)))
	to := in.Rows
	if l.skip -= int64(from); l.left >= 0 {
		to = from + int(min(l.left, int64(to-from)))
		l.left -= int64(to - from)
	}
	if l.left == 0 && l.hasTies {
		to = l.endOfTies(in.Columns[len(l.out.Columns):], to, in.Rows)
	}
	if to > from {
		l.out.View(in, from, to)
		if err := l.next(l.out); err != nil {
			return err
		}
	}
	if l.left == 0 && (!l.hasTies || to < in.Rows) {
		return l.full
	}
	return nil
}

func (l *limiter) endOfTies(keys []*vector.Vector, row, rows int) int {
	if l.last == nil {
		l.last = make([]vector.Vector, len(keys))
		for k, key := range keys {
			var last vector.Vector
			last.View(key, row-1, row)
			l.last[k].Append(&last)
		}
	}
	for ; row < rows; row++ {
		for k, key := range keys {
			if vector.Compare(key, row, &l.last[k], 0) != 0 {
				return row
			}
		}
	}
	return rows
}

func (x *execution) rowNumber(n *plan.RowNumber, want []*plan.Column, to consumer) error {
	columns := plan.AddColumns(plan.AddColumns([]*plan.Column{n.Column}, plan.AsExprs(want)...), n.Conjuncts...)
	return oneMorsel(to, func(next push) error {
		r := &numberer{next: x.computing(plan.AsExprs(want), columns, next), numbered: vector.NewBatch(len(columns))}
		if len(n.Conjuncts) > 0 {
			r.test = eval.CompileSelector(&plan.And{Terms: n.Conjuncts}, columns, x.Settings)
		}
		return x.inOrder(n.Input, plan.AsExprs(columns[1:]), to.rowsWanted, r.push)
	})
}

// numberer assigns ROWNUM. A row's number depends on whether those before it passed, so it
// finds runs: of rows that pass with rising numbers, and of rows that fail with the same one.
type numberer struct {
	test     eval.Selector // Nil if every row passes.
	count    int64
	numbered *vector.Batch
	next     push
}

func (r *numberer) push(in *vector.Batch) error {
	for from := 0; from < in.Rows; {
		passing, err := r.try(in, from, in.Rows, 1)
		if err != nil {
			return err
		}
		run := 0
		for run < len(passing) && int(passing[run]) == run {
			run++
		}
		if run > 0 {
			r.number(in, from, from+run, 1)
			if err := r.next(r.numbered); err != nil {
				return err
			}
		}
		if r.count, from = r.count+int64(run), from+run; from == in.Rows {
			break
		}
		if passing, err = r.try(in, from, in.Rows, 0); err != nil || len(passing) == 0 {
			return err
		}
		from += int(passing[0])
	}
	return nil
}

func (r *numberer) try(in *vector.Batch, from, to int, stride int64) (vector.Selection, error) {
	if r.test == nil {
		return vector.All(to - from), nil
	}
	r.number(in, from, to, stride)
	return r.test.Select(r.numbered)
}

func (r *numberer) number(in *vector.Batch, from, to int, stride int64) {
	numbers := r.numbered.Columns[0].MakeInts(to-from, 0)
	for i := range numbers {
		numbers[i] = r.count + 1 + stride*int64(i)
	}
	for i, column := range in.Columns {
		r.numbered.Columns[i+1].View(column, from, to)
	}
	r.numbered.Rows = to - from
}
