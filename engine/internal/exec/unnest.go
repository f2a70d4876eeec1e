package exec

import (
	"slices"

	"github.com/lakebook/lakebook/engine/internal/function"
	"github.com/lakebook/lakebook/engine/internal/plan"
	"github.com/lakebook/lakebook/engine/internal/vector"
)

func (x *execution) unnest(n *plan.Unnest, want []*plan.Column, to consumer) error {
	passed := slices.DeleteFunc(slices.Clone(want), func(c *plan.Column) bool { return slices.Contains(n.Columns, c) })
	places := positions(slices.Concat(passed, n.Columns), want)
	return x.evaluate(n.Input, slices.Concat(plan.AsExprs(passed), n.Args), to.behind(func(_ int, next push) push {
		u := &unnester{
			node: n, kernel: n.Fn.NewKernel(), places: places, passed: len(passed), batchSize: x.Settings.BatchSize(), next: next,
			flat: make([]vector.Vector, len(n.Args)), args: make([]*vector.Vector, len(n.Args)),
			made: vector.NewBatch(len(n.Columns)), out: vector.NewBatch(len(want)),
		}
		return u.push
	}))
}

type unnester struct {
	node      *plan.Unnest
	kernel    function.RowsKernel
	places    []int // Of the wanted columns, among those passed and then those made.
	passed    int
	batchSize int
	next      push

	flat              []vector.Vector
	args              []*vector.Vector
	made, out         *vector.Batch
	parents, children []uint32
}

func (u *unnester) push(in *vector.Batch) error {
	for i := range u.args {
		u.args[i] = in.Columns[u.passed+i].Flat(&u.flat[i])
	}
	parents, err := u.kernel(u.args, in.Rows, u.made.Columns)
	if err != nil {
		return err
	}
	u.pair(parents, in.Rows)
	for from := 0; from < len(u.parents); from += u.batchSize {
		to := min(len(u.parents), from+u.batchSize)
		for i, place := range u.places {
			if place < u.passed {
				vector.Gather(u.out.Columns[i], in.Columns[place], u.parents[from:to])
			} else {
				vector.Gather(u.out.Columns[i], u.made.Columns[place-u.passed], u.children[from:to])
			}
		}
		u.out.Rows = to - from
		if err := u.next(u.out); err != nil {
			return err
		}
	}
	return nil
}

// pair lists each output row's input row and made row. A childless row of an outer unnest
// gets a row of NULLs.
func (u *unnester) pair(parents []uint32, rows int) {
	if u.node.Outer {
		for _, column := range u.made.Columns {
			column.AppendNull()
		}
	}
	u.parents, u.children = u.parents[:0], u.children[:0]
	child := 0
	for row := range uint32(rows) {
		if u.node.Outer && (child == len(parents) || parents[child] != row) {
			u.parents, u.children = append(u.parents, row), append(u.children, uint32(len(parents)))
		}
		for ; child < len(parents) && parents[child] == row; child++ {
			u.parents, u.children = append(u.parents, row), append(u.children, uint32(child))
		}
	}
}
